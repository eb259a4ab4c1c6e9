#pragma once

#include "compiler/hlsl/program.h"

namespace gpulab::hlsl {

/// An Intrinsic for `printf` or `assert`, if the arguments fit the format. That becomes an operand without
/// a value, whose `name` is its text.
Expression printCall(const std::string& name, std::vector<Expression> arguments, const Location& where,
                     TypeTable& types);

} // namespace gpulab::hlsl
