#include "compiler/clang/swap_loops.h"

#include "base/text.h"
#include "compiler/instrument/loops.h"

#include <set>
#include <span>
#include <utility>

namespace gpulab {
namespace {

using Span = std::span<const Token>;

/// The end of the outermost braces around a token.
std::size_t endOfFunction(Span tokens, std::size_t inside) {
    int depth = 0;
    for (std::size_t i = 0; i < tokens.size(); ++i)
        if ((depth += (tokens[i] == "{") - (tokens[i] == "}")) == 0 && i > inside)
            return i;
    return tokens.size();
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

/// The variable that the token assigns to, or to a member of. Empty unless it is an assignment.
std::string_view assignedAt(Span tokens, std::size_t i) {
    const bool assigns = i >= 3 && i + 1 < tokens.size() && tokens[i] == "=" && tokens[i + 1] != "=";
    return assigns ? tokens[tokens[i - 2] == "." ? i - 3 : i - 1].text : std::string_view();
}

/// Whether the token stands inside square brackets, or on the right of a store through a pointer.
bool reachesMemory(Span tokens, std::size_t i) {
    int depth = 0;
    for (; i > 0 && !isOneOf(tokens[i].text, {";", "{", "}"}); --i)
        if ((depth += (tokens[i] == "[") - (tokens[i] == "]")) > 0 ||
            (tokens[i] == "=" && tokens[i - 1] == "]"))
            return true;
    return tokens[i + 1] == "*";
}

} // namespace

bool seedsSwapLoop(std::string_view source, int loadLine, int swapLine) {
    const Tokens tokens = tokenize(source);
    const auto indexOf = [&](const auto& test) {
        return static_cast<std::size_t>(std::ranges::find_if(tokens, test) - tokens.begin());
    };
    const std::size_t swap = indexOf(
        [&](const Token& token) { return token.line == swapLine && token.text.ends_with("cmpxchg"); });
    const std::size_t load = indexOf([&](const Token& token) { return token.line == loadLine; });
    std::optional<Loop> loop;
    for (const Loop& each : findLoops(tokens))
        if (each.start < swap && swap < each.end)
            loop = each;
    if (!loop)
        return false;
    const Span arguments = Span(tokens).subspan(swap + 2);
    const Span afterFirst =
        arguments.subspan(std::min(firstExpression(arguments).size() + 1, arguments.size()));
    std::set<std::string_view> expected{copiedVariable(firstExpression(afterFirst))};
    std::set<std::string_view> confirmed;
    bool seeds = false;
    for (std::size_t known = 0; std::exchange(known, expected.size()) < expected.size();)
        for (std::size_t i = std::min(load, loop->start); i < loop->end; ++i)
            if (const std::string_view name = assignedAt(tokens, i);
                !name.empty() && expected.contains(name)) {
                seeds |= tokens[i].line == loadLine;
                expected.insert(copiedVariable(firstExpression(Span(tokens).subspan(i + 1))));
                if (i > loop->start)
                    confirmed.insert(name);
            }
    // The first guess must serve nothing else.
    for (std::size_t i = load, end = endOfFunction(tokens, swap); i < end; ++i)
        if (expected.contains(tokens[i].text) &&
            (i > loop->end ? !confirmed.contains(tokens[i].text) : reachesMemory(tokens, i)))
            return false;
    return seeds;
}

} // namespace gpulab
