#pragma once

#include "base/text.h"

namespace gpulab {

/// A token of a C-like language. It points into the text that was split.
struct Token {
    enum class Kind { Identifier, Number, String, Symbol, Comment };
    Kind kind = Kind::Symbol;
    std::string_view text;
    std::size_t offset = 0;
    int line = 1;
    /// 0 in plain code; the tokens of one preprocessor directive share a number of their own.
    int directive = 0;

    std::size_t end() const { return offset + text.size(); }
    bool operator==(std::string_view other) const { return text == other; }
};
using Tokens = std::vector<Token>;

/// Symbols are single characters. Never fails: a half-typed string or comment ends with the line or text.
Tokens tokenize(std::string_view text, bool keepComments = false);

/// If token `index` is the `#` that opens a directive, that directive's name; else "".
std::string_view directiveAt(const Tokens& tokens, std::size_t index);
/// The index of the bracket that closes the one at `open`, or the size of the list.
std::size_t closingBracket(const Tokens& tokens, std::size_t open);

/// A change to a text, at offsets of the unchanged text.
struct Splice {
    std::size_t offset = 0;
    std::size_t erase = 0;
    std::string insert;
};
/// Splices at the same offset keep their order.
std::string applySplices(std::string_view text, std::vector<Splice> splices);

} // namespace gpulab
