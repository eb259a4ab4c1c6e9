#include "hlsl/check/constants.h"

#include "hlsl/builtins.h"

#include <cmath>
#include <limits>

namespace gpulab::hlsl {
namespace {

using Kind = Expression::Kind;
using Numbers = std::vector<Number>;

/// A larger `(S)0` stays a conversion, which is shorter than its value.
constexpr std::size_t mostFilledNumbers = 64;

bool isWide(Base base) {
    return base == Base::Int64 || base == Base::Uint64 || base == Base::Double;
}

void appendBases(const Type& type, std::vector<Base>& bases) {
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

std::size_t alignmentOf(const Type& type) {
    if (type.kind == Type::Kind::Array)
        return alignmentOf(*type.element);
    std::size_t alignment = type.isNumeric() && isWide(type.base) ? 8 : 4;
    for (const Member& member : type.members)
        alignment = std::max(alignment, alignmentOf(*member.type));
    return alignment;
}

Number wrapped(std::uint64_t bits, Base base) {
    if (base == Base::Bool)
        return {bits != 0};
    if (base == Base::Int)
        return {static_cast<std::int32_t>(bits)};
    if (base == Base::Uint)
        return {static_cast<std::uint32_t>(bits)};
    return {static_cast<std::int64_t>(bits)};
}

Number rounded(double real, Base base) {
    return {0, base == Base::Float ? static_cast<float>(real) : real};
}

/// As Direct3D converts: NaN gives 0, and what is out of range the nearest end.
template <class Integer>
Number saturated(double real) {
    using Range = std::numeric_limits<Integer>;
    if (std::isnan(real))
        return {};
    if (real <= static_cast<double>(Range::min()))
        return {static_cast<std::int64_t>(Range::min())};
    const Integer value =
        real >= static_cast<double>(Range::max()) ? Range::max() : static_cast<Integer>(real);
    return {static_cast<std::int64_t>(value)};
}

Number converted(Number number, Base from, Base to) {
    const auto bits = static_cast<std::uint64_t>(number.integer);
    if (!isFloating(from)) {
        if (!isFloating(to))
            return wrapped(bits, to);
        return rounded(from == Base::Uint64 ? static_cast<double>(bits) : static_cast<double>(number.integer),
                       to);
    }
    switch (to) {
    case Base::Bool: return {number.real != 0};
    case Base::Int: return saturated<std::int32_t>(number.real);
    case Base::Uint: return saturated<std::uint32_t>(number.real);
    case Base::Int64: return saturated<std::int64_t>(number.real);
    case Base::Uint64: return saturated<std::uint64_t>(number.real);
    default: return rounded(number.real, to);
    }
}

template <class T>
std::optional<Number> compare(std::string_view name, T a, T b) {
    if (name == "==" || name == "!=")
        return Number{(a == b) == (name == "==")};
    if (name == "<" || name == ">")
        return Number{name == "<" ? a < b : a > b};
    if (name == "<=" || name == ">=")
        return Number{name == "<=" ? a <= b : a >= b};
    return std::nullopt;
}

std::optional<Number> realOperation(std::string_view name, double a, double b, Base base) {
    switch (name[0]) {
    case '+': return rounded(a + b, base);
    case '-': return rounded(a - b, base);
    case '*': return rounded(a * b, base);
    case '/': return rounded(a / b, base);
    case '%': return rounded(std::fmod(a, b), base);
    default: return compare(name, a, b);
    }
}

std::optional<Number> integerOperation(std::string_view name, std::int64_t a, std::int64_t b, Base base) {
    const auto x = static_cast<std::uint64_t>(a);
    const auto y = static_cast<std::uint64_t>(b);
    const bool isSigned = base != Base::Uint64;
    if (const auto result = isSigned ? compare(name, a, b) : compare(name, x, y))
        return result;
    const std::uint64_t shift = y & (isWide(base) ? 63U : 31U);
    switch (name[0]) {
    case '+': return wrapped(x + y, base);
    case '-': return wrapped(x - y, base);
    case '*': return wrapped(x * y, base);
    case '&': return wrapped(x & y, base);
    case '|': return wrapped(x | y, base);
    case '^': return wrapped(x ^ y, base);
    case '<': return wrapped(x << shift, base);
    case '>': return wrapped(isSigned ? static_cast<std::uint64_t>(a >> shift) : x >> shift, base);
    default: break;
    }
    if (b == 0)
        return std::nullopt;
    if (!isSigned)
        return wrapped(name == "/" ? x / y : x % y, base);
    if (b == -1) // The least integer would trap.
        return wrapped(name == "/" ? 0 - x : 0, base);
    return wrapped(static_cast<std::uint64_t>(name == "/" ? a / b : a % b), base);
}

std::optional<Number> operation(std::string_view name, Number a, Number b, Base base) {
    return isFloating(base) ? realOperation(name, a.real, b.real, base)
                            : integerOperation(name, a.integer, b.integer, base);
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
            if (operand.kind != Kind::Constant)
                return std::nullopt;
        return foldIntrinsic(e);
    default: return std::nullopt;
    }
}

} // namespace

std::size_t numberCount(const Type& type) {
    if (type.kind == Type::Kind::Array)
        return type.length * numberCount(*type.element);
    std::size_t count = type.isNumeric() ? static_cast<std::size_t>(type.components()) : 0;
    for (const Member& member : type.members)
        count += numberCount(*member.type);
    return count;
}

std::size_t byteSize(const Type& type) {
    if (type.kind == Type::Kind::Array)
        return type.length * byteSize(*type.element);
    if (type.isNumeric())
        return numberCount(type) * alignmentOf(type);
    const auto aligned = [](std::size_t size, std::size_t to) { return (size + to - 1) / to * to; };
    std::size_t size = 0;
    for (const Member& member : type.members)
        size = aligned(size, alignmentOf(*member.type)) + byteSize(*member.type);
    return aligned(size, alignmentOf(type));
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
    if (compare(name, 0, 0))
        return integerConstant(types.vector(Base::Bool), result->integer, left.where);
    if (base == Base::Int64)
        return integerLiteral(result->integer, left.where, types);
    return Expression{
        .type = types.vector(Base::Float), .where = left.where, .value = {*result}, .literal = true};
}

} // namespace gpulab::hlsl
