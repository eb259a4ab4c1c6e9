#pragma once

#include "device/device_info.h"
#include "graph/arena.h"
#include "graph/schedule.h"

namespace gpulab::graph {

/// Where everything lies in the arena, for queues of given capacities. Needs no GPU.
struct ArenaLayout {
    std::vector<arena::StepFacts> steps;
    std::vector<arena::QueueFacts> queues;
    /// The results lie between the fault and the table, which starts with the steps.
    arena::Word tableAddress = 0;
    std::vector<arena::Word> firstResults; ///< As they are before a run.
    std::vector<arena::Word> table;
    /// For each step, how many of the planner's groups it needs.
    std::vector<std::uint64_t> plannerGroups;
    std::uint64_t bytes = 0; ///< Addresses only hold if this is within the cap.
};

/// The first capacity is the number of entry records. Queues of empty records take no room, and never fill.
ArenaLayout layOut(const Topology& graph, const Schedule& schedule, const Counts& capacities,
                   const DeviceInfo& device);

} // namespace gpulab::graph
