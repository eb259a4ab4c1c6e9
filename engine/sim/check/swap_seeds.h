#pragma once

#include "sim/kernel.h"

#include <set>

namespace gpulab::sim {

using SwapSeeds = std::set<std::pair<SiteId, ObjectId>>;

/// The loads whose only use is to give a compare-and-swap loop its first guess. A stale value costs
/// such a loop one more round and nothing else, so its race is harmless.
SwapSeeds swapSeedsOf(const Kernel& kernel);

} // namespace gpulab::sim
