#include "compiler/instrument/loops.h"

#include <map>
#include <set>

namespace gpulab {
namespace {

using NameSet = std::set<std::string_view>;

bool isAt(const Tokens& tokens, std::size_t index, std::string_view text) {
    return index < tokens.size() && tokens[index] == text;
}

bool usesAny(const Tokens& tokens, std::size_t first, std::size_t last, const NameSet& names) {
    for (std::size_t i = first; i <= last && i < tokens.size(); ++i)
        if (names.contains(tokens[i].text))
            return true;
    return false;
}

/// `barrier`, and every function that leads to it.
NameSet barrierNames(const Tokens& tokens) {
    std::multimap<std::string_view, std::string_view> callers;
    std::string_view function;
    int depth = 0;
    for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
        depth += isOneOf(tokens[i].text, {"{", "("}) - isOneOf(tokens[i].text, {"}", ")"});
        if (tokens[i].kind != Token::Kind::Identifier || tokens[i + 1] != "(" || tokens[i] == "__attribute__")
            continue;
        if (depth == 0)
            function = tokens[i].text;
        else
            callers.emplace(tokens[i].text, function);
    }
    NameSet names;
    for (std::vector<std::string_view> found{"barrier", "work_group_barrier", "controlBarrier"};
         !found.empty();) {
        const std::string_view name = found.back();
        found.pop_back();
        if (!names.insert(name).second)
            continue;
        for (auto [caller, end] = callers.equal_range(name); caller != end; ++caller)
            found.push_back(caller->second);
    }
    return names;
}

/// The first token of what belongs in front of a loop: `#pragma unroll 4`, `__attribute__((...))`,
/// `_Pragma("")`.
std::size_t startOfHints(const Tokens& tokens, std::size_t keyword) {
    std::size_t first = keyword;
    while (first > 0) {
        std::size_t before = first - 1;
        while (before > 0 && tokens[before].directive != 0 &&
               tokens[before - 1].directive == tokens[before].directive)
            --before;
        if (tokens[before] == ")")
            for (int depth = 1; before > 0 && depth > 0; before -= depth == 0 && before > 0) {
                --before;
                depth += (tokens[before] == ")") - (tokens[before] == "(");
            }
        if (directiveAt(tokens, before) != "pragma" &&
            !isOneOf(tokens[before].text, {"__attribute__", "_Pragma"}))
            break;
        first = before;
    }
    return first;
}

/// Reads the parentheses after the `for` or `while` at `keyword`.
std::optional<Loop> readHeader(const Tokens& tokens, std::size_t keyword) {
    if (!isAt(tokens, keyword + 1, "("))
        return std::nullopt;
    const std::size_t close = closingBracket(tokens, keyword + 1);
    if (close == tokens.size())
        return std::nullopt;
    Loop loop{keyword, keyword, keyword + 1, close, close};
    if (tokens[keyword] == "for") {
        std::vector<std::size_t> semicolons;
        for (std::size_t i = keyword; i < close; ++i)
            if (tokens[i] == ";")
                semicolons.push_back(i);
        if (semicolons.size() != 2)
            return std::nullopt;
        loop.conditionOpen = semicolons[0];
        loop.conditionClose = semicolons[1];
    }
    // GLSL lets a condition declare a variable, and that cannot be wrapped in a call.
    const std::size_t first = loop.conditionOpen + 1;
    if (tokens[first].text.starts_with("gpulab_zeroed"))
        return std::nullopt; // It zeroes an array, and so ends.
    if (tokens[first] == "bool" && tokens[first + 1].kind == Token::Kind::Identifier)
        loop.conditionOpen += 3;
    return loop.conditionOpen < loop.conditionClose ? std::optional(loop) : std::nullopt;
}

} // namespace

std::size_t statementEnd(const Tokens& tokens, std::size_t start) {
    int depth = 0;
    int openDos = 0;
    int openIfs = 0;
    for (std::size_t i = start; i < tokens.size(); ++i) {
        if (tokens[i].directive != 0)
            continue;
        depth += (tokens[i] == "(" || tokens[i] == "{") - (tokens[i] == ")" || tokens[i] == "}");
        openDos += depth == 0 && tokens[i] == "do";
        openIfs += depth == 0 && tokens[i] == "if";
        if (depth > 0 || (tokens[i] != ";" && tokens[i] != "}") ||
            (isAt(tokens, i + 1, "else") && openIfs-- > 0))
            continue;
        if (openDos-- == 0)
            return i;
    }
    return tokens.size() - 1;
}

std::vector<Loop> findLoops(const Tokens& tokens) {
    const NameSet barriers = barrierNames(tokens);
    std::vector<Loop> loops;
    std::set<std::size_t> tails;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        if (tokens[i].directive != 0)
            continue;
        std::optional<Loop> loop;
        if (tokens[i] == "do") {
            const std::size_t tail = statementEnd(tokens, i + 1) + 1;
            tails.insert(tail);
            if (isAt(tokens, tail, "while") && (loop = readHeader(tokens, tail)))
                loop->keyword = i;
        } else if ((tokens[i] == "for" || tokens[i] == "while") && !tails.contains(i)) {
            if ((loop = readHeader(tokens, i)))
                loop->end = statementEnd(tokens, loop->end + 1);
        }
        if (loop) {
            loop->start = startOfHints(tokens, i);
            loop->synchronises = usesAny(tokens, i, loop->end, barriers);
            loops.push_back(*loop);
        }
    }
    return loops;
}

} // namespace gpulab
