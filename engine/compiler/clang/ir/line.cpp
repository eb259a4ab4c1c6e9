#include "compiler/clang/ir/line.h"

#include "base/text.h"

#include <charconv>

namespace gpulab::ir {

Line::Line(std::string_view text) : text_(text) {
    const auto inWord = [](char c) { return isIdentifierChar(c) || contains(std::string_view(".$-+"), c); };
    for (std::size_t at = 0; at < text.size() && text[at] != ';';) {
        const std::size_t start = at;
        if (text[at] == ' ' || text[at] == '\n') {
            ++at;
            continue;
        }
        at += contains(std::string_view("%@!#"), text[at]);
        while (at < text.size() && inWord(text[at]))
            ++at;
        if (at < text.size() && text[at] == '"')
            at = std::min(text.find('"', at + 1), text.size() - 1) + 1;
        at = std::max(at, start + 1);
        tokens_.push_back(text.substr(start, at - start));
    }
}

std::string_view Line::take() {
    if (atEnd())
        fail();
    return tokens_[next_++];
}

bool Line::accept(std::string_view token) {
    const bool isThere = peek() == token;
    next_ += isThere;
    return isThere;
}

void Line::expect(std::string_view token) {
    if (!accept(token))
        fail();
}

void Line::skip() {
    int depth = 0;
    do {
        const std::string_view token = take();
        depth += isOneOf(token, {"(", "{", "["}) - isOneOf(token, {")", "}", "]"});
    } while (depth > 0 || (peek() == "(" && tokens_[next_ - 1] != ")"));
}

std::uint32_t Line::numberInBrackets() {
    expect("(");
    const auto number = static_cast<std::uint32_t>(integerOf(take()));
    expect(")");
    return number;
}

std::string unquoted(std::string_view token) {
    const std::size_t quote = token.find('"');
    if (quote == std::string_view::npos)
        return std::string(token.substr(token.starts_with('%') || token.starts_with('@')));
    std::string text;
    for (std::size_t at = quote + 1; at + 1 < token.size(); ++at) {
        unsigned code = static_cast<unsigned char>(token[at]);
        if (token[at] == '\\' && token[++at] != '\\' && at + 2 < token.size()) {
            std::from_chars(&token[at], &token[at + 2], code, 16);
            ++at;
        }
        text += static_cast<char>(code);
    }
    return text;
}

std::uint64_t integerOf(std::string_view token) {
    const bool isHex = token.starts_with("0x"), isNegative = token.starts_with('-');
    token.remove_prefix(isHex ? 2 : isNegative);
    std::uint64_t value = 0;
    std::from_chars(token.data(), token.data() + token.size(), value, isHex ? 16 : 10);
    return isNegative ? -value : value;
}

} // namespace gpulab::ir
