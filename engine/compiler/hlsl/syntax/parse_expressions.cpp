#include "compiler/hlsl/syntax/grammar.h"
#include "compiler/hlsl/syntax/literals.h"

#include <utility>

namespace gpulab::hlsl {
namespace {

using ast::Expression;
using Kind = Expression::Kind;

template <class... Operands>
Expression combine(Kind kind, const Token& at, std::string_view text, Operands... operands) {
    Expression result{.kind = kind, .where = at.where(), .text = std::string(text)};
    result.operands.reserve(sizeof...(operands));
    (result.operands.push_back(std::move(operands)), ...);
    return result;
}

bool isLiteral(const Token& token) {
    return token.kind == Token::Kind::Number || token.kind == Token::Kind::String ||
           token.kind == Token::Kind::Character;
}

bool isAssignment(const Token& token) {
    return token.kind == Token::Kind::Symbol && token.text.ends_with('=') && binaryPrecedence(token) == 0;
}

} // namespace

/// A chain such as `a + b + c` is read in a loop, yet makes the tree one level deeper with each operator.
void Parser::measure(Expression& expression) {
    const auto cover = [&](const std::vector<Expression>& children) {
        for (const Expression& child : children)
            expression.height = std::max(expression.height, child.height + 1);
    };
    cover(expression.operands);
    cover(expression.type.dimensions);
    for (const ast::NamePart& part : expression.type.name.parts)
        cover(part.arguments);
    if (expression.height > limits::kernelNesting)
        failKernel(expression.where,
                   fmt::format("this expression is more than {} operations deep; split it into statements",
                               limits::kernelNesting));
}

Expression Parser::expression() {
    const bool outer = std::exchange(inTemplateArguments_, false);
    Expression left = assignment();
    while (peek().is(",")) {
        const Token& comma = take();
        left = combine(Kind::Comma, comma, "", std::move(left), assignment());
        measure(left);
    }
    inTemplateArguments_ = outer;
    return left;
}

Expression Parser::assignment() {
    const Level level(*this, expressionDepth_, "expressions");
    Expression left = binary(1);
    const Token& op = peek();
    if (accept("?")) {
        Expression chosen = expression();
        expect(":", "between the two results of '?'");
        left = combine(Kind::Conditional, op, "", std::move(left), std::move(chosen), assignment());
        measure(left);
    } else if (isAssignment(op) && !inTemplateArguments_) {
        take();
        if (peek().is("{"))
            failKernel(peek().where(),
                       "a list in braces can only initialise a variable where it is declared");
        left =
            combine(Kind::Assign, op, op.text.substr(0, op.text.size() - 1), std::move(left), assignment());
        measure(left);
    }
    return left;
}

Expression Parser::initialiser() {
    if (!peek().is("{"))
        return assignment();
    const Level level(*this, expressionDepth_, "lists");
    const Token& opening = take();
    Expression list = combine(Kind::List, opening, "");
    while (!peek().is("}")) {
        list.operands.push_back(initialiser());
        if (!accept(","))
            break;
    }
    close("}", opening);
    measure(list);
    return list;
}

Expression Parser::binary(int weakest) {
    Expression left = unary();
    for (;;) {
        const Token& op = peek();
        const int precedence = binaryPrecedence(op);
        if (precedence < weakest || (inTemplateArguments_ && (op.is(">") || op.is(">>"))))
            return left;
        take();
        const Level level(*this, expressionDepth_, "expressions");
        left = combine(Kind::Binary, op, op.text, std::move(left), binary(precedence + 1));
        measure(left);
    }
}

bool Parser::startsCast() const {
    const auto found = peek().is("(") ? skimType(at_ + 1) : std::nullopt;
    if (!found || !token(found->end).is(")"))
        return false;
    // If an operand follows, the name must be a type, known or not.
    const Token& next = token(found->end + 1);
    if (isLiteral(next) || isName(next) || isOneOf(next.text, {"true", "false", "sizeof", "~", "!"}))
        return isType(found->meaning) || (found->meaning == Meaning::Unknown && !next.startsLine);
    return isType(found->meaning) && isOneOf(next.text, {"(", "+", "-", "++", "--", "::", "{"});
}

Expression Parser::unary() {
    const Token& first = peek();
    if (first.is("sizeof"))
        return sizeOf();
    const bool prefix =
        first.kind == Token::Kind::Symbol && isOneOf(first.text, {"-", "!", "~", "+", "++", "--"});
    if (!prefix && !startsCast())
        return postfix();
    const Level level(*this, expressionDepth_, "expressions");
    take();
    Expression result = combine(prefix ? Kind::Unary : Kind::Cast, first, prefix ? first.text : "");
    if (!prefix) {
        result.type = typeExpression().type;
        close(")", first);
    }
    result.operands.push_back(unary());
    measure(result);
    return result;
}

Expression Parser::sizeOf() {
    const Level level(*this, expressionDepth_, "expressions");
    Expression result = combine(Kind::SizeOf, take(), "");
    const auto found = peek().is("(") ? skimType(at_ + 1) : std::nullopt;
    if (found && isType(found->meaning) && token(found->end).is(")")) {
        const Token& opening = take();
        result.operands.push_back(typeExpression());
        close(")", opening);
    } else {
        result.operands.push_back(unary());
    }
    measure(result);
    return result;
}

void Parser::arguments(std::vector<Expression>& list) {
    const Token& opening = take();
    const bool outer = std::exchange(inTemplateArguments_, false);
    if (!peek().is(")"))
        do
            list.push_back(assignment());
        while (accept(","));
    inTemplateArguments_ = outer;
    if (isLiteral(peek()) || isName(peek()))
        expect(",", "or ')' after this argument");
    close(")", opening);
}

Expression Parser::postfix() {
    Expression value = primary();
    for (;; measure(value)) {
        const Token& op = peek();
        if (op.is("(")) {
            Expression call{.kind = Kind::Call, .where = value.where};
            call.operands.push_back(std::move(value));
            arguments(call.operands);
            value = std::move(call);
        } else if (accept("[")) {
            value = combine(Kind::Index, op, "", std::move(value), expression());
            close("]", op);
        } else if (accept(".")) {
            const bool promised = accept("template");
            if (!peek().isIdentifier())
                failExpected("a member's name after '.'");
            value = combine(Kind::Member, peek(), "", std::move(value));
            ast::Name& member = value.type.name;
            member.where = value.where;
            member.parts.push_back(namePart(promised, names_.findIn({}, peek().text)));
            while (accept("::"))
                member.parts.push_back(namePart(false, names_.findIn({}, peek().text)));
        } else if (accept("++") || accept("--")) {
            value = combine(Kind::Unary, op, op.is("++") ? "x++" : "x--", std::move(value));
        } else if (op.is("->")) {
            failKernel(op.where(), "HLSL has no pointers; write '.' instead of '->'");
        } else {
            return value;
        }
    }
}

Expression Parser::primary() {
    const Token& first = peek();
    if (isLiteral(first)) {
        Expression literal = readLiteral(take());
        while (literal.kind == Kind::String && peek().kind == Token::Kind::String)
            literal.text += readLiteral(take()).text;
        return literal;
    }
    if (accept("(")) {
        Expression inner = expression();
        close(")", first);
        return inner;
    }
    if (accept("true") || accept("false"))
        return {.kind = Kind::Bool, .where = first.where(), .integer = first.is("true") ? 1u : 0u};
    if (first.is("typename") || first.is("unsigned"))
        return typeExpression();
    if (isOneOf(first.text, {"static_cast", "reinterpret_cast", "const_cast", "dynamic_cast"}))
        failKernel(first.where(), fmt::format("HLSL has no {}; write (type)value", first.text));
    if (!isName(first) && !first.is("::") && !first.is("operator"))
        failExpected("an expression");
    Expression result{.kind = Kind::Name, .where = first.where()};
    result.type.rowMajorByDefault = first.rowMajor;
    result.type.name = name(false);
    measure(result);
    return result;
}

} // namespace gpulab::hlsl
