#include "sim/lower/accesses.h"

#include <fmt/format.h>

#include <bit>
#include <numeric>

namespace gpulab::sim {
namespace {

constexpr std::uint32_t widestAccess = 16;
/// Longer copies become loops.
constexpr std::uint32_t mostUnrolledBytes = 4096;

std::uint32_t alignmentAt(std::uint64_t offset, std::uint32_t ofStart) {
    return 1U << std::countr_zero(offset | ofStart | widestAccess);
}

const Pointee& pointeeOf(const Words& pointer) {
    static const Pointee unknown{.anywhere = true, .stride = 1};
    return pointer.at(0).pointee ? *pointer[0].pointee : unknown;
}

/// How many of the cells one access takes: as many as lie back to back within the alignment.
std::size_t lengthOfAccess(std::span<const Piece> cells, std::uint32_t alignment) {
    std::size_t count = 1;
    while (count < cells.size() && cells[0].bytes == 4 && cells[count] == Piece{cells[count - 1].end()} &&
           4 * count < alignment)
        ++count;
    return count;
}

} // namespace

Words advanced(Words pointer, std::int64_t bytes, std::optional<Pointee::Term> term) {
    Pointee pointee = pointeeOf(pointer);
    pointee.pendingBytes += bytes;
    if (term)
        pointee.terms.push_back(*term);
    pointer[0].pointee = std::make_shared<const Pointee>(std::move(pointee));
    return pointer;
}

bool Accesses::allows(const Region& region, AccessKind kind) const {
    if (region.ownType || !region.object)
        return region.ownType && kind != AccessKind::Atomic;
    const Space space = kernel_.objects[*region.object].space;
    return (space == Space::Buffer && region.stray.empty()) || space == Space::Shared ||
           (kind == AccessKind::Load && (space == Space::Uniform || space == Space::UniformBlock));
}

void Accesses::forEachRegion(const Words& pointer, AccessKind kind,
                             const std::function<void(Region&, bool)>& access) {
    const Pointee& pointee = pointeeOf(pointer);
    const char* does = kind == AccessKind::Load ? "reads" : "writes";
    std::vector<Region*> targets = regions_.targetsOf(pointee);
    if (targets.size() == 1 && !targets[0]->stray.empty())
        return emitter_.trap(
            emitter_.integer(1), ThreadFault::Kind::BadPointer,
            fmt::format("{} through {}, which points to {}", does, targets[0]->name, targets[0]->stray));
    const bool isSure = !pointee.anywhere && !pointee.mayBeNull &&
                        std::ranges::all_of(targets, [&](const Region* each) { return allows(*each, kind); });
    std::erase_if(targets, [&](const Region* each) { return !allows(*each, kind); });
    if (targets.size() == 1 && isSure)
        return access(*targets[0], true);
    const Number low = emitter_.number(pointer[0]), high = emitter_.number(pointer[1]);
    const Number tag = high + less(emitter_.integer(largestOffset), low).as(Scalar::U32);
    Number found = emitter_.constant(Scalar::Bool, 0);
    for (Region* region : targets) {
        const Number matches = equal(tag, emitter_.integer(region->tag));
        emitter_.onlyIf(matches, [&] { access(*region, false); });
        found = found | matches;
    }
    const Number isNull = equal(high, emitter_.integer(0));
    emitter_.trap(isNull, ThreadFault::Kind::BadPointer,
                  fmt::format("{} through a pointer that is null or was never set", does));
    emitter_.trap(equal(found | isNull, emitter_.integer(0)), ThreadFault::Kind::BadPointer,
                  fmt::format("{} through a pointer to no memory that it may {}: the host's, freed{} memory",
                              does, kind == AccessKind::Load ? "read" : "write",
                              kind == AccessKind::Load ? " or another thread's" : " or constant"));
}

Accesses::Place Accesses::placeOf(const Target& target, const Region& region) {
    const Pointee& pointee = pointeeOf(target.pointer);
    Place place{.offset = pointee.pendingBytes + (pointee.stride != 0 || pointee.offset < largestOffset
                                                      ? std::int64_t{pointee.offset}
                                                      : static_cast<std::int32_t>(pointee.offset))};
    std::uint64_t all = pointee.stride;
    for (const Pointee::Term& term : pointee.terms)
        all = std::gcd(all, term.scale);
    if (all == 0)
        return place;
    const auto sumIn = [&](std::uint64_t unit) {
        std::optional<Number> sum;
        for (const auto& [low, high, scale] : pointee.terms) {
            const Number index = emitter_.number({low});
            const Number part =
                scale == unit ? index : index * emitter_.integer(static_cast<std::uint32_t>(scale / unit));
            sum = sum ? *sum + part : part;
        }
        return sum;
    };
    const std::uint32_t alignment = alignmentAt(0, target.alignment);
    const bool isAligned = all % alignment == 0 && place.offset % alignment == 0;
    if (pointee.stride == 0 && isAligned)
        return {*sumIn(all), all, place.offset};
    // In bytes, so that an offset below 0 on the way wraps back.
    Number bytes = emitter_.integer(
        static_cast<std::uint32_t>(pointee.stride == 0 ? place.offset : pointee.pendingBytes));
    const auto add = [&](Number more) { bytes = emitter_.known({bytes.reg}) == 0U ? more : bytes + more; };
    if (pointee.stride != 0)
        add(emitter_.number(target.pointer[0]));
    if (const std::optional<Number> sum = sumIn(1))
        add(*sum);
    if (!isAligned && alignment > 1 && !region.ownType)
        emitter_.trap(bytes & emitter_.integer(alignment - 1), ThreadFault::Kind::Misaligned,
                      fmt::format("uses an address in {} that is no multiple of {}, as its type demands",
                                  region.name, alignment));
    return {alignment > 1 ? bytes >> emitter_.integer(std::countr_zero(alignment)) : bytes, alignment, 0,
            false};
}

std::uint32_t Accesses::addressOf(Region& region, Place place, Piece span, const Target& target,
                                  AccessKind kind, const Words& stored) {
    MemoryObject& object = kernel_.objects[regions_.objectOf(region)];
    object.read |= kind != AccessKind::Store;
    object.written |= kind != AccessKind::Load;
    const std::uint32_t wordBytes = region.ownType ? 4 : std::min(span.bytes, 4U);
    object.narrowest = std::min(object.narrowest, wordBytes);
    // A thread's own variable has a word for each of its cells.
    const std::uint32_t scale = region.ownType ? 4 / region.wordBytes : 1;
    Address address{.object = *region.object,
                    .base = region.base,
                    .extent = span.bytes * scale,
                    .runs = {{0, 0, (span.bytes * scale + 3) / 4}},
                    .coherent = target.isVolatile || object.space == Space::Shared,
                    .wordBytes = wordBytes};
    for (const Word& word : stored)
        address.stored.push_back(word.reg);
    const std::int64_t offset = place.offset + span.offset;
    if (place.stride == 0 && offset >= 0 && static_cast<std::size_t>(offset) + span.bytes <= region.size) {
        address.offset = static_cast<std::uint32_t>(offset) * scale;
    } else {
        const auto stride =
            static_cast<std::int64_t>(place.stride != 0 ? place.stride : std::bit_ceil(span.bytes));
        const std::int64_t rest = (offset % stride + stride) % stride;
        const Number steps = emitter_.integer(static_cast<std::uint32_t>((offset - rest) / stride));
        const Number index = place.stride == 0 ? steps : offset == rest ? place.index : place.index + steps;
        const auto room = static_cast<std::int64_t>(region.size) - rest - span.bytes;
        if (room < 0 && region.ownType)
            throw NotSupported(fmt::format("an access to {} bytes of {}, which has {}", span.bytes,
                                           region.name, region.size));
        address.offset = static_cast<std::uint32_t>(rest) * scale;
        address.indices = {
            {index.reg, place.isSigned, static_cast<std::uint32_t>(stride) * scale,
             static_cast<std::uint32_t>(room < 0 || object.space == Space::Buffer ? 0 : room / stride + 1), 0,
             region.name, region.elementBytes * scale}};
    }
    address.suffix = address.indices.empty() ? region.name : "";
    program_.addresses.push_back(std::move(address));
    return static_cast<std::uint32_t>(program_.addresses.size() - 1);
}

Pieces Accesses::cellsOf(const Region& region, const Place& place, const Pieces& pieces,
                         std::uint32_t alignment) {
    Pieces cells;
    for (std::size_t i = 0; i < pieces.size(); ++i) {
        const Piece piece = pieces[i];
        std::uint32_t bytes = std::min(piece.bytes, alignmentAt(piece.offset, alignment));
        if (region.ownType) {
            bytes = std::min({piece.bytes, region.wordBytes,
                              alignmentAt((place.offset + piece.offset) | place.stride, 0)});
            if (bytes < region.wordBytes)
                facts_.noteNarrower(region.id, bytes);
        } else if (const std::size_t count = 4 / piece.bytes;
                   count > 1 && alignmentAt(piece.offset, alignment) >= 4 && i + count <= pieces.size() &&
                   pieces[i + count - 1] == Piece{piece.offset + 4 - piece.bytes, piece.bytes}) {
            cells.push_back({piece.offset});
            i += count - 1;
            continue;
        }
        for (std::uint32_t at = piece.offset; at < piece.end(); at += bytes)
            cells.push_back({at, bytes});
    }
    return cells;
}

Words Accesses::transfer(Region& region, const Place& place, const Target& target, const Pieces& cells,
                         const Words* stored) {
    Words loaded;
    for (std::size_t first = 0, count = 0; first < cells.size(); first += count) {
        count = region.ownType ? 1
                               : lengthOfAccess(std::span(cells).subspan(first),
                                                alignmentAt(cells[first].offset, target.alignment));
        const Piece span{cells[first].offset, cells[first + count - 1].end() - cells[first].offset};
        const Words words =
            stored ? Words(&(*stored)[first], &(*stored)[first] + count) : emitter_.fresh(count);
        loaded.insert(loaded.end(), words.begin(), words.end());
        const std::int64_t at = place.offset + span.offset;
        if (region.ownType && span.bytes < region.wordBytes)
            continue; // The next attempt has narrower cells.
        if (region.ownType && place.stride == 0 && at >= 0 &&
            static_cast<std::size_t>(at) + span.bytes <= region.size) {
            const Reg own = region.base + static_cast<Reg>(at / region.wordBytes);
            stored ? emitter_.copy(own, {words[0].reg}) : emitter_.copy(words[0].reg, {own}, region.read);
        } else if (stored) {
            emitter_.emit({.op = Op::Store,
                           .detail = addressOf(region, place, span, target, AccessKind::Store, words)});
        } else {
            emitter_.emit({.op = Op::Load,
                           .to = words[0].reg,
                           .detail = addressOf(region, place, span, target, AccessKind::Load),
                           .read = region.read});
        }
    }
    return loaded;
}

Words Accesses::load(const Target& from, const Pieces& pieces) {
    Words result = emitter_.fresh(pieces.size());
    if (const Region* only = regions_.onlyTargetOf(from.pointer);
        !only || pointeeOf(from.pointer).mayBeNull || !allows(*only, AccessKind::Load))
        emitter_.emit({.op = Op::Clear,
                       .to = emitter_.top() - static_cast<Reg>(pieces.size()),
                       .detail = static_cast<std::uint32_t>(pieces.size())});
    std::vector<std::optional<Pointee>> pointees(pieces.size());
    bool isFromOutside = false;
    forEachRegion(from.pointer, AccessKind::Load, [&](Region& region, bool isOnly) {
        const Place place = placeOf(from, region);
        const Pieces cells = cellsOf(region, place, pieces, from.alignment);
        const Words words = emitter_.regrouped(transfer(region, place, from, cells, nullptr), cells, pieces);
        isOnly ? void(result = words) : emitter_.copyWords(result, words);
        isFromOutside |= !region.ownType;
        for (std::size_t i = 0; i < pieces.size() && region.ownType; ++i)
            if (const auto known = facts_.noteLoad(
                    region.id, place.stride == 0 ? place.offset + pieces[i].offset : PointerFacts::anyOffset))
                (pointees[i] ? *pointees[i] : pointees[i].emplace()).join(*known);
    });
    for (std::size_t i = 0; i < pieces.size(); ++i)
        if (pointees[i] && pieces[i].bytes == 4) {
            if (isFromOutside)
                pointees[i]->join({.anywhere = true, .stride = 1});
            result[i].pointee = std::make_shared<const Pointee>(*pointees[i]);
        }
    return result;
}

void Accesses::store(const Target& to, const Pieces& pieces, const Words& given) {
    const Words words = emitter_.settled(given);
    forEachRegion(to.pointer, AccessKind::Store, [&](Region& region, bool) {
        const Place place = placeOf(to, region);
        const Pieces cells = cellsOf(region, place, pieces, to.alignment);
        const Words stored = emitter_.regrouped(words, pieces, cells);
        transfer(region, place, to, cells, &stored);
        region.isWritten = true;
        for (std::size_t i = 0; i < pieces.size() && region.ownType; ++i)
            // A pointer's high word says nothing of what its neighbours in an array are.
            if (i == 0 || !words[i - 1].pointee || words[i].pointee)
                facts_.noteStore(
                    region.id, place.stride == 0 ? place.offset + pieces[i].offset : PointerFacts::anyOffset,
                    words[i], emitter_.known(words[i]) == 0U);
    });
}

Number Accesses::atomic(const Words& pointer, Scalar type, Instruction instruction) {
    const auto bytes = static_cast<std::uint32_t>(sizeOf(type));
    const Target target{pointer, bytes};
    Number result{&emitter_, emitter_.allocate(bytes / 4), type};
    emitter_.emit({.op = Op::Clear, .to = result.reg, .detail = bytes / 4});
    forEachRegion(pointer, AccessKind::Atomic, [&](Region& region, bool isOnly) {
        instruction.detail =
            addressOf(region, placeOf(target, region), {0, bytes}, target, AccessKind::Atomic);
        const Number old = emitter_.emitFor(type, instruction);
        isOnly ? void(result = old) : emitter_.copy(result.reg, rangeOf(old.reg, bytes / 4));
    });
    return result;
}

// A thread's own variable goes number by number, which keeps its pointers and its unset parts apart.
Pieces Accesses::piecesToCopy(std::initializer_list<const Target*> sides, std::uint32_t bytes) {
    Pieces pieces;
    for (std::uint32_t at = 0; at < bytes; at = pieces.back().end()) {
        std::uint32_t size = std::min({4U, alignmentAt(at, 0), std::bit_floor(bytes - at)});
        for (const Target* side : sides)
            if (const Region* region = regions_.onlyTargetOf(side->pointer); region && region->ownType) {
                const Pointee& pointee = pointeeOf(side->pointer);
                const std::uint64_t start = pointee.offset + pointee.pendingBytes + at;
                size = std::min(size, pointee.stride == 0 && pointee.terms.empty()
                                          ? narrowestIn(*region->ownType, start, start + size)
                                          : region->wordBytes);
            }
        pieces.push_back({at, size});
    }
    return pieces;
}

void Accesses::copy(const Target& to, const Target& from, const Word& bytes) {
    if (const auto count = emitter_.known(bytes); count && *count <= mostUnrolledBytes) {
        const Pieces pieces = piecesToCopy({&to, &from}, *count);
        return store(to, pieces, load(from, pieces));
    }
    emitter_.repeat(emitter_.number(bytes), [&](Number at) {
        const Pointee::Term term{at.reg, emitter_.integer(0).reg};
        store({advanced(to.pointer, 0, term)}, {{0, 1}}, load({advanced(from.pointer, 0, term)}, {{0, 1}}));
    });
}

void Accesses::fill(const Target& to, const Word& byte, const Word& bytes) {
    if (const auto count = emitter_.known(bytes), value = emitter_.known(byte);
        count && value && *count <= mostUnrolledBytes) {
        const Pieces pieces = piecesToCopy({&to}, *count);
        Words words;
        for (const Piece& piece : pieces)
            words.push_back({emitter_.integer(*value * (0x01010101U >> (32 - 8 * piece.bytes))).reg});
        return store(to, pieces, words);
    }
    emitter_.repeat(emitter_.number(bytes), [&](Number at) {
        store({advanced(to.pointer, 0, Pointee::Term{at.reg, emitter_.integer(0).reg})}, {{0, 1}}, {byte});
    });
}

} // namespace gpulab::sim
