#pragma once

#include "sim/observer.h"
#include "sim/run/simd.h"

#include <bit>

namespace gpulab::sim {

/// Work is done for this many lanes at a time, and rows of registers are padded to it.
constexpr std::size_t blockLanes = 32;
constexpr std::size_t mostThreads = 2048;

/// A set of lanes, with a word of bits for each block.
struct LaneMask {
    std::array<std::uint32_t, mostThreads / blockLanes> bits{};
    std::uint32_t first = 0; ///< The blocks that have lanes lie from here up to `end`.
    std::uint32_t end = 0;
    std::uint32_t count = 0;

    static LaneMask upTo(std::size_t lanes);
    bool empty() const { return count == 0; }
    bool dense() const { return count == (end - first) * blockLanes; }
    bool has(std::size_t lane) const { return (bits[lane / blockLanes] >> lane % blockLanes & 1) != 0; }
    Lane front() const { return static_cast<Lane>(first * blockLanes + std::countr_zero(bits[first])); }
    /// The list lasts until `store` is used again.
    Lanes list(std::vector<Lane>& store) const;

    void add(const LaneMask& other);
    void remove(const LaneMask& other);
    /// After `bits` have lost lanes.
    void recount() {
        while (first < end && bits[first] == 0)
            ++first;
        while (first < end && bits[end - 1] == 0)
            --end;
        count = 0;
        for (std::uint32_t block = first; block < end; ++block)
            count += std::popcount(bits[block]);
    }
};

/// Calls `visit(lane)` for just the lanes of the set, in rising order.
template <class Visit>
inline void forEachLane(const LaneMask& lanes, Visit visit) {
    for (std::size_t block = lanes.first, end = lanes.end; block < end; ++block) {
        const std::size_t start = block * blockLanes;
        if (std::uint32_t bits = lanes.bits[block]; bits == ~0U)
#pragma GCC unroll 4
            for (std::size_t i = 0; i < blockLanes; ++i)
                visit(start + i);
        else
            for (; bits != 0; bits &= bits - 1)
                visit(start + std::countr_zero(bits));
    }
}

/// Calls `visit(lane, on)` for whole blocks, in a loop that vectorises. `on` has all bits set for a lane of
/// the set, and none for the others, which hold any values.
template <class Visit>
inline void forEachSlot(const LaneMask& lanes, Visit visit) {
    const std::size_t first = lanes.first * blockLanes, end = lanes.end * blockLanes;
    if (lanes.dense()) {
        for (std::size_t start = first; start < end; start += blockLanes)
#pragma omp simd
            for (std::size_t i = 0; i < blockLanes; ++i)
                visit(start + i, ~0U);
        return;
    }
    for (std::size_t start = first; start < end; start += blockLanes)
        if (const std::uint32_t bits = lanes.bits[start / blockLanes]; bits != 0)
#pragma omp simd
            for (std::uint32_t i = 0; i < blockLanes; ++i)
                visit(start + i, -(bits >> i & 1));
}

inline void setIfOn(std::uint32_t& slot, std::uint32_t value, std::uint32_t on) {
    slot = (value & on) | (slot & ~on);
}

/// Sets a row's words to `valueOf(lane)`, which must be harmless for any lane.
template <class ValueOf>
inline void assign(std::uint32_t* row, const LaneMask& lanes, ValueOf valueOf) {
    forEachSlot(lanes, [=](std::size_t lane, std::uint32_t on) { setIfOn(row[lane], valueOf(lane), on); });
}

/// The same for a scratch row, whose other words do not matter.
template <class ValueOf>
inline void fill(std::uint32_t* row, const LaneMask& lanes, ValueOf valueOf) {
    for (std::size_t start = lanes.first * blockLanes, end = lanes.end * blockLanes; start < end;
         start += blockLanes)
#pragma omp simd
        for (std::size_t i = 0; i < blockLanes; ++i)
            row[start + i] = valueOf(start + i);
}

/// A bit for each of a block's lanes for which `holds`, which must be harmless for any lane.
template <class Holds>
inline std::uint32_t bitsWhere(std::size_t block, Holds holds) {
    std::array<std::uint32_t, blockLanes> signs;
#pragma omp simd
    for (std::size_t i = 0; i < blockLanes; ++i)
        signs[i] = -static_cast<std::uint32_t>(holds(block * blockLanes + i));
    return signBits(signs.data());
}

template <class Holds>
inline LaneMask lanesWhere(const LaneMask& lanes, Holds holds) {
    LaneMask found = lanes;
    for (std::size_t block = lanes.first, end = lanes.end; block < end; ++block)
        if (found.bits[block] != 0)
            found.bits[block] &= bitsWhere(block, holds);
    found.recount();
    return found;
}

template <class Holds>
inline bool anyLane(const LaneMask& lanes, Holds holds) {
    std::uint32_t any = 0;
    if (!lanes.dense()) {
        for (std::size_t block = lanes.first, end = lanes.end; block < end; ++block)
            any |= lanes.bits[block] == 0 ? 0 : bitsWhere(block, holds) & lanes.bits[block];
        return any != 0;
    }
    const std::size_t first = lanes.first * blockLanes, end = lanes.end * blockLanes;
#pragma omp simd reduction(| : any)
    for (std::size_t lane = first; lane < end; ++lane)
        any |= -static_cast<std::uint32_t>(holds(lane));
    return any != 0;
}

/// Whether a full block's offsets go up by `step` bytes.
inline bool isRun(const std::uint32_t* offsets, std::uint32_t step) {
    if (offsets[blockLanes - 1] - offsets[0] != (blockLanes - 1) * step)
        return false;
    std::uint32_t differences = 0;
#pragma omp simd reduction(| : differences)
    for (std::uint32_t i = 0; i < blockLanes; ++i)
        differences |= offsets[i] - offsets[0] - i * step;
    return differences == 0;
}

/// Reads a `Stored` at each lane's offset.
template <class Stored>
inline void gather(std::uint32_t* row, const char* memory, const std::uint32_t* offsets,
                   const LaneMask& lanes) {
    for (std::size_t block = lanes.first, end = lanes.end; block < end; ++block) {
        std::uint32_t* const to = row + block * blockLanes;
        const std::uint32_t* const at = offsets + block * blockLanes;
        if (std::uint32_t bits = lanes.bits[block]; bits != ~0U)
            for (; bits != 0; bits &= bits - 1)
                to[std::countr_zero(bits)] = loadAs<Stored>(memory + at[std::countr_zero(bits)]);
        else if (sizeof(Stored) == 4 && isRun(at, 4))
            std::memcpy(to, memory + at[0], blockLanes * 4);
        else if (isRun(at, 0))
            std::fill_n(to, blockLanes, loadAs<Stored>(memory + at[0]));
        else
#pragma GCC unroll 8
            for (std::size_t i = 0; i < blockLanes; ++i)
                to[i] = loadAs<Stored>(memory + at[i]);
    }
}

template <class Stored>
inline void scatter(char* memory, const std::uint32_t* offsets, const std::uint32_t* row,
                    const LaneMask& lanes) {
    for (std::size_t block = lanes.first, end = lanes.end; block < end; ++block) {
        const std::uint32_t* const from = row + block * blockLanes;
        const std::uint32_t* const at = offsets + block * blockLanes;
        if (std::uint32_t bits = lanes.bits[block]; bits != ~0U)
            for (; bits != 0; bits &= bits - 1)
                storeAs(memory + at[std::countr_zero(bits)],
                        static_cast<Stored>(from[std::countr_zero(bits)]));
        else if (sizeof(Stored) == 4 && isRun(at, 4))
            std::memcpy(memory + at[0], from, blockLanes * 4);
        else
#pragma GCC unroll 8
            for (std::size_t i = 0; i < blockLanes; ++i)
                storeAs(memory + at[i], static_cast<Stored>(from[i]));
    }
}

} // namespace gpulab::sim
