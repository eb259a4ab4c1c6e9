#include "sim/run/machine.h"
#include "sim/run/simd.h"

#include <fmt/format.h>

#include <atomic>
#include <mutex>
#include <thread>

namespace gpulab::sim {
namespace {

std::int64_t indexValue(const Index& index, std::uint32_t bits) {
    return index.isSigned ? std::int64_t{static_cast<std::int32_t>(bits)} : std::int64_t{bits};
}

/// A group holds it for all lanes of one atomic instruction, which costs far less than an atomic each.
class AtomicsLock {
public:
    void lock() {
        while (taken_.exchange(true, std::memory_order_acquire))
            for (int spins = 0; taken_.load(std::memory_order_relaxed); ++spins)
                if (spins > 4096)
                    std::this_thread::yield();
    }
    void unlock() { taken_.store(false, std::memory_order_release); }

private:
    alignas(64) std::atomic<bool> taken_ = false;
};

AtomicsLock& lockOf(const char* memory) {
    static std::array<AtomicsLock, 31> locks;
    return locks[reinterpret_cast<std::uintptr_t>(memory) / 16 % locks.size()];
}

} // namespace

std::uint32_t Machine::lengthOf(const Address& address, const Index& index) const {
    if (index.length > 0)
        return index.length;
    const std::size_t bytes = memory_[address.object].size();
    return bytes < index.start ? 0 : static_cast<std::uint32_t>((bytes - index.start) / index.stride);
}

const LaneMask& Machine::accessors(AccessKind kind, ObjectId object) {
    if (!kernel_.fragment || kind == AccessKind::Load || kernel_.objects[object].space == Space::Local)
        return lanes();
    good_ = lanesWhere(lanes(), [&](std::size_t lane) { return real_.has(lane); });
    return good_;
}

const LaneMask& Machine::locate(const Address& address, AccessKind kind, SiteId site) {
    requireBound(address.object, site);
    const LaneMask& lanes = accessors(kind, address.object);
    std::uint32_t* const offsets = offsets_.data();
    std::uint64_t furthest = std::uint64_t{address.offset} + address.extent;
    const bool anyOutside = vectorised([&] {
        bool outside = false;
        const std::uint32_t start = address.offset;
        if (address.indices.empty())
            fill(offsets, lanes, [=](std::size_t) { return start; });
        for (const Index& index : address.indices) {
            const std::uint32_t length = lengthOf(address, index), stride = index.stride;
            const std::uint32_t* const values = row(index.reg);
            if (&index == address.indices.data())
                fill(offsets, lanes, [=](std::size_t lane) { return start + values[lane] * stride; });
            else
                fill(offsets, lanes, [=](std::size_t lane) { return offsets[lane] + values[lane] * stride; });
            outside |= anyLane(lanes, [=](std::size_t lane) { return values[lane] >= length; });
            furthest += std::uint64_t{length - 1} * stride;
        }
        return outside;
    });
    const bool tooShort =
        kernel_.objects[address.object].space != Space::Local && furthest > memory_[address.object].size();
    if (!anyOutside && !tooShort)
        return lanes;
    good_ = lanes;
    return dropOutOfBounds(address, kind, site);
}

void Machine::drop(LaneMask outside, OutOfBounds event) {
    good_.remove(outside);
    if (!observer_ && !dispatch_.onFault)
        return;
    // A helper lies past the edge by no fault of the shader's.
    if (kernel_.fragment)
        outside = lanesWhere(outside, [&](std::size_t lane) { return real_.has(lane); });
    event.lanes = outside.list(reportedList_);
    if (!event.lanes.empty())
        observer_ ? observer_->outOfBounds(event) : tellOutside(event);
}

const LaneMask& Machine::dropOutOfBounds(const Address& address, AccessKind kind, SiteId site) {
    OutOfBounds event{.kind = kind, .object = address.object, .site = site};
    for (std::size_t i = 0; i < address.indices.size(); ++i) {
        const Index& index = address.indices[i];
        const std::uint32_t* values = row(index.reg);
        event.length = {lengthOf(address, index)};
        event.index = [&](Lane lane) { return std::array<std::int64_t, 3>{indexValue(index, values[lane])}; };
        event.element = [&](Lane lane) { return elementName(address, i + 1, lane); };
        const std::uint32_t length = event.length[0];
        if (const std::int64_t size = index.elementBytes; size > 0) {
            const bool isLocal = kernel_.objects[address.object].space == Space::Local;
            const std::size_t bytes =
                isLocal ? kernel_.objects[address.object].layout.size : memory_[address.object].size();
            event.length = {static_cast<std::uint32_t>(bytes / size)};
            event.index = [&, size](Lane lane) {
                // An unsigned index is what is left of an offset that may have wrapped.
                const std::int64_t first =
                    (index.isSigned ? indexValue(index, values[lane]) * index.stride
                                    : static_cast<std::int32_t>(values[lane] * index.stride)) +
                    address.offset;
                return std::array<std::int64_t, 3>{
                    first < 0 ? (first + 1) / size - 1
                              : std::max<std::int64_t>((first + address.extent - 1) / size, event.length[0])};
            };
            event.element = [&](Lane lane) {
                return fmt::format("{}[{}]", index.prefix, event.index(lane)[0]);
            };
        }
        drop(lanesWhere(good_, [&](std::size_t lane) { return values[lane] >= length; }), event);
    }
    if (kernel_.objects[address.object].space != Space::Local) {
        const auto bytes = static_cast<std::int64_t>(memory_[address.object].size());
        const auto endOf = [&](std::size_t lane) { return std::int64_t{offsets_[lane]} + address.extent; };
        event.dimensions = 0;
        event.length = {static_cast<std::uint32_t>(bytes)};
        event.index = [&](Lane lane) { return std::array<std::int64_t, 3>{endOf(lane)}; };
        event.element = [&](Lane lane) {
            return elementName(address, address.indices.size(), lane) + address.suffix;
        };
        drop(lanesWhere(good_, [&](std::size_t lane) { return endOf(lane) > bytes; }), event);
    }
    return good_;
}

std::optional<std::uint32_t> Machine::commonOffset(const LaneMask& lanes) const {
    const std::uint32_t* const offsets = offsets_.data();
    const std::uint32_t first = offsets[lanes.front()];
    const bool differ =
        vectorised([&] { return anyLane(lanes, [=](std::size_t lane) { return offsets[lane] != first; }); });
    return differ ? std::nullopt : std::optional(first);
}

std::string Machine::elementName(const Address& address, std::size_t indices, Lane lane) const {
    std::string name;
    for (const Index& index : std::span(address.indices).first(indices))
        name += fmt::format("{}[{}]", index.prefix, indexValue(index, row(index.reg)[lane]));
    return name;
}

void Machine::report(MemoryAccess access, const LaneMask& lanes, std::uint32_t shift) {
    if (tellsInstructions_ && access.kind == AccessKind::Load)
        return;
    access.offsets = offsets_.data();
    if (shift != 0) {
        fill(shiftedOffsets_.data(), lanes, [&](std::size_t lane) { return access.offsets[lane] + shift; });
        access.offsets = shiftedOffsets_.data();
    }
    access.lanes = lanes.list(reportedList_);
    access.stride = stride_;
    observer_->access(access);
}

void Machine::load(const Instruction& instruction) {
    const Address& address = program_.addresses[instruction.detail];
    const Space space = kernel_.objects[address.object].space;
    const LaneMask& lanes = locate(address, AccessKind::Load, instruction.site);
    if (lanes.count < this->lanes().count)
        clear(instruction.to, address.words());
    if (lanes.empty())
        return;
    if (address.wordBytes < 4)
        return accessPart(instruction, lanes);
    const std::size_t stride = stride_;
    const std::uint32_t* const offsets = offsets_.data();
    // A thread's own array is mostly indexed by a loop's counter.
    const std::optional<std::uint32_t> common = space == Space::Local ? commonOffset(lanes) : std::nullopt;
    for (const Run& run : address.runs) {
        std::uint32_t* const first = row(instruction.to) + run.firstWord * stride;
        vectorised([&] {
            for (std::size_t word = 0; word < run.words; ++word) {
                std::uint32_t* const to = first + word * stride;
                if (space == Space::Local) {
                    const std::uint32_t* const from =
                        row(address.base) + ((run.offset + common.value_or(0)) / 4 + word) * stride;
                    if (common)
                        assign(to, lanes, [=](std::size_t lane) { return from[lane]; });
                    else
                        forEachLane(lanes, [=](std::size_t lane) {
                            to[lane] = from[offsets[lane] / 4 * stride + lane];
                        });
                    continue;
                }
                const char* from = memory_[address.object].data() + run.offset + word * 4;
                if (address.indices.empty())
                    assign(to, lanes, [value = loadAs<std::uint32_t>(from + address.offset)](std::size_t) {
                        return value;
                    });
                else
                    gather<std::uint32_t>(to, from, offsets, lanes);
            }
        });
        steps_ += run.words * lanes.count;
        if (observer_ && (space == Space::Buffer || space == Space::Shared))
            report({.object = address.object,
                    .site = instruction.site,
                    .size = run.words * 4,
                    .coherent = address.coherent,
                    .found = first,
                    .left = first,
                    .unused = run.unused},
                   lanes, run.offset);
    }
}

void Machine::store(const Instruction& instruction) {
    const Address& address = program_.addresses[instruction.detail];
    const LaneMask& lanes = locate(address, AccessKind::Store, instruction.site);
    if (lanes.empty())
        return;
    if (address.wordBytes < 4)
        return accessPart(instruction, lanes);
    const bool local = kernel_.objects[address.object].space == Space::Local;
    const std::size_t stride = stride_;
    const std::uint32_t* const offsets = offsets_.data();
    const std::optional<std::uint32_t> common = local ? commonOffset(lanes) : std::nullopt;
    if (!local)
        noteChange();
    for (const Run& run : address.runs) {
        std::uint32_t* const found = observer_ && !local ? scratch(2 * std::size_t{run.words}) : nullptr;
        std::uint32_t* const left = found ? found + run.words * stride : nullptr;
        for (std::size_t word = 0; word < run.words; ++word) {
            const std::uint32_t* from = row(address.stored[run.firstWord + word]);
            if (local) {
                std::uint32_t* const to =
                    row(address.base) + ((run.offset + common.value_or(0)) / 4 + word) * stride;
                if (common)
                    vectorised([&] { assign(to, lanes, [=](std::size_t lane) { return from[lane]; }); });
                else
                    forEachLane(
                        lanes, [=](std::size_t lane) { to[offsets[lane] / 4 * stride + lane] = from[lane]; });
                continue;
            }
            char* const to = memory_[address.object].data() + run.offset + word * 4;
            if (!found)
                vectorised([&] { scatter<std::uint32_t>(to, offsets, from, lanes); });
            else
                forEachLane(lanes, [=](std::size_t lane) {
                    found[word * stride + lane] = loadAs<std::uint32_t>(to + offsets[lane]);
                    storeAs(to + offsets[lane], left[word * stride + lane] = from[lane]);
                });
        }
        steps_ += run.words * lanes.count;
        if (found)
            report({AccessKind::Store,
                    address.object,
                    instruction.site,
                    {},
                    nullptr,
                    run.words * 4,
                    address.coherent,
                    found,
                    left},
                   lanes, run.offset);
    }
}

void Machine::accessPart(const Instruction& instruction, const LaneMask& lanes) {
    const Address& address = program_.addresses[instruction.detail];
    const bool loads = instruction.op == Op::Load;
    char* const memory = memory_[address.object].data();
    const std::uint32_t* const offsets = offsets_.data();
    std::uint32_t* const found = loads ? row(instruction.to) : scratch(1);
    const std::uint32_t* const left = loads ? found : row(address.stored[0]);
    const auto access = [&]<class T>(T) {
        forEachLane(lanes, [=](std::size_t lane) {
            found[lane] = loadAs<T>(memory + offsets[lane]);
            if (!loads)
                storeAs(memory + offsets[lane], static_cast<T>(left[lane]));
        });
    };
    address.wordBytes == 1 ? access(std::uint8_t{}) : access(std::uint16_t{});
    if (!loads)
        noteChange();
    steps_ += lanes.count;
    if (const Space space = kernel_.objects[address.object].space;
        observer_ && (space == Space::Buffer || space == Space::Shared))
        report({loads ? AccessKind::Load : AccessKind::Store,
                address.object,
                instruction.site,
                {},
                nullptr,
                address.wordBytes,
                address.coherent,
                found,
                left},
               lanes);
}

void Machine::atomic(const Instruction& instruction, const LaneMask& lanes, MemoryAccess access) {
    const bool wide = instruction.wide;
    if (lanes.count < this->lanes().count)
        clear(instruction.to, wide ? 2 : 1);
    if (lanes.empty())
        return;
    char* const memory = memory_[access.object].data();
    const std::uint32_t* const offsets = offsets_.data();
    std::uint32_t* const left = scratch(2);
    bool changed = false;
    {
        std::unique_lock lock(lockOf(memory), std::defer_lock);
        if (kernel_.objects[access.object].space != Space::Shared)
            lock.lock();
        // A word that stays the same is not written, which could undo another core's plain store.
        if (instruction.adds && !observer_)
            forEachLane(lanes, [=, &changed, to = row(instruction.to),
                                amounts = row(instruction.a)](std::size_t lane) {
                char* const at = memory + offsets[lane];
                const std::uint32_t amount = amounts[lane], old = to[lane] = loadAs<std::uint32_t>(at);
                if (amount != 0)
                    storeAs(at, old + amount);
                changed |= amount != 0;
            });
        else
            forEachLane(lanes, [&](std::size_t lane) {
                char* const at = memory + offsets[lane];
                const std::uint64_t old = wide ? loadAs<std::uint64_t>(at) : loadAs<std::uint32_t>(at);
                const bool applies = !instruction.compares || old == number(instruction.b, lane, wide);
                const std::uint64_t now =
                    applies ? instruction.combine(old, number(instruction.a, lane, wide)) : old;
                setNumber(instruction.to, lane, wide, old);
                left[lane] = static_cast<std::uint32_t>(now);
                left[stride_ + lane] = static_cast<std::uint32_t>(now >> 32);
                if (now != old)
                    wide ? storeAs(at, now) : storeAs(at, left[lane]);
                changed |= now != old;
            });
    }
    if (changed)
        noteChange();
    steps_ += std::uint64_t{4} * lanes.count;
    if (!observer_)
        return;
    access.kind = AccessKind::Atomic;
    access.site = instruction.site;
    access.size = wide ? 8 : 4;
    access.found = row(instruction.to);
    access.left = left;
    report(access, lanes);
}

} // namespace gpulab::sim
