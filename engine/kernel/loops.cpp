#include "kernel/loops.h"

#include <set>

namespace gpulab {
namespace {

using NameSet = std::set<std::string_view>;

bool isAt(const Tokens& tokens, std::size_t index, std::string_view text) {
    return index < tokens.size() && tokens[index] == text;
}

/// The last token of the statement that starts at `start`. In a macro it ends with the macro at the latest.
std::size_t statementEnd(const Tokens& tokens, std::size_t start, int directive) {
    int depth = 0;
    int openDos = 0;
    for (std::size_t i = start; i < tokens.size(); ++i) {
        if (tokens[i].directive != directive) {
            if (directive != 0)
                return i - 1;
            continue;
        }
        depth += (tokens[i] == "(" || tokens[i] == "{") - (tokens[i] == ")" || tokens[i] == "}");
        openDos += depth == 0 && tokens[i] == "do";
        if (depth > 0 || (tokens[i] != ";" && tokens[i] != "}") || isAt(tokens, i + 1, "else"))
            continue;
        if (openDos-- == 0)
            return i;
    }
    return tokens.size() - 1;
}

bool usesAny(const Tokens& tokens, std::size_t first, std::size_t last, const NameSet& names) {
    for (std::size_t i = first; i <= last && i < tokens.size(); ++i)
        if (names.contains(tokens[i].text))
            return true;
    return false;
}

/// `barrier`, and every function and macro that leads to it.
NameSet barrierNames(const Tokens& tokens) {
    NameSet names{"barrier", "work_group_barrier"};
    for (std::size_t known = 0; known != names.size();) {
        known = names.size();
        for (std::size_t i = 0; i + 2 < tokens.size(); ++i) {
            if (directiveAt(tokens, i) == "define") {
                std::size_t last = i + 2;
                while (last + 1 < tokens.size() && tokens[last + 1].directive == tokens[i].directive)
                    ++last;
                if (usesAny(tokens, i + 3, last, names))
                    names.insert(tokens[i + 2].text);
            } else if (tokens[i].kind == Token::Kind::Identifier && tokens[i + 1] == "(" &&
                       !isOneOf(tokens[i].text, {"if", "for", "while", "switch"})) {
                const std::size_t body = closingBracket(tokens, i + 1) + 1;
                if (isAt(tokens, body, "{") && usesAny(tokens, body, closingBracket(tokens, body), names))
                    names.insert(tokens[i].text);
            }
        }
    }
    return names;
}

/// Reads the parentheses after the `for` or `while` at `keyword`.
std::optional<Loop> readHeader(const Tokens& tokens, std::size_t keyword) {
    if (!isAt(tokens, keyword + 1, "("))
        return std::nullopt;
    const std::size_t close = closingBracket(tokens, keyword + 1);
    if (close == tokens.size())
        return std::nullopt;
    Loop loop{keyword, keyword + 1, close, close};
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
    if (tokens[first] == "bool" && tokens[first + 1].kind == Token::Kind::Identifier)
        loop.conditionOpen += 3;
    return loop.conditionOpen < loop.conditionClose ? std::optional(loop) : std::nullopt;
}

} // namespace

std::vector<Loop> findLoops(const Tokens& tokens) {
    const NameSet barriers = barrierNames(tokens);
    std::vector<Loop> loops;
    std::set<std::size_t> tails;
    std::string_view directive;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        if (!directiveAt(tokens, i).empty())
            directive = directiveAt(tokens, i);
        if (tokens[i].directive != 0 && directive != "define")
            continue;
        std::optional<Loop> loop;
        if (tokens[i] == "do") {
            const std::size_t tail = statementEnd(tokens, i + 1, tokens[i].directive) + 1;
            tails.insert(tail);
            if (isAt(tokens, tail, "while") && (loop = readHeader(tokens, tail)))
                loop->keyword = i;
        } else if ((tokens[i] == "for" || tokens[i] == "while") && !tails.contains(i)) {
            if ((loop = readHeader(tokens, i)))
                loop->end = statementEnd(tokens, loop->end + 1, tokens[i].directive);
        }
        if (loop) {
            loop->synchronises = usesAny(tokens, i, loop->end, barriers);
            loops.push_back(*loop);
        }
    }
    return loops;
}

} // namespace gpulab
