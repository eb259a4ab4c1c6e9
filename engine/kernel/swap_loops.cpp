#include "kernel/swap_loops.h"

#include "base/text.h"
#include "kernel/lexer.h"

#include <set>
#include <span>
#include <utility>

namespace gpulab {
namespace {

using Span = std::span<const Token>;

/// The outermost braces around a token.
Span functionAround(Span tokens, std::size_t inside) {
    std::size_t start = 0;
    int depth = 0;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        if (tokens[i] == "{" && depth++ == 0)
            start = i;
        if (tokens[i] == "}" && --depth == 0 && i > inside)
            return tokens.subspan(start, i - start);
    }
    return {};
}

/// Up to the end of an argument, a declarator or a statement.
Span firstExpression(Span tokens) {
    std::size_t end = 0;
    for (int depth = 0; end < tokens.size(); ++end) {
        if (depth == 0 && isOneOf(tokens[end].text, {",", ";", ")"}))
            break;
        depth += isOneOf(tokens[end].text, {"(", "["}) - isOneOf(tokens[end].text, {")", "]"});
    }
    return tokens.first(end);
}

/// The variable that an expression merely hands on, as in `as_uint(old.value)`. Empty for any other.
std::string_view copiedVariable(Span expression) {
    while (expression.size() > 3 && expression[0].text.starts_with("as_"))
        expression = expression.subspan(2, expression.size() - 3);
    const bool isCopy = expression.size() == 1 || (expression.size() == 3 && expression[1] == ".");
    return isCopy ? expression[0].text : std::string_view();
}

} // namespace

bool seedsSwapLoop(std::string_view source, int loadLine, int swapLine) {
    const Tokens tokens = tokenize(source);
    const auto swap = std::ranges::find_if(tokens, [&](const Token& token) {
        return token.line == swapLine && token.text.ends_with("cmpxchg");
    });
    if (tokens.end() - swap < 3)
        return false;
    const Span function = functionAround(tokens, static_cast<std::size_t>(swap - tokens.begin()));
    if (std::ranges::none_of(function, [&](const Token& token) {
            return token.line <= swapLine && isOneOf(token.text, {"do", "for", "while"});
        }))
        return false;
    const Span arguments(swap + 2, tokens.end());
    const Span afterFirst =
        arguments.subspan(std::min(firstExpression(arguments).size() + 1, arguments.size()));
    std::set<std::string_view> expected{copiedVariable(firstExpression(afterFirst))};

    for (std::size_t known = 0; std::exchange(known, expected.size()) < expected.size();)
        for (std::size_t i = 3; i + 1 < function.size(); ++i) {
            if (function[i] != "=" || function[i + 1] == "=" ||
                !expected.contains(function[function[i - 2] == "." ? i - 3 : i - 1].text))
                continue;
            if (function[i].line == loadLine)
                return true;
            expected.insert(copiedVariable(firstExpression(function.subspan(i + 1))));
        }
    return false;
}

} // namespace gpulab
