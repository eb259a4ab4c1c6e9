#pragma once

#include "program/allocations.h"
#include "program/build.h"
#include "program/cuda_api.h"
#include "sim/kernel.h"

namespace gpulab::program {

struct Launch {
    const Unit& unit;
    const EntryPoint& entry;
    sim::Uint3 groups;
    sim::Uint3 groupSize;
    std::size_t sharedBytes = 0;
    Names parameters;                         ///< The bytes of each.
    std::map<std::string, Address> variables; ///< By name.

    Address pointerOf(const KernelArgument& argument) const {
        return loadAs<Address>(&parameters.at(argument.parameter.value_or(0)).at(argument.offset));
    }
};

/// What a program's runtime runs on. Addresses are the program's own, and have been checked.
class Gpu {
public:
    virtual ~Gpu() = default;

    virtual std::string name() const = 0;
    virtual std::size_t memoryBytes() const = 0;
    virtual int attribute(cudaDeviceAttr which) const = 0;
    /// For `buildProgram`.
    virtual int architecture() const { return 0; }

    /// 0 if there is no room. Registered memory is the `host`'s.
    virtual Address allocate(std::size_t bytes, MemoryKind kind, void* host) = 0;
    virtual void release(const Allocation& allocation) = 0;
    /// With its initial value. 0 if no kernel has it.
    virtual Address addressOf(const Unit& unit, const ir::Global& variable) = 0;
    virtual cudaError_t copy(Address to, Address from, std::size_t bytes) = 0;
    virtual cudaError_t fill(Address to, int byte, std::size_t bytes) = 0;

    virtual cudaError_t launch(const Launch& launch) = 0;
    virtual int residentGroups(const Unit& unit, const EntryPoint& entry, int threads,
                               std::size_t sharedBytes) = 0;
    /// Gives a kernel's fault, from then on.
    virtual cudaError_t finish() = 0;

    /// Marks the moment at which the work so far has ended.
    virtual std::size_t mark() = 0;
    virtual double msBetween(std::size_t first, std::size_t second) = 0;
};

/// Null if there is no NVIDIA card.
std::unique_ptr<Gpu> openCard(const std::string& wanted);

} // namespace gpulab::program
