#pragma once

#include "compiler/hlsl/syntax/ast.h"
#include "compiler/hlsl/syntax/token.h"

namespace gpulab::hlsl {

/// The value of a Number, String or Character token. A malformed one throws.
ast::Expression readLiteral(const Token& token);

} // namespace gpulab::hlsl
