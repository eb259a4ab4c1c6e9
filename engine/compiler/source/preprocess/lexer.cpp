#include "compiler/source/preprocess/lexer.h"

#include "base/text.h"

namespace gpulab::pp {
namespace {

/// Removes each backslash that ends a line, with its line end, and returns where they were.
std::vector<std::size_t> joinContinuedLines(std::string& text) {
    std::vector<std::size_t> joints;
    std::size_t kept = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (text[i] == '\\') {
            const std::size_t next = text.find_first_not_of(" \t\r", i + 1);
            if (next != std::string::npos && text[next] == '\n') {
                joints.push_back(kept);
                i = next;
                continue;
            }
        }
        text[kept++] = text[i];
    }
    text.resize(kept);
    return joints;
}

class Lexer {
public:
    Lexer(std::string text, const std::string& file, TextStore& store)
        : joints_(joinContinuedLines(text)), text_(store.keep(std::move(text))), file_(file) {}

    TokenList run() {
        TokenList tokens;
        bool startsLine = true;
        bool spaceBefore = false;
        while (at_ < text_.size()) {
            const char c = text_[at_];
            if (c == '\n' || c == ' ' || c == '\t' || c == '\r' || c == '\f' || c == '\v') {
                startsLine |= c == '\n';
                spaceBefore = true;
                ++at_;
            } else if (c == '/' && (peek(1) == '/' || peek(1) == '*')) {
                skipComment();
                spaceBefore = true;
            } else {
                Token token = startToken();
                if (tokens.size() == limits::kernelTokens)
                    failKernel(token.where(), fmt::format("this file has more than {} tokens",
                                                          formatCount(limits::kernelTokens)));
                const std::size_t start = at_;
                token.kind = scan();
                token.text = text_.substr(start, at_ - start);
                token.width = static_cast<int>(token.text.size());
                token.startsLine = startsLine;
                token.spaceBefore = spaceBefore;
                tokens.push_back(token);
                startsLine = spaceBefore = false;
            }
        }
        return tokens;
    }

private:
    char peek(std::size_t ahead = 0) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0'; }

    Token startToken() {
        for (; counted_ < at_; ++counted_)
            if (text_[counted_] == '\n') {
                ++line_;
                lineStart_ = counted_ + 1;
            }
        for (; nextJoint_ < joints_.size() && joints_[nextJoint_] <= at_; ++nextJoint_) {
            ++line_;
            lineStart_ = std::max(lineStart_, joints_[nextJoint_]);
        }
        return {.file = &file_, .line = line_, .column = static_cast<int>(at_ - lineStart_) + 1};
    }

    void skipComment() {
        if (peek(1) == '/') {
            at_ = std::min(text_.find('\n', at_), text_.size());
            return;
        }
        const std::size_t end = text_.find("*/", at_ + 2);
        if (end == std::string_view::npos)
            failKernel(startToken().where(), "this comment never ends; close it with */");
        at_ = end + 2;
    }

    Token::Kind scan() {
        const char c = peek();
        if (isDigit(c) || (c == '.' && isDigit(peek(1))))
            return scanNumber();
        if (c == '"' || c == '\'')
            return scanQuoted(c);
        if (!isIdentifierChar(c))
            return scanSymbol();
        while (isIdentifierChar(peek()))
            ++at_;
        return Token::Kind::Identifier;
    }

    Token::Kind scanNumber() {
        const bool hexadecimal = peek() == '0' && (peek(1) == 'x' || peek(1) == 'X');
        for (++at_;; ++at_) {
            const char c = peek();
            const char before = text_[at_ - 1];
            const bool exponentSign = (c == '+' || c == '-') && (before | 0x20) == (hexadecimal ? 'p' : 'e');
            // `1.xxx` and `0.5f.rr` are swizzles.
            const bool point = c == '.' && peek(1) != 'x' && peek(1) != 'r';
            const bool infinity = c == '#' && text_.substr(at_).starts_with("#INF");
            if (!isIdentifierChar(c) && !exponentSign && !point && !infinity)
                return Token::Kind::Number;
        }
    }

    Token::Kind scanQuoted(char quote) {
        for (std::size_t i = at_ + 1; i < text_.size() && text_[i] != '\n'; i += text_[i] == '\\' ? 2 : 1)
            if (text_[i] == quote) {
                at_ = i + 1;
                return quote == '"' ? Token::Kind::String : Token::Kind::Character;
            }
        // Taking the whole line keeps prose under `#if 0` from opening a comment.
        at_ = std::min(text_.find('\n', at_), text_.size());
        return Token::Kind::Stray;
    }

    Token::Kind scanSymbol() {
        const auto among = [](char c, std::string_view set) { return set.find(c) != std::string_view::npos; };
        const char c = peek();
        std::size_t length = 1;
        if (peek(1) == c && among(c, "<>+-&|#:"))
            length = among(c, "<>") && peek(2) == '=' ? 3 : 2;
        else if ((peek(1) == '=' && among(c, "<>+-*/%&|^!=")) || (c == '-' && peek(1) == '>'))
            length = 2;
        else if (c == '.' && peek(1) == '.' && peek(2) == '.')
            length = 3;
        at_ += length;
        return among(c, "(),;.=+-*/%<>[]{}&|^!~?:#") ? Token::Kind::Symbol : Token::Kind::Stray;
    }

    std::vector<std::size_t> joints_;
    std::string_view text_;
    const std::string& file_;
    std::size_t at_ = 0;
    std::size_t counted_ = 0;
    std::size_t nextJoint_ = 0;
    std::size_t lineStart_ = 0;
    int line_ = 1;
};

} // namespace

TokenList lex(std::string text, const std::string& file, TextStore& store) {
    return Lexer(std::move(text), file, store).run();
}

int binaryPrecedence(const Token& token) {
    if (token.kind != Token::Kind::Symbol)
        return 0;
    static constexpr std::pair<std::string_view, int> operators[] = {
        {"||", 1}, {"&&", 2}, {"|", 3},  {"^", 4},  {"&", 5}, {"==", 6}, {"!=", 6}, {"<", 7},  {">", 7},
        {"<=", 7}, {">=", 7}, {"<<", 8}, {">>", 8}, {"+", 9}, {"-", 9},  {"*", 10}, {"/", 10}, {"%", 10}};
    for (const auto& [spelling, precedence] : operators)
        if (spelling[0] == token.text[0] && token.is(spelling))
            return precedence;
    return 0;
}

std::string spell(TokenSpan tokens) {
    std::string text;
    for (const Token& token : tokens) {
        if (token.spaceBefore && !text.empty())
            text += ' ';
        text += token.text;
    }
    return text;
}

} // namespace gpulab::pp
