#include "program/allocations.h"

#include <algorithm>

namespace gpulab::program {

Allocation& Allocations::add(Address address, std::size_t size, MemoryKind kind) {
    std::erase_if(all_, [&](const auto& entry) {
        const Allocation& old = entry.second;
        return old.freedAt && old.address < address + size && address < old.address + old.size;
    });
    return all_[address] = {address, size, kind, ++made_, platform::callStack()};
}

Allocation* Allocations::find(Address address) {
    constexpr Address nearby = 1 << 24;
    const auto after = all_.upper_bound(address);
    Allocation* const before = after == all_.begin() ? nullptr : &std::prev(after)->second;
    if (before && address <= before->address + before->size)
        return before;
    // Only the virtual GPU starts each at a multiple of 4 GiB, with nothing else near.
    const auto standsAlone = [](const Allocation& each) {
        return static_cast<std::uint32_t>(each.address) == 0;
    };
    if (after != all_.end() && standsAlone(after->second) && after->first - address < nearby)
        return &after->second;
    return before && standsAlone(*before) && before->address >> 32 == address >> 32 ? before : nullptr;
}

std::vector<Allocation*> Allocations::live() {
    std::vector<Allocation*> found;
    for (auto& [address, allocation] : all_)
        if (!allocation.freedAt)
            found.push_back(&allocation);
    return found;
}

} // namespace gpulab::program
