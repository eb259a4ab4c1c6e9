#pragma once

#include "base/diagnostic.h"
#include "base/limits.h"

#include <cstdint>
#include <deque>
#include <span>
#include <string_view>

namespace gpulab::pp {

/// Owns the texts and file names that tokens point into.
class TextStore {
public:
    const std::string& keep(std::string text) { return texts_.emplace_back(std::move(text)); }

private:
    std::deque<std::string> texts_;
};

struct Token {
    enum class Kind : std::uint8_t {
        End,
        Identifier,
        Number,
        String,
        Character,
        Symbol,
        Stray, ///< An open quote or a foreign character: a mistake only if it reaches the parser.
    };
    std::string_view text;
    const std::string* file = nullptr;
    int line = 0;
    int column = 0;
    int width = 0; ///< Of what stands at that place, which for a macro's token is the macro's name.
    Kind kind = Kind::End;
    bool startsLine = false;
    bool spaceBefore = false;
    bool neverExpands = false; ///< A macro's name that was met inside that macro.
    bool inDirective = false;  ///< Of one that is left for the compiler, such as `#extension`.
    bool rowMajor = false;     ///< The state of `#pragma pack_matrix`.

    bool is(std::string_view spelling) const { return text == spelling; }
    bool isIdentifier() const { return kind == Kind::Identifier; }
    Location where() const { return {*file, line, column}; }
    Location end() const { return {*file, line, column + width}; }
};
using TokenList = std::vector<Token>;
using TokenSpan = std::span<const Token>;

/// From 1 for `||` to 10 for `*`; 0 if the token is no binary operator.
int binaryPrecedence(const Token& token);

} // namespace gpulab::pp
