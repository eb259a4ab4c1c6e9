#include "sim/run/lane_mask.h"

#include "sim/run/simd.h"

namespace gpulab::sim {

LaneMask LaneMask::upTo(std::size_t lanes) {
    LaneMask all{.count = static_cast<std::uint32_t>(lanes)};
    for (; lanes > 0; lanes -= std::min(lanes, blockLanes))
        all.bits[all.end++] = lanes >= blockLanes ? ~0U : (1U << lanes) - 1;
    return all;
}

Lanes LaneMask::list(std::vector<Lane>& store) const {
    store.resize(count);
    forEachLane(*this,
                [next = store.data()](std::size_t lane) mutable { *next++ = static_cast<Lane>(lane); });
    return store;
}

// The two sets never overlap.
void LaneMask::add(const LaneMask& other) {
    for (std::uint32_t block = other.first; block < other.end; ++block)
        bits[block] |= other.bits[block];
    first = empty() ? other.first : std::min(first, other.first);
    end = empty() ? other.end : std::max(end, other.end);
    count += other.count;
}

void LaneMask::remove(const LaneMask& other) {
    vectorised([&] {
        for (std::uint32_t block = other.first; block < other.end; ++block)
            bits[block] &= ~other.bits[block];
        recount();
    });
}

} // namespace gpulab::sim
