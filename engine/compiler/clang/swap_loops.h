#pragma once

#include <string_view>

namespace gpulab {

/// Whether, in OpenCL C, the line `loadLine` only gives its expected value to the `atomic_cmpxchg` that a
/// loop calls on `swapLine`. It goes by the names in the function around that call.
bool seedsSwapLoop(std::string_view source, int loadLine, int swapLine);

} // namespace gpulab
