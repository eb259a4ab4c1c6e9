#pragma once

#include "base/text.h"
#include "compiler/hlsl/node_info.h"

/// Links nodes into a graph. Needs no GPU.
namespace gpulab::graph {

/// The longest chain of nodes, declared recursion included.
constexpr int maxDepth = 32;

struct Topology {
    struct Node {
        hlsl::NodeInfo info;
        std::string name; ///< `Fill`, or `Shade[2]` in an array.
        int level = -1;   ///< The first that it runs at; -1 if the entry does not lead to it.
        int levels = 1;   ///< More for a recursive node.
        /// The node whose records it runs on: itself, unless it shares another's input.
        std::size_t owner = 0;
    };
    /// From an output to one of its targets.
    struct Edge {
        std::size_t from = 0;
        std::size_t output = 0;
        std::uint32_t element = 0; ///< Of an output array.
        std::size_t to = 0;
    };
    std::vector<Node> nodes; ///< In the order given.
    std::vector<Edge> edges; ///< Sorted by producer, output and element.
    std::size_t entry = 0;
    int levels = 0;
    Diagnostics warnings; ///< Of broken rules that Direct3D lets pass.

    const hlsl::OutputInfo& outputOf(const Edge& edge) const {
        return nodes[edge.from].info.outputs[edge.output];
    }
};

/// `entry` is `Name` or `Name[2]`. If empty, it is the node called `Entry`, or else the only program entry,
/// or else the only node that nothing targets. Errors about that choice point at `namedAt`, all others into
/// the HLSL.
Topology link(const std::vector<hlsl::NodeInfo>& nodes, const std::string& entry, const Location& namedAt);

} // namespace gpulab::graph
