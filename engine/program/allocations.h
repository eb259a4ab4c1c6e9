#pragma once

#include "base/platform/loaded_program.h"

#include <cstdint>
#include <map>

namespace gpulab::program {

using Address = std::uint64_t;

enum class MemoryKind { Device, Managed, Pinned, Registered, Variable };

struct Allocation {
    Address address = 0;
    std::size_t size = 0;
    MemoryKind kind = MemoryKind::Device;
    int number = 0; ///< From 1, in the order of making.
    platform::CallStack madeAt;
    std::optional<platform::CallStack> freedAt;
};

/// All the memory that a program has asked CUDA for. What it has freed stays known until the addresses are
/// used again.
class Allocations {
public:
    Allocation& add(Address address, std::size_t size, MemoryKind kind);
    /// The one that holds the address, or ends at it. A device's pointer may also lie a little outside.
    Allocation* find(Address address);
    std::vector<Allocation*> live();

private:
    std::map<Address, Allocation> all_;
    int made_ = 0;
};

} // namespace gpulab::program
