#pragma once

#include "hlsl/syntax/ast.h"
#include "hlsl/syntax/token.h"

namespace gpulab::hlsl {

/// The value of a Number, String or Character token. A malformed one throws.
ast::Expression readLiteral(const Token& token);

/// From 1 for `||` to 10 for `*`; 0 if the token is no binary operator.
int binaryPrecedence(const Token& token);

} // namespace gpulab::hlsl
