// The Decoder's part for numbers of 8 and 16 bits.
#include "sim/decode/decoder.h"

namespace gpulab::sim {
namespace {

std::uint32_t bitsIn(Scalar scalar) {
    return static_cast<std::uint32_t>(8 * sizeOf(scalar));
}

/// What a register holds for the low bits of `word`.
Number fromStored(Number word, Scalar stored) {
    const std::uint32_t spare = 32 - std::min(bitsIn(stored), 32U);
    word = word.as(Scalar::U32).withSign(isSigned(stored) && stored != Scalar::F16);
    if (spare > 0)
        word = (word << word.like(spare)) >> word.like(spare);
    return stored == Scalar::F16 ? apply(Math::FromHalf, word.as(Scalar::F32)) : word;
}

/// Any higher bits are left as they are.
Number toStored(Number value, Scalar stored) {
    return (stored == Scalar::F16 ? apply(Math::ToHalf, value.as(Scalar::F32)) : value).as(Scalar::U32);
}

} // namespace

void Decoder::narrowResult(const Statement& statement) {
    if (!module_.isNarrow(statement.type) || module_.definition(statement.type).op == spv::OpTypeStruct)
        return;
    const Scalar stored = module_.storedScalarOf(statement.type);
    Numbers result = numbers(statement.result);
    for (Number& each : result)
        each = fromStored(toStored(each, stored), stored);
    define(statement, result);
}

Regs Decoder::regroupNarrow(const Statement& bitcast) {
    const Scalar from = module_.storedScalarOf(module_.typeOf(bitcast[0])),
                 to = module_.storedScalarOf(bitcast.type);
    const std::uint32_t fromBits = std::min(bitsIn(from), 32U), toBits = std::min(bitsIn(to), 32U);
    Numbers packed;
    for (std::uint32_t at = 0; const Reg reg : words(bitcast[0])) {
        const Number bits = (toStored({&emitter_, reg}, from) & integer(~0U >> (32 - fromBits)))
                            << integer(at % 32);
        if (at % 32 == 0)
            packed.push_back(bits);
        else
            packed.back() = packed.back() | bits;
        at += fromBits;
    }
    Regs result;
    for (std::uint32_t at = 0; result.size() < module_.wordsOf(bitcast.type); at += toBits)
        result.push_back(fromStored(packed.at(at / 32) >> integer(at % 32), to).reg);
    return result;
}

Regs Decoder::accessNarrow(const Pointer& pointer, const Regs* stored) {
    Regs loaded;
    std::size_t word = 0;
    for (const Field& field : scalarsOf(*pointer.layout)) {
        const auto bytes = static_cast<std::uint32_t>(sizeOf(field.scalar)), count = (bytes + 3) / 4;
        Address& address = program_.addresses.emplace_back(pointer.address);
        address.object = objectOf(pointer, stored ? AccessKind::Store : AccessKind::Load);
        address.offset += static_cast<std::uint32_t>(field.offset);
        address.extent = bytes;
        address.runs = {{0, 0, count}};
        address.wordBytes = std::min(bytes, 4U);
        kernel_.objects[address.object].narrowest =
            std::min(kernel_.objects[address.object].narrowest, address.wordBytes);
        const auto detail = static_cast<std::uint32_t>(program_.addresses.size() - 1);
        if (stored) {
            for (std::uint32_t i = 0; i < count; ++i)
                address.stored.push_back(toStored({&emitter_, stored->at(word++)}, field.scalar).reg);
            emitter_.emit({.op = Op::Store, .detail = detail});
            continue;
        }
        const Reg to = emitter_.allocate(count);
        emitter_.emit({.op = Op::Load, .to = to, .detail = detail});
        for (const Reg reg : rangeOf(to, count))
            loaded.push_back(fromStored({&emitter_, reg}, field.scalar).reg);
    }
    return loaded;
}

} // namespace gpulab::sim
