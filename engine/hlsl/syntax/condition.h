#pragma once

#include "hlsl/syntax/macros.h"

#include <functional>

namespace gpulab::hlsl {

/// `line` starts with the `if` or `elif`. `canInclude` answers `__has_include`.
bool evaluateCondition(TokenSpan line, Macros& macros, const std::function<bool(TokenSpan)>& canInclude);

} // namespace gpulab::hlsl
