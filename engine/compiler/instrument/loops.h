#pragma once

#include "compiler/source/lexer.h"

namespace gpulab {

/// A `for`, `while` or `do` loop. The members are token indices.
struct Loop {
    std::size_t start = 0; ///< Of the hints in front of it, or else its keyword.
    std::size_t keyword = 0;
    std::size_t conditionOpen = 0;  ///< The `(` or `;` before the condition.
    std::size_t conditionClose = 0; ///< The `)` or `;` after it.
    std::size_t end = 0;            ///< Its last token.
    /// It holds a barrier, directly or in a function, so a group must leave it together.
    bool synchronises = false;
};

/// The last token of the statement that starts at `start`.
std::size_t statementEnd(const Tokens& tokens, std::size_t start);

/// Of preprocessed text.
std::vector<Loop> findLoops(const Tokens& tokens);

} // namespace gpulab
