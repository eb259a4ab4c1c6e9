#include "compiler/hlsl/check/constants.h"

#include "compiler/hlsl/builtins.h"

namespace gpulab::hlsl {
namespace {

using Kind = Expression::Kind;
using Numbers = std::vector<Number>;

/// A larger `(S)0` stays a conversion, which is shorter than its value.
constexpr std::size_t mostFilledNumbers = 64;

void appendBases(const Type& type, std::vector<Base>& bases) {
    if (type.isResource())
        bases.push_back(Base::Uint);
    if (type.isNumeric())
        bases.insert(bases.end(), static_cast<std::size_t>(type.components()), type.base);
    for (std::size_t i = 0; i < type.length; ++i)
        appendBases(*type.element, bases);
    for (const Member& member : type.members)
        appendBases(*member.type, bases);
}

std::vector<Base> basesOf(const Type& type) {
    std::vector<Base> bases;
    appendBases(type, bases);
    return bases;
}

std::optional<Numbers> foldUnary(const Expression& e, Numbers numbers) {
    if (!isOneOf(e.name, {"-", "~", "!"}))
        return std::nullopt;
    for (Number& number : numbers) {
        const auto bits = static_cast<std::uint64_t>(number.integer);
        if (isFloating(e.type->base))
            number.real = -number.real;
        else if (e.name == "!")
            number.integer = bits == 0;
        else
            number = wrapped(e.name == "-" ? 0 - bits : ~bits, e.type->base);
    }
    return numbers;
}

std::optional<Numbers> foldBinary(const Expression& e, Numbers left, const Numbers& right) {
    for (std::size_t i = 0; i < left.size(); ++i) {
        const auto result = operation(e.name, left[i], right[i], e.operands[0].type->base);
        if (!result)
            return std::nullopt;
        left[i] = *result;
    }
    return left;
}

std::optional<Numbers> foldConvert(const Type& to, const Type& from, const Numbers& numbers) {
    if (numbers.size() == 1 && numberCount(to) > mostFilledNumbers)
        return std::nullopt;
    const std::vector<Base> sources = basesOf(from);
    const bool corner = from.kind == Type::Kind::Matrix && to.kind == Type::Kind::Matrix;
    const auto width = static_cast<std::size_t>(to.columns);
    Numbers result;
    for (const Base base : basesOf(to)) {
        std::size_t i = result.size();
        if (numbers.size() == 1)
            i = 0;
        else if (corner)
            i = i / width * static_cast<std::size_t>(from.columns) + i % width;
        result.push_back(converted(numbers[i], sources[i], base));
    }
    return result;
}

Numbers foldConstruct(const Expression& e) {
    const std::vector<Base> targets = basesOf(*e.type);
    Numbers result;
    for (const Expression& operand : e.operands) {
        const Numbers& numbers = *constantValue(operand);
        const std::vector<Base> sources = basesOf(*operand.type);
        for (std::size_t i = 0; i < numbers.size(); ++i)
            result.push_back(converted(numbers[i], sources[i], targets[result.size()]));
    }
    return result;
}

Numbers slice(const Numbers& numbers, std::size_t first, const Type& type) {
    const auto begin = numbers.begin() + static_cast<std::ptrdiff_t>(first);
    return {begin, begin + static_cast<std::ptrdiff_t>(numberCount(type))};
}

std::optional<Numbers> evaluate(const Expression& e) {
    for (const Expression& operand : e.operands)
        if (!constantValue(operand))
            return std::nullopt;
    if (e.operands.empty())
        return std::nullopt;
    const Numbers& first = *constantValue(e.operands[0]);
    switch (e.kind) {
    case Kind::Member: {
        std::size_t offset = 0;
        for (std::size_t i = 0; i < static_cast<std::size_t>(e.indices[0]); ++i)
            offset += numberCount(*e.operands[0].type->members[i].type);
        return slice(first, offset, *e.type);
    }
    case Kind::Swizzle: {
        Numbers result;
        for (const int index : e.indices)
            result.push_back(first[static_cast<std::size_t>(index)]);
        return result;
    }
    case Kind::Index: {
        const auto index = static_cast<std::size_t>(constantValue(e.operands[1])->front().integer);
        const std::size_t stride = numberCount(*e.type);
        if (stride == 0 || index >= first.size() / stride)
            return std::nullopt;
        return slice(first, index * stride, *e.type);
    }
    case Kind::Unary: return foldUnary(e, first);
    case Kind::Binary: return foldBinary(e, first, *constantValue(e.operands[1]));
    case Kind::Convert: return foldConvert(*e.type, *e.operands[0].type, first);
    case Kind::Construct: return foldConstruct(e);
    case Kind::Intrinsic:
        for (const Expression& operand : e.operands)
            if (operand.kind != Kind::Constant || holds16Bits(*operand.type) || holds16Bits(*e.type))
                return std::nullopt;
        return foldIntrinsic(e);
    default: return std::nullopt;
    }
}

} // namespace

std::size_t numberCount(const Type& type) {
    if (type.kind == Type::Kind::Array)
        return type.length * numberCount(*type.element);
    std::size_t count =
        type.isNumeric() || type.isResource() ? static_cast<std::size_t>(type.components()) : 0;
    for (const Member& member : type.members)
        count += numberCount(*member.type);
    return count;
}

Expression integerConstant(const Type* type, std::int64_t value, const Location& where) {
    return {.type = type, .where = where, .value = {converted({value}, Base::Int64, type->base)}};
}

Expression integerLiteral(std::int64_t value, const Location& where, TypeTable& types) {
    Base base = Base::Int64;
    if (value == static_cast<std::int32_t>(value))
        base = Base::Int;
    else if (value == static_cast<std::uint32_t>(value))
        base = Base::Uint;
    return {.type = types.vector(base), .where = where, .value = {{value}}, .literal = true};
}

const std::vector<Number>* constantValue(const Expression& expression) {
    if (expression.kind == Kind::Constant)
        return &expression.value;
    if (expression.kind != Kind::Variable || !expression.variable->constant)
        return nullptr;
    const std::optional<Expression>& initial = expression.variable->initial;
    return initial && initial->kind == Kind::Constant ? &initial->value : nullptr;
}

Expression fold(Expression expression) {
    if (auto numbers = evaluate(expression))
        return {.type = expression.type, .where = std::move(expression.where), .value = std::move(*numbers)};
    return expression;
}

std::optional<Expression> foldLiterals(const std::string& name, const Expression& left,
                                       const Expression& right, TypeTable& types) {
    const Base base =
        isFloating(left.type->base) || isFloating(right.type->base) ? Base::Double : Base::Int64;
    const auto result = operation(name, converted(left.value[0], left.type->base, base),
                                  converted(right.value[0], right.type->base, base), base);
    if (!result)
        return std::nullopt;
    if (isComparison(name))
        return integerConstant(types.vector(Base::Bool), result->integer, left.where);
    if (base == Base::Int64)
        return integerLiteral(result->integer, left.where, types);
    return Expression{
        .type = types.vector(Base::Float), .where = left.where, .value = {*result}, .literal = true};
}

} // namespace gpulab::hlsl
