#pragma once

#include "graph/topology.h"

namespace gpulab::graph {

/// A graph unrolled into dispatches, and the queues between them. Needs no GPU.
struct Schedule {
    /// The records of one edge, or of one level of a recursive edge. The first queue holds the host's.
    struct Queue {
        std::optional<std::size_t> edge;
        std::string name; ///< Stays the same through edits elsewhere.
        std::uint32_t recordWords = 0;
        std::uint32_t budget = 0; ///< The most that one group may send.
    };
    /// One node at one level.
    struct Step {
        std::size_t node = 0;
        int level = 0;
        unsigned recursionLeft = 0;
        std::vector<std::size_t> inputs; ///< Queues.
        /// The node's edges in order, each with its queue; without one where recursion has run out.
        std::vector<std::pair<std::size_t, std::optional<std::size_t>>> outputs;
    };
    std::vector<Queue> queues;
    std::vector<Step> steps; ///< By level, then in the order of the file.
};

/// A number of records for each queue.
using Counts = std::vector<std::uint64_t>;

Schedule makeSchedule(const Topology& graph);

/// The most that the declarations allow, up to 2^32.
Counts worstCase(const Topology& graph, const Schedule& schedule, std::uint64_t entryRecords);
/// What a run that overflowed would have sent, if the records that it dropped were like the others.
Counts extrapolate(const Schedule& schedule, const Counts& sent, const Counts& capacities);

} // namespace gpulab::graph
