#pragma once

#include "compiler/glsl/glsl_source.h"

namespace gpulab {

/// The rules of geometry shaders that glslang lacks, or words in its own terms: which stage and extension a
/// built-in needs, the layouts, and the inputs' sizes.
Diagnostics checkGeometryRules(const StageSource& source);

} // namespace gpulab
