#pragma once

#include "editor/symbol.h"
#include "editor/syntax.h"

namespace gpulab {

struct Declarations {
    Symbols symbols;
    Names includes; ///< As written, without the quotes.
};

/// What a source file declares. It goes by the tokens alone, so it copes with code that does not compile.
Declarations findDeclarations(TextLanguage language, std::string_view text);

} // namespace gpulab
