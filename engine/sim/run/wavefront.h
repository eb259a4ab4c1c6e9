#pragma once

#include "sim/run/program.h"

#include <utility>

namespace gpulab::sim {

/// Where each thread of a group stands. Those at the earliest instruction run, so that threads which have
/// parted meet again at the first place that they share.
///
/// Threads that spin would starve those that they wait for, so they can `sleep`. From then on the group is
/// `apart`: the others run ahead, but are held wherever they need the sleepers.
class Wavefront {
public:
    /// `end` is the last instruction.
    void start(const LaneMask& lanes, Pc end);
    const LaneMask& active() const { return active_; }
    /// Whether the lane is to run again, apart from the active ones.
    bool isPending(Lane lane) const;
    bool apart() const { return apart_; }
    bool othersCanRun() const { return apart_ || (!waiting_.empty() && waiting_.back().pc != end_); }
    /// Whether sleepers were woken since the last call, because nobody else could run.
    bool takeWaking() { return std::exchange(woke_, false); }

    // These send the active lanes on, and return where the new active ones are.
    Pc jump(Pc target) {
        return !apart_ && (waiting_.empty() || target < waiting_.back().pc) ? target : meet(target);
    }
    Pc branch(const std::uint32_t* condition, Pc target, Pc otherwise);
    Pc sleep(Pc at);
    /// While apart, at a barrier or a subgroup operation. Nothing if the active lanes may run it now.
    std::optional<Pc> hold(Pc at, Scope scope);

private:
    struct Parked {
        Pc pc;
        LaneMask lanes;
    };
    using Queue = std::vector<Parked>; ///< The earliest is last.

    static void park(Queue& queue, Pc pc, const LaneMask& lanes);
    Pc meet(Pc target);
    Pc resume();
    std::optional<Pc> releaseSubgroups();

    LaneMask active_;
    Queue waiting_, asleep_, atSubgroupOperations_, atBarriers_;
    Pc end_ = 0;
    bool apart_ = false;
    bool released_ = false;
    bool woke_ = false;
};

} // namespace gpulab::sim
