#pragma once

#include "sim/run/program.h"

namespace gpulab::sim {

/// Where each thread of a group stands. Those at the earliest instruction run, so that threads which have
/// parted meet again at the first place that they share.
class Wavefront {
public:
    void start(std::size_t threads);
    Lanes active() const { return active_; }
    bool waitsAt(Pc pc, Lane lane) const;

    /// These send the active lanes on, and return where the new active ones are.
    Pc jump(Pc target);
    Pc branch(const std::uint32_t* condition, Pc target, Pc otherwise);

private:
    using List = std::vector<Lane>;
    struct Waiting {
        Pc pc;
        List lanes;
    };

    List spareList();
    void park(Pc pc, List lanes);
    Pc resume();

    List active_;
    std::vector<Waiting> waiting_; ///< The earliest is last.
    std::vector<List> spare_;
};

} // namespace gpulab::sim
