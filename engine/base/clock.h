#pragma once

#include <chrono>

namespace gpulab {

/// Seconds on a steady clock that every process of the machine shares.
inline double now() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

} // namespace gpulab
