#pragma once

#include "base/diagnostic.h"

namespace gpulab {

/// The GLSL that an HLSL kernel or node became.
struct GeneratedGlsl {
    std::string name; ///< The function's.
    Location where;   ///< In the HLSL.
    std::string text;
    std::vector<Location> origins; ///< The HLSL behind each line; line 0 where there is none.
};

} // namespace gpulab
