#pragma once

#include "hlsl/program.h"

namespace gpulab::hlsl {

/// Why the expression cannot be written, such as "'n' is const"; empty if it can.
std::string whyNotWritable(const Expression& expression);
/// The variable that the expression is a part of, or null.
const Variable* rootVariable(const Expression& expression);

/// Once every body is checked: refuses recursion and calls of functions without a body, and works out which
/// methods change `this` through the methods that they call.
void settleCalls(Program& program, const std::vector<const Function*>& undefined);

} // namespace gpulab::hlsl
