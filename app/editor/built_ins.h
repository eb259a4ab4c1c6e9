#pragma once

#include "editor/symbol.h"
#include "editor/syntax.h"

namespace gpulab {

/// What assets/built-ins.txt has for the language.
const Symbols& builtInsOf(TextLanguage language);

} // namespace gpulab
