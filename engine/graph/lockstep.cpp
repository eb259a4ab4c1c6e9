#include "graph/lockstep.h"

#include <set>

namespace gpulab::graph {

// GLSL defines a function before its callers, so one pass finds all that lead to `callee`. Prototypes would
// break that, and count as a failure.
bool isCalledInLockstep(const Tokens& glsl, std::string_view callee, std::string_view root) {
    std::set<std::string_view> leading{callee};
    for (std::size_t i = 0; i + 1 < glsl.size(); ++i) {
        if (glsl[i].kind != Token::Kind::Identifier || glsl[i + 1] != "(" || glsl[i] == "layout")
            continue;
        const std::string_view function = glsl[i].text;
        const std::size_t body = closingBracket(glsl, i + 1) + 1;
        if (body >= glsl.size() || glsl[body] != "{") {
            const bool isPrototype = i > 0 && glsl[i - 1].kind == Token::Kind::Identifier;
            if (isPrototype && function != root)
                return false;
            continue;
        }
        const std::size_t end = closingBracket(glsl, body);
        int depth = 0; // Of braces, from the outermost branch or loop on.
        bool returned = false;
        bool conditional = false; // So far in this statement.
        for (i = body + 1; i < end; ++i) {
            const Token& token = glsl[i];
            if (leading.contains(token.text) && token != function) {
                if (depth > 0 || returned || conditional)
                    return false;
                leading.insert(function);
            }
            depth += (token == "{" && (depth > 0 || conditional)) - (token == "}" && depth > 0);
            returned |= token == "return" && (depth > 0 || conditional);
            if (isOneOf(token.text, {"if", "else", "switch", "while", "do", "?", "&", "|"}) && depth == 0)
                conditional = true;
            if (token == "for" && depth == 0) {
                const std::size_t close = std::min(closingBracket(glsl, i + 1), end);
                for (; i < close; ++i)
                    if (leading.contains(glsl[i].text))
                        return false;
                conditional = true;
            } else if (depth == 0 && (token == ";" || token == "}")) {
                conditional = false;
            }
        }
    }
    return true;
}

} // namespace gpulab::graph
