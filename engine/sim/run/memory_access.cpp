#include "sim/run/machine.h"

namespace gpulab::sim {
namespace {

std::int64_t indexValue(const Index& index, std::uint32_t bits) {
    return index.isSigned ? std::int64_t{static_cast<std::int32_t>(bits)} : std::int64_t{bits};
}

} // namespace

std::uint32_t Machine::lengthOf(const Address& address, const Index& index) const {
    if (index.length > 0)
        return index.length;
    const std::size_t bytes = memory_[address.object].size();
    return bytes < index.start ? 0 : static_cast<std::uint32_t>((bytes - index.start) / index.stride);
}

Lanes Machine::locate(const Address& address, AccessKind kind, SiteId site) {
    requireBound(address.object, site);
    std::uint32_t* const offsets = offsets_.data();
    forEachLane(active(), [offsets, start = address.offset](std::size_t lane) { offsets[lane] = start; });
    std::uint32_t anyOutside = 0;
    std::uint64_t furthest = std::uint64_t{address.offset} + address.extent;
    for (const Index& index : address.indices) {
        const std::uint32_t length = lengthOf(address, index), stride = index.stride;
        forEachLane(active(),
                    [&anyOutside, offsets, length, stride, values = row(index.reg)](std::size_t lane) {
                        anyOutside |= values[lane] >= length;
                        offsets[lane] += values[lane] * stride;
                    });
        furthest += std::uint64_t{length - 1} * stride;
    }
    const bool tooShort =
        kernel_.objects[address.object].space != Space::Local && furthest > memory_[address.object].size();
    return anyOutside || tooShort ? dropOutOfBounds(address, kind, site) : active();
}

Lanes Machine::dropOutOfBounds(const Address& address, AccessKind kind, SiteId site) {
    good_.assign(active().begin(), active().end());
    OutOfBounds event{.kind = kind, .object = address.object, .site = site};
    const auto drop = [&](const auto& outside) {
        event.lanes = filter(good_, bad_, outside);
        if (event.lanes.empty())
            return;
        observer_.outOfBounds(event);
        std::erase_if(good_, outside);
    };
    for (std::size_t i = 0; i < address.indices.size(); ++i) {
        const Index& index = address.indices[i];
        const std::uint32_t* values = row(index.reg);
        event.length = {lengthOf(address, index)};
        event.index = [&](Lane lane) { return std::array<std::int64_t, 3>{indexValue(index, values[lane])}; };
        event.element = [&](Lane lane) { return elementName(address, i + 1, lane); };
        drop([&](Lane lane) { return values[lane] >= event.length[0]; });
    }
    if (kernel_.objects[address.object].space != Space::Local) {
        const auto bytes = static_cast<std::int64_t>(memory_[address.object].size());
        const auto endOf = [&](Lane lane) { return std::int64_t{offsets_[lane]} + address.extent; };
        event.dimensions = 0;
        event.length = {static_cast<std::uint32_t>(bytes)};
        event.index = [&](Lane lane) { return std::array<std::int64_t, 3>{endOf(lane)}; };
        event.element = [&](Lane lane) {
            return elementName(address, address.indices.size(), lane) + address.suffix;
        };
        drop([&](Lane lane) { return endOf(lane) > bytes; });
    }
    return good_;
}

std::string Machine::elementName(const Address& address, std::size_t indices, Lane lane) const {
    std::string name;
    for (const Index& index : std::span(address.indices).first(indices))
        name += fmt::format("{}[{}]", index.prefix, indexValue(index, row(index.reg)[lane]));
    return name;
}

std::pair<std::uint32_t*, std::uint32_t*> Machine::scratch(std::size_t words) {
    scratch_.resize(std::max(scratch_.size(), 2 * words * stride_));
    return {scratch_.data(), scratch_.data() + words * stride_};
}

const std::uint32_t* Machine::offsetsPlus(std::uint32_t bytes, Lanes lanes) {
    if (bytes == 0)
        return offsets_.data();
    forEachLane(lanes, [&](std::size_t lane) { shiftedOffsets_[lane] = offsets_[lane] + bytes; });
    return shiftedOffsets_.data();
}

void Machine::load(const Instruction& instruction) {
    const Address& address = program_.addresses[instruction.detail];
    const Space space = kernel_.objects[address.object].space;
    const Lanes lanes = locate(address, AccessKind::Load, instruction.site);
    if (lanes.size() < active().size())
        clear(instruction.to, address.runs.back().firstWord + address.runs.back().words);
    if (lanes.empty())
        return;
    const std::size_t stride = stride_;
    for (const Run& run : address.runs) {
        const std::uint32_t* offsets = offsetsPlus(run.offset, lanes);
        std::uint32_t* const first = row(instruction.to) + run.firstWord * stride;
        for (std::size_t word = 0; word < run.words; ++word) {
            std::uint32_t* const to = first + word * stride;
            if (space == Space::Local) {
                forEachLane(lanes, [=, from = row(address.base) + word * stride](std::size_t lane) {
                    to[lane] = from[offsets[lane] / 4 * stride + lane];
                });
                continue;
            }
            const char* from = memory_[address.object].data() + word * 4;
            if (address.indices.empty())
                forEachLane(lanes, [to, value = loadAs<std::uint32_t>(from + offsets[lanes[0]])](
                                       std::size_t lane) { to[lane] = value; });
            else
                forEachLane(
                    lanes, [=](std::size_t lane) { to[lane] = loadAs<std::uint32_t>(from + offsets[lane]); });
        }
        outcome_.steps += run.words * lanes.size();
        if (space == Space::Buffer || space == Space::Shared)
            observer_.access({AccessKind::Load, address.object, instruction.site, lanes, offsets,
                              run.words * 4, address.coherent, first, first, stride, run.unused});
    }
}

void Machine::store(const Instruction& instruction) {
    const Address& address = program_.addresses[instruction.detail];
    const Lanes lanes = locate(address, AccessKind::Store, instruction.site);
    if (lanes.empty())
        return;
    const bool local = kernel_.objects[address.object].space == Space::Local;
    const std::size_t stride = stride_;
    for (const Run& run : address.runs) {
        const std::uint32_t* offsets = offsetsPlus(run.offset, lanes);
        const auto [found, left] = scratch(run.words);
        for (std::size_t word = 0; word < run.words; ++word) {
            const std::uint32_t* from = row(address.stored[run.firstWord + word]);
            if (local)
                forEachLane(lanes, [=, to = row(address.base) + word * stride](std::size_t lane) {
                    to[offsets[lane] / 4 * stride + lane] = from[lane];
                });
            else
                forEachLane(lanes,
                            [=, to = memory_[address.object].data() + word * 4,
                             before = found + word * stride, after = left + word * stride](std::size_t lane) {
                                before[lane] = loadAs<std::uint32_t>(to + offsets[lane]);
                                after[lane] = from[lane];
                                storeAs(to + offsets[lane], after[lane]);
                            });
        }
        outcome_.steps += run.words * lanes.size();
        if (!local)
            observer_.access({AccessKind::Store, address.object, instruction.site, lanes, offsets,
                              run.words * 4, address.coherent, found, left, stride});
    }
}

void Machine::atomic(const Instruction& instruction, MemoryAccess access) {
    const bool wide = instruction.wide;
    if (access.lanes.size() < active().size())
        clear(instruction.to, wide ? 2 : 1);
    if (access.lanes.empty())
        return;
    std::uint32_t* const left = scratch(2).second;
    for (const Lane lane : access.lanes) {
        char* const at = memory_[access.object].data() + offsets_[lane];
        const std::uint64_t old = wide ? loadAs<std::uint64_t>(at) : loadAs<std::uint32_t>(at);
        const bool changes = !instruction.compares || old == number(instruction.b, lane, wide);
        const std::uint64_t now = changes ? instruction.combine(old, number(instruction.a, lane, wide)) : old;
        setNumber(instruction.to, lane, wide, old);
        left[lane] = static_cast<std::uint32_t>(now);
        left[stride_ + lane] = static_cast<std::uint32_t>(now >> 32);
        if (wide)
            storeAs(at, now);
        else
            storeAs(at, left[lane]);
    }
    outcome_.steps += 4 * access.lanes.size();
    access.kind = AccessKind::Atomic;
    access.site = instruction.site;
    access.offsets = offsets_.data();
    access.size = wide ? 8 : 4;
    access.found = row(instruction.to);
    access.left = left;
    access.stride = stride_;
    observer_.access(access);
}

} // namespace gpulab::sim
