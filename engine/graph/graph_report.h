#pragma once

#include "compiler/hlsl/node_info.h"

/// What the inspector asks of a work graph, and what it is told.
namespace gpulab {

struct GraphControls {
    int levels = -1; ///< Stop after this many levels; -1 for all.
    /// 0 keeps a small graph's emission order. Any other value seeds a shuffle of records and batches.
    std::uint32_t shuffle = 0;
    bool operator==(const GraphControls&) const = default;
};

/// The latest run of one graph pass.
struct GraphReport {
    struct Node {
        std::string name; ///< `Fill`, or `Shade[2]` in an array.
        Location where;
        hlsl::Launch launch = hlsl::Launch::Broadcasting;
        std::array<unsigned, 3> groupSize{};
        int level = -1; ///< The first that it runs at, from 0; -1 if the entry does not lead to it.
        int levels = 1; ///< More for a recursive node.
        std::uint64_t records = 0; ///< That it ran on.
        std::uint64_t waiting = 0; ///< Sent to it, but past `GraphControls::levels`.
        std::uint64_t groups = 0;  ///< For a thread launch, threads.
        double ms = 0;
    };
    struct Edge {
        std::size_t from = 0; ///< Both index `nodes`; they are equal for recursion.
        std::size_t to = 0;
        std::string output; ///< The parameter's name.
        Location where;
        std::string recordType; ///< Empty for empty records.
        std::uint64_t records = 0;
        /// As a Probe's resource, this name gives the edge's first records as a buffer of structs.
        std::string probe;
    };
    std::string pass;
    std::size_t entry = 0;
    std::vector<Node> nodes;
    std::vector<Edge> edges;
    int levels = 0;
    int levelsRun = 0;
    std::uint64_t queueBytes = 0;
};

} // namespace gpulab
