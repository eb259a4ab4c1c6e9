#pragma once

#include "graph/arena.h"
#include "graph/graph_report.h"
#include "graph/schedule.h"

namespace gpulab::graph {

/// What a run left in the arena.
struct RunResults {
    arena::FaultRecord fault;
    std::vector<arena::Plan> plans;
    Counts sent; ///< Also those that did not fit.
    int levelsRun = 0;
};

/// A node that shares another's input gets edges of its own from that node's producers.
GraphReport makeReport(const Topology& graph, const Schedule& schedule, const RunResults& results);
/// For each edge of the report, the topology's edge and the node that it leads to.
std::vector<std::pair<std::size_t, std::size_t>> reportedEdges(const Topology& graph);

} // namespace gpulab::graph
