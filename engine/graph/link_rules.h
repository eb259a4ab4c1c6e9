#pragma once

#include "graph/topology.h"

/// D3D12's rules for how nodes may be joined. A breach throws an Error that points into the HLSL.
namespace gpulab::graph {

/// Records, arrays, recursion, shared inputs and the number of node slots. Needs no levels.
void checkLinks(Topology& graph);
/// Whether the host may feed `graph.entry`.
void checkEntry(const Topology& graph);

/// By a node other than itself.
bool isTargeted(const Topology& graph, std::size_t node);

} // namespace gpulab::graph
