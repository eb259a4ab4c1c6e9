#pragma once

#include "base/data.h"

namespace gpulab {

/// A texture at another size, by a linear sample at each texel's centre. An axis that keeps its length is
/// not mixed, and so neither are layers.
Data resampled(const Data& texture, std::array<int, 3> sides);

} // namespace gpulab
