#pragma once

#include "sim/check/ordering.h"

namespace gpulab::sim {

/// The accesses that are remembered for each cell (a word or a texel) of one memory: two of each kind.
/// Each of the six has pages of its own, made on first use, so a cell that is only written once costs 8
/// bytes.
class Shadow {
public:
    static constexpr std::size_t pageCells = 512;

    /// The two remembered accesses of each kind. One that never happened has tick 0.
    class Cell {
    public:
        Stamp get(AccessKind kind, int which) const {
            const auto& page = (*pages_)[planeOf(kind, which)];
            return page ? (*page)[index_] : Stamp{};
        }
        void set(AccessKind kind, int which, Stamp stamp) {
            auto& page = (*pages_)[planeOf(kind, which)];
            if (!page) {
                if (stamp.tick == 0)
                    return;
                page = std::make_unique<Page>();
                *bytes_ += sizeof(Page);
            }
            (*page)[index_] = stamp;
        }

    private:
        friend Shadow;
        using Page = std::array<Stamp, pageCells>;
        using Pages = std::array<std::unique_ptr<Page>, 6>;
        static std::size_t planeOf(AccessKind kind, int which) { return static_cast<int>(kind) * 2 + which; }
        Cell(Pages& pages, std::size_t index, std::size_t& bytes)
            : pages_(&pages), index_(index), bytes_(&bytes) {}

        Pages* pages_;
        std::size_t index_;
        std::size_t* bytes_;
    };

    /// Valid until the next call.
    Cell operator[](std::size_t cell) {
        if (cell / pageCells >= pages_.size())
            pages_.resize(cell / pageCells + 1);
        return {pages_[cell / pageCells], cell % pageCells, bytes_};
    }
    std::size_t bytes() const { return bytes_; }

private:
    std::vector<Cell::Pages> pages_;
    std::size_t bytes_ = 0;
};

} // namespace gpulab::sim
