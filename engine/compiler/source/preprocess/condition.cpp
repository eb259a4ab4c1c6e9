#include "compiler/source/preprocess/condition.h"

#include "base/text.h"
#include "compiler/source/preprocess/lexer.h"

#include <charconv>

namespace gpulab::pp {
namespace {

/// As in C, conditions work in 64 bits.
struct Value {
    std::uint64_t bits = 0;
    bool isUnsigned = false;

    std::int64_t withSign() const { return static_cast<std::int64_t>(bits); }
};

Value truth(bool holds) {
    return {holds ? 1u : 0u};
}

/// The divisor is not 0.
Value divide(Value a, Value b, bool remainder) {
    if (a.isUnsigned || b.isUnsigned)
        return {remainder ? a.bits % b.bits : a.bits / b.bits, true};
    if (b.withSign() == -1)
        return {remainder ? 0 : 0 - a.bits};
    return {
        static_cast<std::uint64_t>(remainder ? a.withSign() % b.withSign() : a.withSign() / b.withSign())};
}

Value apply(std::string_view op, Value a, Value b) {
    const bool isUnsigned = a.isUnsigned || b.isUnsigned;
    const bool less = isUnsigned ? a.bits < b.bits : a.withSign() < b.withSign();
    const bool equal = a.bits == b.bits;
    const std::uint64_t shift = std::min<std::uint64_t>(b.bits, 63);
    const std::uint64_t down = a.isUnsigned ? a.bits >> shift : a.withSign() >> shift;
    const std::pair<std::string_view, Value> results[] = {
        {"||", truth(a.bits != 0 || b.bits != 0)},
        {"&&", truth(a.bits != 0 && b.bits != 0)},
        {"==", truth(equal)},
        {"!=", truth(!equal)},
        {"<", truth(less)},
        {"<=", truth(less || equal)},
        {">", truth(!less && !equal)},
        {">=", truth(!less)},
        {"|", {a.bits | b.bits, isUnsigned}},
        {"^", {a.bits ^ b.bits, isUnsigned}},
        {"&", {a.bits & b.bits, isUnsigned}},
        {"+", {a.bits + b.bits, isUnsigned}},
        {"-", {a.bits - b.bits, isUnsigned}},
        {"*", {a.bits * b.bits, isUnsigned}},
        {"<<", {b.bits > 63 ? 0 : a.bits << shift, a.isUnsigned}},
        {">>", {down, a.isUnsigned}},
    };
    for (const auto& [spelling, result] : results)
        if (op == spelling)
            return result;
    return b.bits == 0 ? Value{0, isUnsigned} : divide(a, b, op == "%");
}

/// `live` is false on the side of `&&`, `||` or `?:` that is not evaluated.
class Condition {
public:
    /// `tokens` are expanded, and end with an End.
    Condition(TokenList tokens, const Macros& macros, const Dialect& dialect, const Questions& questions)
        : macros_(macros), dialect_(dialect), questions_(questions), tokens_(std::move(tokens)) {}

    std::int64_t evaluate() {
        const Value value = conditional(true);
        if (peek().kind != Token::Kind::End)
            fail("an operator");
        return value.withSign();
    }

private:
    const Token& peek() const { return tokens_[at_]; }

    bool accept(std::string_view spelling) {
        const bool found = peek().is(spelling);
        at_ += found ? 1 : 0;
        return found;
    }

    void expect(std::string_view spelling) {
        if (!accept(spelling))
            fail(fmt::format("'{}'", spelling));
    }

    [[noreturn]] void fail(std::string_view expected) const {
        failKernel(peek().where(),
                   peek().kind == Token::Kind::End
                       ? fmt::format("expected {} before the end of this condition", expected)
                       : fmt::format("expected {} in this condition, but found '{}'", expected,
                                     peek().kind == Token::Kind::Stray ? "?" : peek().text));
    }

    void descend() {
        if (++depth_ > limits::kernelNesting)
            failKernel(peek().where(),
                       fmt::format("this condition is nested more than {} deep", limits::kernelNesting));
    }

    Value conditional(bool live) {
        descend();
        Value value = binary(1, live);
        if (accept("?")) {
            const Value yes = conditional(live && value.bits != 0);
            expect(":");
            const Value no = conditional(live && value.bits == 0);
            value = {value.bits != 0 ? yes.bits : no.bits, yes.isUnsigned || no.isUnsigned};
        }
        --depth_;
        return value;
    }

    Value binary(int weakest, bool live) {
        Value left = unary(live);
        while (binaryPrecedence(peek()) >= weakest) {
            const Token& op = tokens_[at_++];
            const bool settled = (op.is("&&") && left.bits == 0) || (op.is("||") && left.bits != 0);
            const Value right = binary(binaryPrecedence(op) + 1, live && !settled);
            if (live && right.bits == 0 && (op.is("/") || op.is("%")))
                failKernel(op.where(), "this condition divides by zero");
            left = apply(op.text, left, right);
        }
        return left;
    }

    Value unary(bool live) {
        if (!isOneOf(peek().text, {"+", "-", "~", "!"}))
            return primary(live);
        const Token& op = tokens_[at_++];
        descend();
        const Value value = unary(live);
        --depth_;
        if (op.is("!"))
            return truth(value.bits == 0);
        return {op.is("-") ? 0 - value.bits : op.is("~") ? ~value.bits : value.bits, value.isUnsigned};
    }

    Value primary(bool live) {
        if (accept("(")) {
            const Value value = conditional(live);
            expect(")");
            return value;
        }
        if (peek().isIdentifier())
            return word(live);
        if (peek().kind != Token::Kind::Number && peek().kind != Token::Kind::Character)
            fail("a value");
        const std::optional<Value> value = literal(toLower(peek().text));
        if (!value)
            fail("an integer");
        ++at_;
        return *value;
    }

    std::optional<Value> literal(std::string_view text) const {
        if (peek().kind == Token::Kind::Character) {
            constexpr std::string_view letters = "0nrt\\'";
            constexpr std::array meanings{'\0', '\n', '\r', '\t', '\\', '\''};
            if (text.size() == 3)
                return Value{static_cast<unsigned char>(peek().text[1])};
            const std::size_t escape =
                text.size() == 4 && text[1] == '\\' ? letters.find(text[2]) : meanings.size();
            return escape < meanings.size()
                       ? std::optional(Value{static_cast<unsigned char>(meanings.at(escape))})
                       : std::nullopt;
        }
        const int base = text.starts_with("0x")   ? 16
                         : text.starts_with("0b") ? 2
                         : text.starts_with('0')  ? 8
                                                  : 10;
        const char* end = text.data() + text.size();
        Value value;
        const auto [rest, error] =
            std::from_chars(text.data() + (base == 16 || base == 2 ? 2 : 0), end, value.bits, base);
        const std::string_view suffix(rest, end);
        if (error != std::errc() || suffix.find_first_not_of("ul") != std::string_view::npos)
            return std::nullopt;
        value.isUnsigned = contains(suffix, 'u') || value.bits >> 63 != 0;
        return value;
    }

    Value word(bool live) {
        const Token& name = tokens_[at_++];
        if (name.is("defined")) {
            const bool bracketed = accept("(");
            if (!peek().isIdentifier())
                fail("a macro's name");
            const bool defined = macros_.isDefined(tokens_[at_++].text);
            if (bracketed)
                expect(")");
            return truth(defined);
        }
        if (name.is("__has_include")) {
            expect("(");
            const std::size_t start = at_;
            while (peek().kind != Token::Kind::End && !peek().is(")"))
                ++at_;
            const TokenSpan argument = TokenSpan(tokens_).subspan(start, at_ - start);
            expect(")");
            return truth(questions_.canInclude(argument));
        }
        if (peek().is("("))
            failKernel(name.where(),
                       fmt::format("'{}' is not a macro, so a condition cannot call it", name.text));
        if (live && dialect_.strict)
            failKernel(name.where(), fmt::format("'{0}' is no macro, which OpenGL ES does not take for 0; "
                                                 "write defined({0})",
                                                 name.text));
        return truth(name.is("true") && dialect_.language != Language::Glsl);
    }

    const Macros& macros_;
    const Dialect& dialect_;
    const Questions& questions_;
    TokenList tokens_;
    std::size_t at_ = 0;
    int depth_ = 0;
};

/// The condition for a compiler that knows none of our macros.
std::string spellForCompiler(TokenSpan tokens, const Macros& macros, const Dialect& dialect) {
    std::string text;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const std::size_t name = i + 1 + (i + 1 < tokens.size() && tokens[i + 1].is("("));
        if (tokens[i].is("defined") && name < tokens.size() &&
            (macros.isDefined(tokens[name].text) || !dialect.mayBePredefined(tokens[name].text))) {
            text += macros.isDefined(tokens[name].text) ? "1 " : "0 ";
            i = name + (name - i - 1);
        } else {
            text.append(tokens[i].text).append(" ");
        }
    }
    return text;
}

} // namespace

bool evaluateCondition(TokenSpan line, Macros& macros, const Dialect& dialect, const Questions& questions) {
    const auto isCompilers = [&](const Token& token) {
        return token.isIdentifier() && dialect.mayBePredefined && !macros.isDefined(token.text) &&
               dialect.mayBePredefined(token.text);
    };
    if (line[0].is("ifdef") || line[0].is("ifndef"))
        return line[0].is("ifdef") == (isCompilers(line[1])
                                           ? questions.askCompiler(fmt::format("defined {}", line[1].text))
                                           : macros.isDefined(line[1].text));
    TokenList tokens;
    macros.expand(line.subspan(1), tokens, true);
    // No question may open a file.
    const auto mayNameFile = [](const Token& token) {
        return token.text.starts_with("__has_include") || token.is("_Pragma");
    };
    if (std::ranges::any_of(tokens, isCompilers) && std::ranges::none_of(tokens, mayNameFile))
        return questions.askCompiler(spellForCompiler(tokens, macros, dialect));
    tokens.push_back(
        {.file = line.back().file, .line = line.back().line, .column = line.back().end().column});
    return Condition(std::move(tokens), macros, dialect, questions).evaluate() != 0;
}

std::optional<std::int64_t> evaluateInteger(const std::string& text) {
    TextStore store;
    Diagnostics warnings;
    const std::string file;
    try {
        TokenList tokens = lex(text, file, store);
        if (std::ranges::any_of(tokens, &Token::isIdentifier))
            return std::nullopt;
        tokens.push_back({.file = &file});
        return Condition(std::move(tokens), Macros(Language::OpenCl, store, warnings), {}, {}).evaluate();
    } catch (const Error&) {
        return std::nullopt;
    }
}

} // namespace gpulab::pp
