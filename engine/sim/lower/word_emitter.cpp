#include "sim/lower/word_emitter.h"

#include <fmt/format.h>

namespace gpulab::sim {
namespace {

using TypeKind = ir::Type::Kind;
constexpr std::uint64_t largestValue = 1 << 20;

void addPieces(const ir::Type& type, std::uint32_t offset, Pieces& pieces) {
    if (type.kind == TypeKind::Float && type.bits == 16)
        throw NotSupported("arithmetic on this kind of 16-bit float");
    if (type.kind == TypeKind::Integer && !contains(std::array{1U, 8U, 16U, 32U, 64U}, type.bits))
        throw NotSupported(fmt::format("integers of {} bits", type.bits));
    for (std::size_t i = 0; i < type.parts(); ++i)
        addPieces(type.part(i), offset + static_cast<std::uint32_t>(type.offsetOf(i)), pieces);
    for (std::uint32_t at = 0; at < type.size && type.bits > 0; at += 4)
        pieces.push_back({offset + at, std::min<std::uint32_t>(type.size, 4)});
}

} // namespace

Pieces piecesOf(const ir::Type& type) {
    if (type.size > largestValue)
        throw NotSupported("a value of more than " + formatBytes(largestValue));
    Pieces pieces;
    addPieces(type, 0, pieces);
    return pieces;
}

std::optional<std::uint32_t> WordEmitter::known(const Word& word) const {
    return isConstant(word.reg) ? std::optional(valueOf(word.reg)) : std::nullopt;
}

Number WordEmitter::wide(const Word& low, const Word& high, Scalar type) {
    if (known(low) && known(high))
        return constant(type, valueOf(low.reg) | std::uint64_t{valueOf(high.reg)} << 32);
    if (high.reg == low.reg + 1)
        return {this, low.reg, type};
    const Reg first = allocate(2);
    copy(first, {low.reg, high.reg});
    return {this, first, type};
}

Words WordEmitter::fresh(std::size_t count) {
    Words made;
    for (const Reg reg : rangeOf(allocate(count), count))
        made.push_back({reg});
    return made;
}

void WordEmitter::copyWords(const Words& to, const Words& from) {
    for (std::size_t i = 0; i < to.size(); ++i)
        copy(to[i].reg, {from.at(i).reg});
}

Numbers WordEmitter::numbers(const Words& words, const ir::Type& type, bool isSigned) {
    const ir::Type& scalar = type.scalar();
    const bool isFloat = scalar.kind == TypeKind::Float;
    const Words plain = settled(words);
    Numbers all;
    for (std::size_t i = 0; i < plain.size(); ++i) {
        if (scalar.bits == 64) {
            all.push_back(wide(plain[i], plain.at(i + 1),
                               isFloat    ? Scalar::F64
                               : isSigned ? Scalar::I64
                                          : Scalar::U64));
            ++i;
            continue;
        }
        const Number own = number(plain[i]).as(isFloat ? Scalar::F32 : isSigned ? Scalar::I32 : Scalar::U32);
        all.push_back(isSigned && scalar.bits < 32
                          ? (own << integer(32 - scalar.bits)) >> integer(32 - scalar.bits)
                          : own);
    }
    return all;
}

Words WordEmitter::words(const Numbers& numbers, const ir::Type& type) {
    const std::uint32_t bits = type.scalar().bits;
    Words all;
    for (const Number& each : numbers) {
        const Number own =
            bits == 64 && !each.wide() ? each.to(isSigned(each.type) ? Scalar::I64 : Scalar::U64) : each;
        all.push_back({bits < 32 && own.type != Scalar::Bool
                           ? (own.as(Scalar::U32) & integer((1U << bits) - 1)).reg
                           : own.reg});
        if (bits == 64)
            all.push_back({own.reg + 1});
    }
    return all;
}

Words WordEmitter::regrouped(const Words& words, const Pieces& from, const Pieces& to) {
    Words result;
    std::size_t first = 0;
    for (const Piece& piece : to) {
        while (first < from.size() && from[first].end() <= piece.offset)
            ++first;
        if (first < from.size() && from[first] == piece) {
            result.push_back(words.at(first));
            continue;
        }
        std::optional<Number> sum;
        for (std::size_t i = first; i < from.size() && from[i].offset < piece.end(); ++i) {
            Number part = number(words.at(i));
            if (from[i].offset != piece.offset)
                part = from[i].offset < piece.offset ? part >> integer(8 * (piece.offset - from[i].offset))
                                                     : part << integer(8 * (from[i].offset - piece.offset));
            if (from[i].end() > piece.end() && piece.bytes < 4)
                part = part & integer((1U << 8 * piece.bytes) - 1);
            sum = sum ? *sum | part : part;
        }
        result.push_back({sum.value_or(integer(0)).reg});
    }
    return result;
}

Words WordEmitter::settled(Words words) {
    for (std::size_t i = 0; i + 1 < words.size(); ++i) {
        if (!words[i].pointee || (words[i].pointee->terms.empty() && words[i].pointee->pendingBytes == 0))
            continue;
        Pointee pointee = *words[i].pointee;
        const auto bytes = static_cast<std::uint64_t>(std::exchange(pointee.pendingBytes, 0));
        Number sum = wide(words[i], words[i + 1]);
        if (known(words[i]) && known(words[i + 1]))
            sum =
                constant(Scalar::U64, (valueOf(sum.reg) | std::uint64_t{valueOf(sum.reg + 1)} << 32) + bytes);
        else if (bytes != 0)
            sum = sum + constant(Scalar::U64, bytes);
        pointee.offset += static_cast<std::uint32_t>(bytes);
        pointee.loosen(0);
        for (const Pointee::Term& term : std::exchange(pointee.terms, {})) {
            sum = sum + wide({term.low}, {term.high}) * constant(Scalar::U64, term.scale);
            pointee.loosen(term.scale);
        }
        words[i] = {sum.reg, std::make_shared<const Pointee>(pointee)};
        words[i + 1] = {sum.reg + 1};
    }
    return words;
}

void WordEmitter::repeat(Number count, const std::function<void(Number)>& body) {
    const Number counter = number(fresh(1)[0]);
    copy(counter.reg, {integer(0).reg});
    const Pc start = here();
    const Reg goesOn = less(counter, count).reg;
    const Pc branch = emit({.op = Op::Branch, .a = goesOn, .detail = here() + 1});
    body(counter);
    copy(counter.reg, {(counter + integer(1)).reg});
    emit({.op = Op::Jump, .detail = start});
    program_.code[branch].otherwise = here();
}

void WordEmitter::trap(Number condition, ThreadFault::Kind kind, std::string message) {
    emit({.op = Op::Trap, .a = condition.reg, .detail = static_cast<std::uint32_t>(program_.traps.size())});
    program_.traps.push_back({kind, std::move(message)});
}

} // namespace gpulab::sim
