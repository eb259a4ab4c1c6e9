#include "compiler/source/lexer.h"

namespace gpulab {
namespace {

struct Scanned {
    Token::Kind kind;
    std::size_t length;
};

Scanned scanNumber(std::string_view rest) {
    const bool hex = rest.starts_with("0x") || rest.starts_with("0X");
    std::size_t end = 1;
    while (end < rest.size() && (isIdentifierChar(rest[end]) || rest[end] == '.' ||
                                 (!hex && (rest[end] == '-' || rest[end] == '+') &&
                                  (rest[end - 1] == 'e' || rest[end - 1] == 'E'))))
        ++end;
    return {Token::Kind::Number, end};
}

Scanned scan(std::string_view rest) {
    std::size_t end = 1;
    if (rest.starts_with("//")) {
        while (end < rest.size() && (rest[end] != '\n' || rest[end - 1] == '\\'))
            ++end;
        return {Token::Kind::Comment, end};
    }
    if (rest.starts_with("/*")) {
        end = rest.find("*/", 2);
        return {Token::Kind::Comment, end == std::string_view::npos ? rest.size() : end + 2};
    }
    if (rest[0] == '"') {
        while (end < rest.size() && rest[end] != '"' && rest[end] != '\n')
            end += rest[end] == '\\' ? 2 : 1;
        return {Token::Kind::String, std::min(rest.size(), end + (end < rest.size() && rest[end] == '"'))};
    }
    if (isDigit(rest[0]) || (rest[0] == '.' && rest.size() > 1 && isDigit(rest[1])))
        return scanNumber(rest);
    if (!isIdentifierChar(rest[0]))
        return {Token::Kind::Symbol, 1};
    while (end < rest.size() && isIdentifierChar(rest[end]))
        ++end;
    return {Token::Kind::Identifier, end};
}

} // namespace

Tokens tokenize(std::string_view text, bool keepComments) {
    Tokens tokens;
    int line = 1;
    int directive = 0;
    int directives = 0;
    bool lineIsEmpty = true;
    for (std::size_t at = 0; at < text.size();) {
        const std::string_view rest = text.substr(at);
        if (rest.starts_with("\\\n")) {
            at += 2;
            ++line;
        } else if (rest[0] == '\n') {
            ++at;
            ++line;
            directive = 0;
            lineIsEmpty = true;
        } else if (rest[0] == ' ' || rest[0] == '\t' || rest[0] == '\r') {
            ++at;
        } else {
            const Scanned next = scan(rest);
            if (rest[0] == '#' && lineIsEmpty)
                directive = ++directives;
            const Token token{next.kind, rest.substr(0, next.length), at, line, directive};
            if (next.kind != Token::Kind::Comment)
                lineIsEmpty = false;
            if (next.kind != Token::Kind::Comment || keepComments)
                tokens.push_back(token);
            line += static_cast<int>(std::count(token.text.begin(), token.text.end(), '\n'));
            at += next.length;
        }
    }
    return tokens;
}

std::string_view directiveAt(const Tokens& tokens, std::size_t index) {
    const int directive = tokens[index].directive;
    const bool opens = directive != 0 && (index == 0 || tokens[index - 1].directive != directive);
    return opens && index + 1 < tokens.size() && tokens[index + 1].directive == directive
               ? tokens[index + 1].text
               : "";
}

std::size_t closingBracket(const Tokens& tokens, std::size_t open) {
    const std::string_view opener = tokens[open].text;
    const std::string_view closer = opener == "(" ? ")" : opener == "[" ? "]" : "}";
    int depth = 0;
    for (std::size_t i = open; i < tokens.size(); ++i)
        if (tokens[i].directive == tokens[open].directive &&
            (depth += (tokens[i] == opener) - (tokens[i] == closer)) == 0)
            return i;
    return tokens.size();
}

std::string applySplices(std::string_view text, std::vector<Splice> splices) {
    std::stable_sort(splices.begin(), splices.end(),
                     [](const Splice& a, const Splice& b) { return a.offset < b.offset; });
    std::string result;
    std::size_t copied = 0;
    for (const Splice& splice : splices) {
        if (splice.offset > copied)
            result.append(text.substr(copied, splice.offset - copied));
        result.append(splice.insert);
        copied = std::max(copied, splice.offset + splice.erase);
    }
    return result.append(text.substr(copied));
}

} // namespace gpulab
