#pragma once

#include "cli/commands.h"
#include "compiler/glsl/glsl_source.h"

/// `gpulab compile`, for each language.
namespace gpulab {

/// `paths` is one kernel, or the stages of a draw.
Fault compileGlsl(const Names& paths, const Defines& defines, Profile profile, const Options& options);
Fault compileHlsl(const Defines& defines, const Options& options);
Fault compileC(const Defines& defines, const Options& options);

} // namespace gpulab
