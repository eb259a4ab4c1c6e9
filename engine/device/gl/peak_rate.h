#pragma once

#include "device/device_info.h"

namespace gpulab::gl {

/// Bytes per second, each the best median of several attempts on a buffer larger than the caches.
struct PeakRate {
    double read = 0; ///< By a compute kernel.
    double copy = 0; ///< By the driver, read plus written.

    double best() const { return std::max(read, copy); }
};

PeakRate measurePeakRate(const DeviceInfo& device);

} // namespace gpulab::gl
