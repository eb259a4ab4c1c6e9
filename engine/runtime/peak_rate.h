#pragma once

#include "device/device.h"
#include "runtime/timings.h"

namespace gpulab {

/// Bytes per second, each the best median of several attempts on a buffer larger than the caches.
struct PeakRate {
    double read = 0; ///< By a compute kernel.
    double copy = 0; ///< By the device, read plus written.

    double operations = 0; ///< On floats; a multiply-add counts as two.

    Peaks best() const { return {std::max(read, copy), operations}; }
};

PeakRate measurePeakRate(Device& device);

} // namespace gpulab
