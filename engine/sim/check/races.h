#pragma once

#include "sim/check/shadow.h"

namespace gpulab::sim {

/// One of the two accesses of a race.
struct Conflict {
    Stamp stamp;
    AccessKind kind = AccessKind::Load;

    /// False for none. An optional would pass through memory, which stalls every access.
    explicit operator bool() const { return stamp.tick != 0; }
};

/// Finds the races in one buffer, image or shared variable, whatever names it goes by.
class RaceDetector {
public:
    /// A cell is a word or a texel. Without `everRead`, less needs remembering.
    RaceDetector(const Ordering& ordering, MemoryClass memory, std::uint32_t number, std::size_t cellBytes,
                 bool everRead)
        : ordering_(&ordering), memory_(memory), number_(number), cellBytes_(cellBytes), everRead_(everRead) {
    }

    void beginGroup();
    /// Each checks an access to a cell, and then remembers it.
    Conflict load(std::size_t index, Stamp now);
    /// `same`: it stores what the cell already holds.
    Conflict store(std::size_t index, Stamp now, bool same);
    Conflict atomic(std::size_t index, Stamp now);

    /// For shared memory: whether this group has written the cell.
    bool written(std::size_t index);
    MemoryClass memory() const { return memory_; }
    std::size_t bytes() const { return shadow_.bytes(); }
    WordAddress addressOf(std::size_t offset) const { return WordAddress{number_} << 40 | offset; }
    std::size_t cellBytes() const { return cellBytes_; }

private:
    bool live(Stamp stamp) const {
        return memory_ == MemoryClass::Shared ? ordering_->inThisGroup(stamp) : stamp.tick != 0;
    }
    bool concurrent(Stamp earlier, AccessKind kind, Stamp now) const {
        return live(earlier) && !ordering_->ordered(earlier, kind != AccessKind::Load, memory_, now.lane);
    }
    Conflict conflictWith(const Shadow::Cell& cell, AccessKind kind, Stamp now, bool skipFlagged) const;
    Conflict conflictWithAtomics(const Shadow::Cell& cell, std::size_t index, Stamp now) const;
    bool followsOneOfCrowd(const Shadow::Cell& cell, std::size_t index, Stamp now) const;
    void remember(Shadow::Cell& cell, AccessKind kind, Stamp now) const;

    const Ordering* ordering_;
    MemoryClass memory_;
    std::uint32_t number_;
    std::size_t cellBytes_;
    bool everRead_;
    /// A store's flag says that its value has since been replaced. A load's says that it came after a store
    /// of the present value, so that more stores of that value cannot matter to it.
    Shadow shadow_;
    /// This group's unordered stores of a cell's present value.
    std::unordered_map<std::size_t, std::vector<Stamp>> crowds_;
};

} // namespace gpulab::sim
