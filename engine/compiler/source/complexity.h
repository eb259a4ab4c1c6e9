#pragma once

#include "compiler/source/mapped_source.h"

namespace gpulab {

/// Other people's compilers hang or crash on deep brackets, and on long chains of operators or calls. This
/// refuses such preprocessed GLSL or OpenCL C first, by the bounds in base/limits.h, with a kernel's Error.
void checkNesting(const MappedSource& source);

} // namespace gpulab
