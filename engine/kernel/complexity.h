#pragma once

#include "kernel/glsl_source.h"

/// Other people's compilers hang or crash on GLSL and OpenCL C of some shapes. These refuse such text first,
/// by the bounds in base/limits.h, with a kernel's Error.
namespace gpulab {

/// Gives an estimate of the tokens that macros make, without making them.
double checkMacroGrowth(const MappedSource& source);

/// Brackets, chains of operators and chains of calls. `text` has the same lines as `source`.
void checkNesting(std::string_view text, const MappedSource& source);

/// Both, and the second also on what large macros make.
void checkComplexity(const GlslSource& source);

} // namespace gpulab
