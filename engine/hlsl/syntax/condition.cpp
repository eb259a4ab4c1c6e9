#include "hlsl/syntax/condition.h"

#include "hlsl/syntax/literals.h"

namespace gpulab::hlsl {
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
    Condition(TokenSpan line, Macros& macros, const std::function<bool(TokenSpan)>& canInclude)
        : macros_(macros), canInclude_(canInclude) {
        macros.expand(line.subspan(1), tokens_, true);
        Token end{.file = line.back().file, .line = line.back().line, .column = line.back().end().column};
        tokens_.push_back(end);
    }

    bool evaluate() {
        const Value value = conditional(true);
        if (peek().kind != Token::Kind::End)
            fail("an operator");
        return value.bits != 0;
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
            return word();
        if (peek().kind != Token::Kind::Number && peek().kind != Token::Kind::Character)
            fail("a value");
        const ast::Expression literal = readLiteral(peek());
        if (literal.kind == ast::Expression::Kind::Real)
            fail("an integer");
        ++at_;
        return {literal.integer, literal.text.starts_with('u') || literal.integer >> 63 != 0};
    }

    Value word() {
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
            return truth(canInclude_(argument));
        }
        if (peek().is("("))
            failKernel(name.where(),
                       fmt::format("'{}' is not a macro, so a condition cannot call it", name.text));
        return truth(name.is("true"));
    }

    Macros& macros_;
    const std::function<bool(TokenSpan)>& canInclude_;
    TokenList tokens_;
    std::size_t at_ = 0;
    int depth_ = 0;
};

} // namespace

bool evaluateCondition(TokenSpan line, Macros& macros, const std::function<bool(TokenSpan)>& canInclude) {
    return Condition(line, macros, canInclude).evaluate();
}

} // namespace gpulab::hlsl
