#include "base/limits.h"
#include "compiler/hlsl/check/checker.h"
#include "compiler/hlsl/check/constants.h"
#include "compiler/hlsl/check/lvalues.h"

namespace gpulab::hlsl {
namespace {

using Kind = Expression::Kind;

/// As in DXC, one conversion of a worse rank outweighs any number of better ones.
enum class Rank { Literal, Splat, Promotion, Narrowing, Widening, ToInteger, ToFloat, Truncation };

constexpr std::uint64_t costOf(Rank rank) {
    return std::uint64_t{1} << (7 * static_cast<int>(rank));
}

std::uint64_t baseCost(Base from, Base to, bool literal) {
    if (from == to)
        return 0;
    if (isFloating(from) != isFloating(to))
        return costOf(isFloating(to) ? Rank::ToFloat : Rank::ToInteger) +
               (to == Base::Double || to != widened(to) ? 1 : 0) +
               (to == Base::Bool ? costOf(Rank::Narrowing) : 0);
    if (literal && to != Base::Bool)
        return costOf(Rank::Literal) * (to == Base::Int || to == Base::Uint ? 1
                                        : to < Base::Int                    ? 4
                                                                            : static_cast<std::uint64_t>(to));
    if (widened(from) == to || (from == Base::Float && to == Base::Double) ||
        (from == Base::Int && to == Base::Int64) || (from == Base::Uint && to == Base::Uint64))
        return costOf(Rank::Promotion);
    if (to == Base::Bool)
        return costOf(Rank::Widening) * 2;
    return costOf(to < from ? Rank::Narrowing : Rank::Widening) +
           (from == Base::Bool && to != Base::Int ? 1 : 0);
}

std::optional<std::uint64_t> shapeCost(const Type& from, const Type& to) {
    if (from.kind == to.kind && from.rows == to.rows && from.columns == to.columns)
        return 0;
    if (from.components() == 1)
        return costOf(Rank::Splat);
    if (from.kind == Type::Kind::Matrix && to.kind == Type::Kind::Matrix)
        return to.rows <= from.rows && to.columns <= from.columns ? std::optional(costOf(Rank::Truncation))
                                                                  : std::nullopt;
    if (from.components() == to.components())
        return costOf(Rank::Splat);
    const auto isLine = [](const Type& type) { return type.rows == 1 || type.columns == 1; };
    if (to.components() == 1 || (to.components() < from.components() && isLine(from) && isLine(to)))
        return costOf(Rank::Truncation);
    return std::nullopt;
}

bool holdsNumbers(const Type& type) {
    return type.kind != Type::Kind::Void && type.kind != Type::Kind::Object;
}

Expression conversion(Expression value, const Type* to) {
    if (value.type == to && !value.literal)
        return value;
    const Location where = value.where;
    return fold(makeExpression(Kind::Convert, to, where, {}, std::move(value)));
}

} // namespace

std::optional<Checker::Cost> Checker::conversionCost(const Type* from, const Type* to, bool literal) {
    if (from == to)
        return 0;
    if (from->kind == Type::Kind::Struct)
        return derivesFrom(from, to)
                   ? std::optional(costOf(Rank::Promotion) +
                                   static_cast<Cost>(limits::nesting - details_.at(to).depth))
                   : std::nullopt;
    if (from->kind == Type::Kind::Array && to->kind == Type::Kind::Array) {
        const bool alike = from->length == to->length && numberCount(*from) == numberCount(*to);
        return alike ? conversionCost(from->element, to->element) : std::nullopt;
    }
    if (!from->isNumeric() || !to->isNumeric() || !to->name.empty() || isScopedEnum(from))
        return std::nullopt;
    const auto shape = shapeCost(*from, *to);
    if (!shape)
        return std::nullopt;
    return *shape + baseCost(from->base, to->base, literal) +
           (from->name.empty() ? 0 : costOf(Rank::Literal));
}

std::optional<Checker::Cost> Checker::argumentCost(const Expression& argument, const Type* type, bool in,
                                                   bool out) {
    if (!out || type->kind == Type::Kind::Struct)
        return conversionCost(argument.type, type, argument.literal);
    if (in && !conversionCost(argument.type, type))
        return std::nullopt;
    return conversionCost(type, argument.type);
}

Expression Checker::convert(Expression value, const Type* to) {
    const auto cost = conversionCost(value.type, to, value.literal);
    if (!cost) {
        const bool castHelps = value.type->kind == Type::Kind::Scalar && holdsNumbers(*to);
        failKernel(value.where, fmt::format("cannot convert '{}' to '{}'{}", toString(*value.type),
                                            toString(*to), castHelps ? " without a cast" : ""));
    }
    if (*cost >= costOf(Rank::Truncation))
        warn(value.where, fmt::format("'{}' is truncated to '{}'", toString(*value.type), toString(*to)));
    return conversion(std::move(value), to);
}

Expression Checker::cast(Expression value, const Type* to, const Location& where) {
    const Type& from = *value.type;
    if (to->kind == Type::Kind::Void)
        return value;
    requireComplete(*to, where);
    bool possible = &from == to;
    if (from.isNumeric() && to->isNumeric())
        possible = shapeCost(from, *to).has_value();
    else if (holdsNumbers(from) && holdsNumbers(*to))
        possible = (from.isNumeric() && from.components() == 1) || numberCount(from) >= numberCount(*to);
    if (!possible)
        failKernel(where, fmt::format("cannot cast '{}' to '{}'", toString(from), toString(*to)));
    return conversion(std::move(value), to);
}

Expression Checker::construct(const Type* type, Expressions values, const Location& where) {
    if (!holdsNumbers(*type))
        failKernel(where, fmt::format("'{}' cannot be made from a list of values", toString(*type)));
    values = packBitFields(*type, std::move(values), where);
    std::size_t count = 0;
    for (const Expression& value : values) {
        if (!holdsNumbers(*value.type) && !(value.type->isResource() && holdsResources(*type)))
            failKernel(value.where,
                       fmt::format("'{}' cannot be made from '{}'", toString(*type), toString(*value.type)));
        count += numberCount(*value.type);
    }
    const std::size_t wanted = numberCount(*type);
    if (count != wanted)
        failKernel(where, fmt::format("'{}' needs {} number{}, not {}", toString(*type), wanted,
                                      wanted == 1 ? "" : "s", count));
    if (values.empty())
        return {.type = type, .where = where};
    if (type->isNumeric())
        for (Expression& value : values)
            if (value.literal)
                value = conversion(std::move(value), types_.vector(type->base));
    return fold({.kind = Kind::Construct, .type = type, .where = where, .operands = std::move(values)});
}

Expression Checker::condition(const ast::Expression& written) {
    Expression value = expression(written);
    if (value.type->isNumeric() && value.type->components() > 1)
        failKernel(value.where, fmt::format("a condition must be a scalar, not '{}'; use any() or all()",
                                            toString(*value.type)));
    return convert(std::move(value), types_.vector(Base::Bool));
}

std::int64_t Checker::constantInteger(const ast::Expression& written, std::string_view what) {
    const Expression value = expression(written);
    if (value.kind != Kind::Constant)
        failKernel(written.where, fmt::format("{} must be known at compile time", what));
    if (value.type->kind != Type::Kind::Scalar || isFloating(value.type->base))
        failKernel(written.where,
                   fmt::format("{} must be an integer, not '{}'", what, toString(*value.type)));
    return value.value[0].integer;
}

void Checker::requireWritable(const Expression& target, const Location& where) {
    if (const std::string reason = whyNotWritable(target); !reason.empty())
        failKernel(where, fmt::format("cannot write here: {}", reason));
    Variable* object = context_.function ? context_.function->self : nullptr;
    if (object && rootVariable(target) == object)
        object->out = true;
}

Expression Checker::pass(Expression argument, const Type* type, bool in, bool out) {
    if (!out)
        return convert(std::move(argument), type);
    if (!argumentCost(argument, type, in, out))
        failKernel(argument.where, fmt::format("cannot pass '{}' as an output of type '{}'",
                                               toString(*argument.type), toString(*type)));
    if (type->kind != Type::Kind::Object || (type->isResource() && !in))
        requireWritable(argument, argument.where);
    return argument;
}

} // namespace gpulab::hlsl
