#pragma once

#include "compiler/source/lexer.h"

#include <functional>

/// Finds and rewrites the calls of `printf` and `assert` in preprocessed GLSL.
namespace gpulab {

/// GLSL has no strings, so each becomes a number from here on.
constexpr std::uint32_t firstPrintString = 0x7a5b0000;

struct PrintCall {
    std::size_t name = 0;          ///< The token's index.
    std::vector<std::size_t> ends; ///< The `,` or `)` after each argument.
    std::size_t close = 0;
    bool isAssert = false;
};

/// What a call's own tokens become. `name(a, b)` gives `open`, a, `between(1)`, b and `close`.
struct PrintSpelling {
    std::string open;
    std::function<std::string(std::size_t next)> between;
    std::string close;
};

/// It points into the text.
class PrintCalls {
public:
    /// `names` are those of the two that are not the user's own.
    PrintCalls(std::string_view text, const Names& names);

    const Tokens& tokens() const { return tokens_; }
    const std::vector<PrintCall>& calls() const { return calls_; }
    const Names& strings() const { return strings_; }
    /// The text without strings and with each call respelt. Lines stay where they are.
    std::string rewrite(const std::function<PrintSpelling(const PrintCall&, std::size_t index)>& spell) const;

private:
    void addCall(std::size_t name);
    void addString(std::size_t index);

    std::string_view text_;
    Tokens tokens_;
    std::vector<PrintCall> calls_;
    Names strings_;
    std::vector<Splice> numberedStrings_;
};

} // namespace gpulab
