#pragma once

#include "base/diagnostic.h"

#include <cstdint>

namespace gpulab::cuda {

/// The loop guard's memory on the card.
struct GuardWords {
    std::uint32_t limitMs = 0;
    std::uint32_t tag = 0;         ///< Of the launch that runs.
    std::uint32_t stoppedLoop = 0; ///< From 1.
    std::uint32_t stoppedTag = 0;
};

/// Makes a thread end once it has been in loops for too long, by the card's own clock. Adds the loops' lines
/// to `loops`. `guard` is the address of the GuardWords.
std::string withPtxGuard(const std::string& ptx, std::uint64_t guard, std::vector<Location>& loops);

} // namespace gpulab::cuda
