#pragma once

#include "compiler/hlsl/program.h"

namespace gpulab::hlsl {

/// Once every body is checked: refuses recursion and calls of functions without a body, and works out which
/// methods change `this` through the methods that they call.
void settleCalls(Program& program, const std::vector<const Function*>& undefined);

} // namespace gpulab::hlsl
