#pragma once

#include "compiler/source/preprocess/macros.h"

#include <optional>

namespace gpulab::pp {

/// What a condition needs beside the macros.
struct Questions {
    std::function<bool(TokenSpan argument)> canInclude;
    /// For a condition on the compiler's own macros, with ours filled in.
    std::function<bool(const std::string& condition)> askCompiler;
};

/// `line` starts with the `if`, `elif`, `ifdef` or `ifndef`.
bool evaluateCondition(TokenSpan line, Macros& macros, const Dialect& dialect, const Questions& questions);

/// The value of an expression of integer literals, or nothing if the text is none.
std::optional<std::int64_t> evaluateInteger(const std::string& text);

} // namespace gpulab::pp
