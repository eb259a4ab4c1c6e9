#pragma once

#include "editor/syntax.h"

namespace gpulab {

/// Keyword, type or built-in variable; else plain.
Syntax syntaxOfWord(TextLanguage language, std::string_view word);
/// Kept apart because names such as `step` and `length` are also common as variables.
bool isBuiltInFunction(TextLanguage language, std::string_view word);
/// A keyword only inside `layout(...)`.
bool isGeometryQualifier(std::string_view word);
bool isHlslAttribute(std::string_view word);
/// A word that gives away a header as HLSL rather than OpenCL C.
bool isOnlyInHlsl(std::string_view word);

} // namespace gpulab
