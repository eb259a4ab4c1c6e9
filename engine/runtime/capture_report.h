#pragma once

#include <cstdint>
#include <string>

namespace gpulab {

/// What the latest run of a draw pass with "capture" emitted.
struct CaptureReport {
    std::string pass;
    std::string buffer;
    int primitiveVertices = 0; ///< 1 for points, 2 for lines, 3 for triangles. Strips come apart.
    std::uint64_t primitivesIn = 0;
    std::uint64_t primitivesOut = 0;
    std::uint64_t vertices = 0; ///< Those that were captured, from the start of the buffer.
    bool overflow = false;      ///< The buffer had no room for the rest.
    bool operator==(const CaptureReport&) const = default;
};

} // namespace gpulab
