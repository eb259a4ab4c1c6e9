#pragma once

#include "device/device.h"

namespace gpulab {

/// Bytes per second, each the best median of several attempts on a buffer larger than the caches.
struct PeakRate {
    double read = 0; ///< By a compute kernel.
    double copy = 0; ///< By the device, read plus written.

    double best() const { return std::max(read, copy); }
};

PeakRate measurePeakRate(Device& device);

} // namespace gpulab
