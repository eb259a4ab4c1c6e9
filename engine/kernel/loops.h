#pragma once

#include "kernel/lexer.h"

namespace gpulab {

/// A `for`, `while` or `do` loop, in code or in a macro. The members are token indices.
struct Loop {
    std::size_t keyword = 0;
    std::size_t conditionOpen = 0;  ///< The `(` or `;` before the condition.
    std::size_t conditionClose = 0; ///< The `)` or `;` after it.
    std::size_t end = 0;            ///< Its last token.
    /// It holds a barrier, directly or in a function or macro, so a group must leave it together.
    bool synchronises = false;
};

/// Works on unpreprocessed text, and so leaves out a loop whose header is put together from several macros.
std::vector<Loop> findLoops(const Tokens& tokens);

} // namespace gpulab
