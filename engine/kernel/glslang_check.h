#pragma once

#include "kernel/glsl_source.h"
#include "kernel/reflection.h"

namespace gpulab {

/// glslang's opinion of a stage: the same messages on every driver, and no GPU needed.
struct GlslCheck {
    Diagnostics diagnostics;
    std::optional<Reflection> reflection; ///< Absent if there are errors.
};

GlslCheck checkGlsl(const GlslSource& source);

} // namespace gpulab
