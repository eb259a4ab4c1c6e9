#include "compiler/hlsl/check/checker.h"
#include "compiler/hlsl/check/constants.h"

namespace gpulab::hlsl {
namespace {

using Kind = Expression::Kind;

bool isShift(std::string_view name) {
    return name == "<<" || name == ">>";
}

/// A literal takes the other side's base, unless that would lose its fraction or make it a bool.
Base sharedBase(const Expression& left, const Expression& right) {
    if (left.literal != right.literal) {
        const Base literal = (left.literal ? left : right).type->base;
        const Base other = (left.literal ? right : left).type->base;
        if ((isIntegral(literal) && isIntegral(other)) || other == Base::Half)
            return other;
    }
    return commonBase(left.type->base, right.type->base);
}

[[noreturn]] void failOperands(std::string_view name, const Expression& left, const Expression& right,
                               const Location& where) {
    failKernel(where, fmt::format("'{}' does not work on '{}' and '{}'", name, toString(*left.type),
                                  toString(*right.type)));
}

} // namespace

Expression Checker::unary(const std::string& name, Expression operand, const Location& where) {
    const Type& type = *operand.type;
    const bool postfix = name[0] == 'x';
    const std::string symbol = name.substr(postfix ? 1 : 0);
    if (type.kind == Type::Kind::Struct) {
        Expressions operands{std::move(operand)};
        if (postfix)
            operands.push_back(integerLiteral(0, where, types_));
        return callOperator(symbol, std::move(operands), where);
    }
    const bool steps = symbol.size() == 2;
    if (!type.isNumeric() || isScopedEnum(&type) || (name == "~" && isFloating(type.base)) ||
        (steps && (type.base == Base::Bool || !type.name.empty())))
        failKernel(where, fmt::format("'{}' does not work on '{}'", symbol, toString(type)));
    if (steps) {
        requireWritable(operand, where);
        return makeExpression(Kind::Unary, &type, where, name, std::move(operand));
    }
    if (operand.literal && name != "!") {
        operand.where = where;
        if (name == "+")
            return operand;
        if (isFloating(type.base)) {
            operand.value[0].real = -operand.value[0].real;
            return operand;
        }
        const auto bits = static_cast<std::uint64_t>(operand.value[0].integer);
        return integerLiteral(static_cast<std::int64_t>(name == "-" ? 0 - bits : ~bits), where, types_);
    }
    const Type* result = types_.withBase(type, name == "!" ? Base::Bool : promoted(type.base));
    operand = convert(std::move(operand), result);
    if (name == "+")
        return operand;
    return fold(makeExpression(Kind::Unary, result, where, name, std::move(operand)));
}

Base Checker::operatorBase(const std::string& name, const Expression& left, const Expression& right,
                           const Location& where) {
    if (!left.type->isNumeric() || !right.type->isNumeric())
        failOperands(name, left, right, where);
    if ((isScopedEnum(left.type) || isScopedEnum(right.type)) &&
        (left.type != right.type || !isComparison(name)))
        failOperands(name, left, right, where);
    const Base base = sharedBase(left, right);
    if (isFloating(base) && (isShift(name) || isOneOf(name, {"&", "|", "^"})))
        failOperands(name, left, right, where);
    if (name == "==" || name == "!=")
        return base;
    return promoted(isShift(name) ? left.type->base : base);
}

/// A scalar takes the other's shape; otherwise the smaller shape wins.
const Type* Checker::commonShape(const Type* left, const Type* right, Base base, const Location& where) {
    const Type* first = types_.withBase(*left, base);
    const Type* second = types_.withBase(*right, base);
    if (first == second || second->kind == Type::Kind::Scalar)
        return first;
    if (first->components() == 1)
        return second;
    if (second->components() == 1 || conversionCost(second, first))
        return first;
    if (!conversionCost(first, second))
        failKernel(where, fmt::format("the shapes of '{}' and '{}' do not match", toString(*left),
                                      toString(*right)));
    return second;
}

Expression Checker::binary(const std::string& name, Expression left, Expression right,
                           const Location& where) {
    if (left.type->kind == Type::Kind::Struct || right.type->kind == Type::Kind::Struct)
        return callOperator(name, {std::move(left), std::move(right)}, where);
    if (name == "&&" || name == "||")
        return logical(name, std::move(left), std::move(right), where);
    const Base base = operatorBase(name, left, right, where);
    if (left.literal && right.literal)
        if (auto folded = foldLiterals(name, left, right, types_))
            return std::move(*folded);
    const Type* type = commonShape(left.type, right.type, base, where);
    const auto operand = [&](Expression& value) {
        return isScopedEnum(value.type) ? cast(std::move(value), type, where)
                                        : convert(std::move(value), type);
    };
    const Type* result = isComparison(name) ? types_.withBase(*type, Base::Bool) : type;
    Expression first = operand(left);
    return fold(makeExpression(Kind::Binary, result, where, name, std::move(first), operand(right)));
}

Expression Checker::logical(const std::string& name, Expression left, Expression right,
                            const Location& where) {
    if (!left.type->isNumeric() || !right.type->isNumeric())
        failOperands(name, left, right, where);
    const Type* type = commonShape(left.type, right.type, Base::Bool, where);
    left = convert(std::move(left), type);
    right = convert(std::move(right), type);
    if (type->kind != Type::Kind::Scalar) {
        const std::string intrinsic = name == "&&" ? "and" : "or";
        warn(where,
             fmt::format("HLSL 2021 needs {}() in place of '{}' on '{}'", intrinsic, name, toString(*type)));
        return callIntrinsic(intrinsic, {std::move(left), std::move(right)}, where);
    }
    if (left.kind != Kind::Constant)
        return makeExpression(Kind::Binary, type, where, name, std::move(left), std::move(right));
    const bool decided = (left.value[0].integer != 0) == (name == "||");
    return std::move(decided ? left : right);
}

Expression Checker::assign(const std::string& name, Expression target, Expression value,
                           const Location& where) {
    const Type* type = target.type;
    if (type->kind == Type::Kind::Struct && !name.empty())
        return callOperator(name + "=", {std::move(target), std::move(value)}, where);
    requireWritable(target, where);
    const Type* working = type;
    if (!name.empty())
        working = types_.withBase(*type, operatorBase(name, target, value, where));
    value = convert(std::move(value), working);
    return makeExpression(Kind::Assign, type, where, name, std::move(target), std::move(value));
}

Expression Checker::conditional(const ast::Expression& written) {
    const Location& where = written.where;
    Expression test = expression(written.operands[0]);
    Expression first = expression(written.operands[1]);
    Expression second = expression(written.operands[2]);
    const bool byComponent = test.type->isNumeric() && test.type->components() > 1;
    const Type* truth = byComponent ? types_.withBase(*test.type, Base::Bool) : types_.vector(Base::Bool);
    test = convert(std::move(test), truth);
    const Type* type = first.type;
    if (first.type != second.type || byComponent) {
        if (!first.type->isNumeric() || !second.type->isNumeric())
            failOperands("?:", first, second, where);
        type = commonShape(first.type, second.type, sharedBase(first, second), where);
    }
    if (byComponent) {
        warn(where, fmt::format("HLSL 2021 needs select() in place of '?:' on '{}'", toString(*test.type)));
        type = commonShape(type, test.type, type->base, where);
        return callIntrinsic("select",
                             {convert(std::move(test), types_.withBase(*type, Base::Bool)),
                              convert(std::move(first), type), convert(std::move(second), type)},
                             where);
    }
    if (test.kind == Kind::Constant)
        return convert(std::move(test.value[0].integer != 0 ? first : second), type);
    first = convert(std::move(first), type);
    second = convert(std::move(second), type);
    return makeExpression(Kind::Conditional, type, where, {}, std::move(test), std::move(first),
                          std::move(second));
}

} // namespace gpulab::hlsl
