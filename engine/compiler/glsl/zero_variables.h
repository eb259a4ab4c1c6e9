#pragma once

#include "compiler/source/mapped_source.h"

namespace gpulab {

/// Makes zero what WebGL does: variables without an initialiser in every scope, `out` parameters, and the
/// result of a function that ends without a `return`. Adds `void gpulab_zero_globals()`, to be called first.
/// Lines stay where they are.
void zeroUnsetVariables(MappedSource& code);

} // namespace gpulab
