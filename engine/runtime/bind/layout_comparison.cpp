#include "runtime/bind/layout_comparison.h"

#include "base/text.h"

#include <map>
#include <numeric>

namespace gpulab {
namespace {

struct PlacedNumber {
    Scalar scalar;
    bool isFloat;
};
using NumberMap = std::map<std::size_t, PlacedNumber>; ///< By offset.

void placeNumbers(const Layout& layout, std::size_t offset, std::size_t end, NumberMap& numbers) {
    if (offset >= end)
        return;
    if (layout.kind == Layout::Kind::Scalar)
        numbers[offset] = {layout.scalar, layout.scalar == Scalar::F32 || layout.scalar == Scalar::F64 ||
                                              (layout.typeName == "half")};
    for (std::size_t i = 0; i < std::max<std::size_t>(layout.length, 1) && offset + i * layout.stride < end;
         ++i)
        for (const Layout& child : layout.children)
            placeNumbers(
                child, offset + i * layout.stride + (layout.kind == Layout::Kind::Struct ? child.offset : 0),
                end, numbers);
}

NumberMap numbersUpTo(const Shape& shape, std::size_t end) {
    NumberMap numbers;
    if (shape.header)
        placeNumbers(*shape.header, 0, end, numbers);
    for (std::size_t at = shape.headerBytes(); at < end && (shape.count == 0 || at < shape.bytes());
         at += shape.element.size)
        placeNumbers(shape.element, at, end, numbers);
    return numbers;
}

const NumberMap::value_type* numberOver(const NumberMap& numbers, std::size_t offset) {
    const auto after = numbers.upper_bound(offset);
    if (after == numbers.begin())
        return nullptr;
    const auto& number = *std::prev(after);
    return offset < number.first + sizeOf(number.second.scalar) ? &number : nullptr;
}

LayoutMismatch compareNumbers(const PlacedNumber& ours, const PlacedNumber& theirs) {
    // Kernels take a picture's bytes as integers of any width.
    if (isUnorm(theirs.scalar))
        return ours.isFloat ? LayoutMismatch::FloatWidth : LayoutMismatch::None;
    if (sizeOf(ours.scalar) != sizeOf(theirs.scalar))
        return ours.isFloat && (theirs.isFloat || sizeOf(theirs.scalar) < 4) ? LayoutMismatch::FloatWidth
                                                                             : LayoutMismatch::Bits;
    if (ours.isFloat != theirs.isFloat)
        return LayoutMismatch::Bits;
    const bool isSwitch = ours.scalar == Scalar::Bool || theirs.scalar == Scalar::Bool;
    return isSigned(ours.scalar) != isSigned(theirs.scalar) && !isSwitch ? LayoutMismatch::Sign
                                                                         : LayoutMismatch::None;
}

bool movesMember(const Layout& ours, const Layout& theirs) {
    if (ours.kind == Layout::Kind::Array && theirs.kind == Layout::Kind::Array) {
        const bool lists = ours.typeName.ends_with(']') && theirs.typeName.ends_with(']') &&
                           ours.children[0].typeName == theirs.children[0].typeName;
        // A matrix of the other order has another stride too.
        return ((lists || ours.typeName == theirs.typeName) && ours.length > 1 && theirs.length > 1 &&
                ours.stride != theirs.stride) ||
               movesMember(ours.children[0], theirs.children[0]);
    }
    return ours.kind == Layout::Kind::Struct && theirs.kind == Layout::Kind::Struct &&
           std::ranges::any_of(ours.children, [&](const Layout& member) {
               const Layout* other = findNamed(theirs.children, member.name);
               const auto straddles = [&](const Layout& each) {
                   const auto [first, second] =
                       std::minmax({&member, &each}, [](auto* a, auto* b) { return a->offset < b->offset; });
                   const std::size_t end = first->offset + packedSize(*first);
                   return member.isVector() && each.isVector() && first->offset < second->offset &&
                          second->offset < end && end < second->offset + packedSize(*second);
               };
               return other ? other->offset != member.offset || movesMember(member, *other)
                            : std::ranges::any_of(theirs.children, straddles);
           });
}

std::string describeType(const Layout& layout) {
    constexpr std::size_t shown = 12;
    if (layout.kind != Layout::Kind::Struct)
        return layout.typeName;
    Names members;
    for (const Layout& member : layout.children)
        if (members.size() <= shown)
            members.push_back(members.size() < shown
                                  ? fmt::format("{} {} at {}", member.typeName, member.name, member.offset)
                                  : "...");
    return fmt::format("{}{}{{ {} }}", layout.typeName, layout.typeName.empty() ? "" : " ",
                       join(members, ", "));
}

} // namespace

LayoutMismatch compareLayouts(const Shape& declared, const Shape& held) {
    const Layout& ours = declared.element;
    const Layout& theirs = held.element;
    if ((ours == theirs && declared.header == held.header) || ours.size == 0 || theirs.size == 0)
        return LayoutMismatch::None;
    // It is how 64-bit integers are kept where a driver or a file lacks them.
    if (ours.typeName == "uint64_t" && theirs.typeName == "uvec2")
        return LayoutMismatch::None;
    const bool structs = ours.kind == Layout::Kind::Struct && theirs.kind == Layout::Kind::Struct;
    const bool otherStride = ours.size != theirs.size && declared.count != 1 && held.count != 1;
    if (otherStride && (structs || packedSize(ours) == packedSize(theirs)))
        return LayoutMismatch::Stride;
    if (movesMember(ours, theirs) ||
        (declared.header && held.header && movesMember(*declared.header, *held.header)) ||
        (structs && declared.count != 1 && held.count != 1 && declared.headerBytes() != held.headerBytes()))
        return LayoutMismatch::Offsets;

    // After that many bytes, the two patterns repeat.
    constexpr std::size_t mostCompared = 1 << 16;
    const std::size_t end =
        std::min({held.bytes(), mostCompared,
                  std::max(declared.headerBytes(), held.headerBytes()) + std::lcm(ours.size, theirs.size)});
    const NumberMap read = numbersUpTo(declared, end);
    const NumberMap stored = numbersUpTo(held, end);
    LayoutMismatch worst = LayoutMismatch::None;
    const LayoutMismatch atGap = otherStride ? LayoutMismatch::Padding : LayoutMismatch::None;
    for (const auto& [offset, number] : read) {
        const auto* other = numberOver(stored, offset);
        worst = std::max(worst, other ? compareNumbers(number, other->second) : atGap);
    }
    for (const auto& [offset, number] : stored)
        if (declared.count == 0 && !numberOver(read, offset))
            worst = std::max(worst, atGap);
    if (ours.kind == Layout::Kind::Struct && declared.count == 0 &&
        (held.bytes() - declared.headerBytes()) % ours.size != 0)
        worst = std::max(worst, LayoutMismatch::PartElement);
    return worst;
}

std::string describeLayout(const Shape& shape) {
    const std::string header =
        shape.header ? fmt::format("{} and from byte {} ", describeType(*shape.header), shape.headerBytes())
                     : "";
    return fmt::format("{}{}, {} byte{} each", header, describeType(shape.element), shape.element.size,
                       shape.element.size == 1 ? "" : "s");
}

} // namespace gpulab
