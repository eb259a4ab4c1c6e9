#pragma once

#include "compiler/hlsl/program.h"

namespace gpulab::hlsl {

/// A member, a swizzle or an element of operand 0, which is a value rather than an object.
bool isPart(const Expression& expression);
/// Why the expression cannot be written, such as "'n' is const"; empty if it can.
std::string whyNotWritable(const Expression& expression);
/// The variable that the expression is a part of, or null.
const Variable* rootVariable(const Expression& expression);

} // namespace gpulab::hlsl
