// Neighbouring bit fields of one size share a member of their struct, from its lowest bit, as with MSVC and
// DXC.
#include "compiler/hlsl/check/checker.h"
#include "compiler/hlsl/check/constants.h"
#include "compiler/hlsl/packing.h"

#include <fmt/format.h>

namespace gpulab::hlsl {
namespace {

int bitsIn(const Type& scalar) {
    return static_cast<int>(8 * gpulab::sizeOf(scalarOf(scalar.base)));
}

bool holdsBitFields(const Type& type) {
    return (type.kind == Type::Kind::Array && holdsBitFields(*type.element)) ||
           std::ranges::any_of(type.members, [](const Member& member) {
               return !member.bitFields.empty() || holdsBitFields(*member.type);
           });
}

/// For each of the type's numbers, the member with its bit fields, or null.
void listHolders(const Type& type, std::vector<const Member*>& holders) {
    if (!holdsBitFields(type))
        return holders.resize(holders.size() + numberCount(type));
    for (std::size_t i = 0; i < type.length; ++i)
        listHolders(*type.element, holders);
    for (const Member& member : type.members)
        if (member.bitFields.empty())
            listHolders(*member.type, holders);
        else
            holders.push_back(&member);
}

} // namespace

std::optional<std::int64_t> Checker::bitWidthOf(const Type& type, const ast::Declarator& declarator) {
    if (declarator.bitWidth)
        return constantInteger(*declarator.bitWidth, "a bit field's width");
    // `uint a : BITS` reads like a semantic, but is none if that name is a constant that could be a width.
    const Symbols found = context_.scope->find(declarator.semanticAsWritten);
    if (found.empty() || type.kind != Type::Kind::Scalar || isFloating(type.base))
        return std::nullopt;
    const Symbol& symbol = *found[0];
    std::int64_t width = symbol.kind == Symbol::Kind::Constant ? symbol.value : 0;
    if (symbol.kind == Symbol::Kind::Variable && symbol.variable->type->kind == Type::Kind::Scalar)
        if (const std::vector<Number>* numbers = constantValue(reference(*symbol.variable, {})))
            width = numbers->front().integer;
    return width >= 1 && width <= bitsIn(type) ? std::optional(width) : std::nullopt;
}

void Checker::addBitField(TypeDetails& details, const Type* type, const ast::Declarator& declarator,
                          std::int64_t width) {
    const Location& where = declarator.where;
    if (type->kind != Type::Kind::Scalar || isFloating(type->base))
        failKernel(where, fmt::format("a bit field is an integer, not '{}'", toString(*type)));
    const int size = bitsIn(*type);
    if (width < 1 || width > size)
        failKernel(where,
                   fmt::format("a bit field of {} has 1 to {} bits, not {}", toString(*type), size, width));
    std::vector<Member>& members = details.type->members;
    const bool follows =
        !members.empty() && !members.back().bitFields.empty() && bitsIn(*members.back().type) == size;
    BitField bits{
        type, follows ? members.back().bitFields.back().first + members.back().bitFields.back().width : size,
        static_cast<int>(width)};
    if (bits.first + bits.width > size) {
        members.push_back({declarator.name + "_bits",
                           types_.vector(size == 16   ? Base::Uint16
                                         : size == 32 ? Base::Uint
                                                      : Base::Uint64),
                           where});
        bits.first = 0;
        ++details.weight;
    }
    members.back().bitFields.push_back(bits);
    context_.scope->add(declarator.name, {.kind = Symbol::Kind::Field,
                                          .where = where,
                                          .type = details.type,
                                          .value = std::ssize(members) - 1,
                                          .bits = bits});
}

Expression Checker::field(Expression object, const Symbol& symbol, const Location& where) {
    Expression member = fieldOf(std::move(object), static_cast<std::size_t>(symbol.value), where);
    if (!symbol.bits)
        return member;
    Expression result =
        makeExpression(Expression::Kind::Bits, symbol.bits->type, where, {}, std::move(member));
    result.value = {{symbol.bits->first}, {symbol.bits->width}};
    return result;
}

Checker::Expressions Checker::packBitFields(const Type& type, Expressions values, const Location& where) {
    if (!holdsBitFields(type))
        return values;
    std::vector<const Member*> holders;
    listHolders(type, holders);
    Expressions packed;
    for (std::size_t next = 0, number = 0; next < values.size(); number += numberCount(*packed.back().type)) {
        const Member* holder =
            number < holders.size() && values[next].type->isNumeric() ? holders[number] : nullptr;
        Expression& value =
            packed.emplace_back(holder ? integerConstant(holder->type, 0, where) : std::move(values[next++]));
        for (const BitField& bits : holder ? holder->bitFields : std::vector<BitField>{}) {
            if (next == values.size() || values[next].type->kind != Type::Kind::Scalar)
                failKernel(where,
                           fmt::format("each bit field of '{}' needs a number of its own", toString(type)));
            const auto constant = [&](std::uint64_t bitsOf) {
                return integerConstant(holder->type, static_cast<std::int64_t>(bitsOf), where);
            };
            Expression own = cast(cast(std::move(values[next++]), bits.type, where), holder->type, where);
            own = binary("<<", binary("&", std::move(own), constant(~0ULL >> (64 - bits.width)), where),
                         constant(bits.first), where);
            value = binary("|", std::move(value), std::move(own), where);
        }
    }
    return packed;
}

} // namespace gpulab::hlsl
