#pragma once

#include "graph/arena_layout.h"

namespace gpulab::graph {

/// Throws the error that a run's fault stands for. `sites` are those of the faulting step's node.
[[noreturn]] void failWithFault(const arena::FaultRecord& fault, const Topology& graph,
                                const Schedule& schedule, const ArenaLayout& layout,
                                const std::vector<Location>& sites);

} // namespace gpulab::graph
