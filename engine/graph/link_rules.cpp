#include "graph/link_rules.h"

#include <map>

namespace gpulab::graph {
namespace {

using Node = Topology::Node;
using Edge = Topology::Edge;
using Record = std::optional<hlsl::RecordInfo>;

constexpr std::size_t mostSharers = 256;
constexpr std::uint64_t mostSlots = 0xffffff;

[[noreturn]] void failWithNote(const Location& where, std::string message, const Node& other) {
    throw Error(Fault::Kernel, {{Severity::Error, where, std::move(message)},
                                {Severity::Note, other.info.where, other.name + " is declared here"}});
}

std::size_t bytesOf(const Record& record) {
    return record ? record->layout.size : 0;
}

std::string describe(const Record& record) {
    return record ? fmt::format("{} ({} bytes)", record->layout.typeName, record->layout.size)
                  : "empty records";
}

bool tracks(const Record& record) {
    return record && record->tracksSharing;
}

void checkRecords(const Topology& graph, const Edge& edge) {
    const hlsl::OutputInfo& output = graph.outputOf(edge);
    const Node& to = graph.nodes[edge.to];
    const std::string who = fmt::format("output '{}' of {}", output.name, graph.nodes[edge.from].name);
    if (bytesOf(output.record) != bytesOf(to.info.input))
        failWithNote(output.where,
                     fmt::format("{} sends {}, but {} takes {}", who, describe(output.record), to.name,
                                 describe(to.info.input)),
                     to);
    if (tracks(output.record) != tracks(to.info.input))
        failWithNote(
            output.where,
            fmt::format("{} and the input of {} must both have [NodeTrackRWInputSharing], or neither", who,
                        to.name),
            to);
    if (to.info.sharesInputOf)
        failWithNote(output.where,
                     fmt::format("{} targets {}, which shares the input of {}; target that node instead", who,
                                 to.name, graph.nodes[to.owner].name),
                     to);
    if (edge.from == edge.to && to.info.maxRecursionDepth == 0)
        failKernel(
            output.where,
            fmt::format("{} targets itself, so it needs [NodeMaxRecursionDepth(n)] with n above 0", to.name));
}

/// `first` is the edge to the array's first member.
void checkMember(const Topology& graph, const Edge& first, const Edge& edge) {
    const Node& a = graph.nodes[first.to];
    const Node& b = graph.nodes[edge.to];
    const char* difference = a.info.launch != b.info.launch                   ? "their launch mode"
                             : a.info.writesInput != b.info.writesInput       ? "whether their input is RW"
                             : a.info.gridFromRecord != b.info.gridFromRecord ? "whether their grid is fixed"
                                                                              : nullptr;
    if (difference)
        failWithNote(b.info.where,
                     fmt::format("{} and {} are members of one output array, so they must agree on {}",
                                 b.name, a.name, difference),
                     a);
}

void checkArrays(const Topology& graph) {
    // For each node, the output arrays that hold it, each known by its first edge.
    std::vector<std::vector<const Edge*>> arrays(graph.nodes.size());
    const Edge* first = nullptr;
    for (const Edge& edge : graph.edges) {
        if (!first || first->from != edge.from || first->output != edge.output)
            first = &edge;
        checkMember(graph, *first, edge);
        if (graph.outputOf(edge).isArray)
            arrays[edge.to].push_back(first);
    }
    for (const Edge& edge : graph.edges)
        for (const Edge* array : arrays[edge.from])
            if (edge.from != edge.to && contains(arrays[edge.to], array))
                failKernel(
                    graph.outputOf(edge).where,
                    fmt::format("{} targets {}, but members of one node array may not target each other",
                                graph.nodes[edge.from].name, graph.nodes[edge.to].name));
}

void checkSharer(const Topology& graph, const Node& node) {
    const Node& owner = graph.nodes[node.owner];
    const auto require = [&](bool holds, std::string_view cause) {
        if (!holds)
            failWithNote(node.info.where,
                         fmt::format("{} cannot share the input of {}: {}", node.name, owner.name, cause),
                         owner);
    };
    require(!owner.info.sharesInputOf, "all sharers must name the one node that owns the input");
    require(
        bytesOf(node.info.input) == bytesOf(owner.info.input),
        fmt::format("it takes {}, and the owner {}", describe(node.info.input), describe(owner.info.input)));
    require(!node.info.writesInput && !owner.info.writesInput, "shared records must be read-only");
    require(!node.info.isEntry, "a sharer cannot be a program entry");
    require(node.info.maxRecursionDepth == 0 && owner.info.maxRecursionDepth == 0,
            "neither may be recursive");
    require(!owner.info.isEntry || !isTargeted(graph, node.owner),
            "the owner cannot be both a program entry and a target");
}

void checkSharers(const Topology& graph) {
    std::vector<std::size_t> users(graph.nodes.size(), 1);
    for (const Node& node : graph.nodes) {
        if (!node.info.sharesInputOf)
            continue;
        checkSharer(graph, node);
        if (++users[node.owner] > mostSharers)
            failKernel(node.info.where, fmt::format("more than {} nodes share the input of {}", mostSharers,
                                                    graph.nodes[node.owner].name));
    }
}

void checkSlots(const Topology& graph) {
    std::map<std::string, std::uint64_t> perName;
    std::uint64_t slots = 0;
    for (const Node& node : graph.nodes) {
        std::uint64_t& taken = perName[node.info.id.name];
        const std::uint64_t needed = std::max(taken, std::uint64_t{node.info.id.index} + 1);
        slots += needed - taken + node.info.maxRecursionDepth;
        taken = needed;
        if (slots > mostSlots)
            failKernel(node.info.where,
                       fmt::format(
                           "with {} the graph takes {} node slots, and the limit is {}; gaps in an array and "
                           "levels of recursion count",
                           node.name, formatCount(slots), formatCount(mostSlots)));
    }
}

} // namespace

bool isTargeted(const Topology& graph, std::size_t node) {
    return std::any_of(graph.edges.begin(), graph.edges.end(),
                       [&](const Edge& edge) { return edge.to == node && edge.from != node; });
}

void checkLinks(const Topology& graph) {
    checkSharers(graph);
    for (const Edge& edge : graph.edges)
        checkRecords(graph, edge);
    checkArrays(graph);
    checkSlots(graph);
}

void checkEntry(const Topology& graph) {
    const Node& entry = graph.nodes[graph.entry];
    if (entry.info.sharesInputOf)
        failKernel(
            entry.info.where,
            fmt::format("{} shares another node's input, so the graph cannot start there", entry.name));
    if (!entry.info.isEntry && isTargeted(graph, graph.entry))
        failKernel(entry.info.where,
                   fmt::format(
                       "other nodes target {}, so it needs [NodeIsProgramEntry] for the graph to start there",
                       entry.name));
}

} // namespace gpulab::graph
