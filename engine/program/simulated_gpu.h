#pragma once

#include "program/gpu.h"
#include "program/reporter.h"
#include "sim/check/report.h"
#include "sim/cost/card.h"
#include "sim/cost/machine_code.h"
#include "sim/cost/profile.h"
#include "sim/dispatch.h"
#include "sim/thread_pool.h"

#include <thread>

namespace gpulab::program {

struct SimulationOptions {
    sim::Card card; ///< Which it claims to be, and predicts times for.
    bool sanitizes = false;
    bool findsFirstNan = false;
    bool profiles = false;
    double secondsPerLaunch = 0; ///< 0 for no limit.
};

/// The virtual GPU, for a program. Each allocation has 4 GiB of addresses to itself, so a pointer tells where
/// it belongs, and the host can reach only managed and pinned memory.
class SimulatedGpu final : public Gpu {
public:
    SimulatedGpu(SimulationOptions options, Allocations& allocations, Reporter& reporter);

    sim::SanitizerReport report;
    std::vector<std::pair<std::string, sim::Profile>>
        profiles; ///< By kernel, in the order of their first launches.

    std::string name() const override { return "gpulab virtual GPU"; }
    std::size_t memoryBytes() const override;
    int attribute(cudaDeviceAttr which) const override;
    Address allocate(std::size_t bytes, MemoryKind kind, void* host) override;
    void release(const Allocation& allocation) override;
    Address addressOf(const Unit& unit, const ir::Global& variable) override;
    cudaError_t copy(Address to, Address from, std::size_t bytes) override;
    cudaError_t fill(Address to, int byte, std::size_t bytes) override;
    cudaError_t launch(const Launch& launch) override;
    int residentGroups(const Unit& unit, const EntryPoint& entry, int threads,
                       std::size_t sharedBytes) override;
    cudaError_t finish() override { return fault_; }
    std::size_t mark() override;
    double msBetween(std::size_t first, std::size_t second) override;

private:
    /// A kernel for one shape of launch.
    struct Variant {
        sim::Kernel lowered, optimised;
        std::shared_ptr<const sim::MachineCode> machineCode;
        std::map<std::string, std::pair<sim::Profile, int>>
            predictions; ///< By grid and parameters, with their number.
    };

    char* bytesAt(Address address) const;
    bool followsStoredPointers(const Launch& launch);
    void bind(const Launch& launch, sim::LaunchShape& shape, sim::Dispatch& dispatch);
    Variant& variantOf(const Launch& launch, const sim::LaunchShape& shape);
    void predict(const Launch& launch, Variant& variant, const sim::Dispatch& dispatch);
    /// False if it could not run all of it, and so has put the memory back.
    bool sanitize(const Launch& launch, const Variant& variant, sim::Dispatch dispatch);
    void run(const Variant& variant, sim::Dispatch dispatch);

    SimulationOptions options_;
    Allocations& allocations_;
    Reporter& reporter_;
    sim::ThreadPool pool_{std::max(std::thread::hardware_concurrency(), 1U)};
    std::map<std::uint32_t, char*> storage_; ///< By the high word of the address.
    std::uint32_t nextSlot_ = 0;
    std::map<std::pair<const Unit*, sim::LaunchShape>, Variant> variants_;
    std::map<const EntryPoint*, bool> followsStoredPointers_;
    cudaError_t fault_ = cudaSuccess;
    double clockMs_ = 0;
    std::vector<double> marks_;
    bool hasToldOfPrediction_ = false;
};

} // namespace gpulab::program
