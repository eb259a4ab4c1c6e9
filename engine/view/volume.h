#pragma once

#include "base/data.h"

namespace gpulab {

/// A volume whose layers are its slices along an axis. Along x they show z across; along y, z runs down.
Data slicedAlong(const Data& volume, int axis);
/// One layer, in which each channel has its largest value among the layers. A NaN wins, so that it shows.
Data projection(const Data& volume);

} // namespace gpulab
