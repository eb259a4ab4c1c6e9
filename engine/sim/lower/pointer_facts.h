#pragma once

#include "sim/observer.h"

#include <map>
#include <set>

namespace gpulab::sim {

using RegionId = int; ///< Of a variable, a buffer or whatever else has an address.

/// What is known of a pointer before the run. At run time its high word tells the region, and its low word
/// is the offset.
struct Pointee {
    std::set<RegionId> regions;
    bool anywhere = false; ///< Also in any region outside the thread: it came from such memory.
    bool mayBeNull = false;
    /// The low word is this, plus some multiple of the stride. That is 0 or a power of two.
    std::uint32_t offset = 0;
    std::uint32_t stride = 0;

    /// An index that is yet to be added.
    struct Term {
        Reg low = 0, high = 0;
        std::uint64_t scale = 1;
        bool operator==(const Term&) const = default;
    };
    // Most pointers are used at once for an access, which takes these as they are.
    std::vector<Term> terms;
    std::int64_t pendingBytes = 0;

    /// Afterwards it is true of either. Neither may have anything pending.
    void join(const Pointee& other);
    /// Notes that a multiple of `step` may have been added.
    void loosen(std::uint64_t step);
    bool operator==(const Pointee&) const = default;
};

/// A register of a value. Numbers of under 32 bits have zeros above them.
struct Word {
    Reg reg = 0;
    std::shared_ptr<const Pointee> pointee; ///< On a pointer's low word, also while it is an integer.
};
using Words = std::vector<Word>;

/// Which pointers each of a thread's variables may hold, whatever the order of the code. A loop may store
/// one after its use was lowered, so the kernel is lowered again until nothing more is learnt.
class PointerFacts {
public:
    /// A number for a thing in the IR as one chain of calls reaches it. It is the same in each attempt.
    int idOf(int caller, const void* thing);

    static constexpr std::int64_t anyOffset = -1;
    void noteStore(int id, std::int64_t offset, const Word& word, bool isZero);
    std::shared_ptr<const Pointee> noteLoad(int id, std::int64_t offset);

    /// How many bytes of a variable each register holds: no more than its narrowest access.
    std::uint32_t wordBytesOf(RegionId region, std::uint32_t ofType);
    void noteNarrower(RegionId region, std::uint32_t bytes);

    /// Whether the attempt that has just ended rested on too little.
    bool takeNews();

private:
    struct Slot {
        std::optional<Pointee> pointee;
        bool holdsNumbers = false, holdsZero = false;
    };
    std::optional<Pointee> pointeeAt(int id, std::int64_t offset) const;

    std::map<std::pair<int, const void*>, int> ids_;
    std::map<std::pair<int, std::int64_t>, Slot> slots_;
    std::set<std::pair<int, std::int64_t>> loaded_;
    std::vector<std::pair<std::pair<int, std::int64_t>, std::optional<Pointee>>> answers_;
    std::map<RegionId, std::uint32_t> wordBytes_;
    bool hasNarrowed_ = false;
};

} // namespace gpulab::sim
