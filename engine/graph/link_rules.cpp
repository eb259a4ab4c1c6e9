#include "graph/link_rules.h"

#include "compiler/hlsl/node_limits.h"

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

void checkMember(Topology& graph, const Node& first, const Node& node) {
    const auto differ = [&](std::string_view what) {
        return fmt::format("{} and {} are members of one node array, so they must agree on {}", node.name,
                           first.name, what);
    };
    const hlsl::NodeInfo &a = first.info, &b = node.info;
    if (a.launch != b.launch)
        failWithNote(b.where, differ("their launch mode"), first);
    if (bytesOf(a.input) != bytesOf(b.input))
        failWithNote(
            b.where,
            differ(fmt::format("their input, not take {} and {}", describe(b.input), describe(a.input))),
            first);
    if (a.writesInput != b.writesInput)
        failWithNote(b.where, differ("whether their input is RW"), first);
    if (a.gridFromRecord != b.gridFromRecord)
        graph.warnings.push_back({Severity::Warning, b.where,
                                  differ("whether their grid is fixed, by the specification. Direct3D 12 "
                                         "runs such a graph all the same, and so does gpulab")});
}

/// All nodes of one name are an array, however the outputs reach them.
void checkArrays(Topology& graph) {
    for (const Edge& edge : graph.edges)
        if (edge.from != edge.to && graph.nodes[edge.from].info.id.name == graph.nodes[edge.to].info.id.name)
            failKernel(graph.outputOf(edge).where,
                       fmt::format("{} targets {}, but members of one node array may not target each other",
                                   graph.nodes[edge.from].name, graph.nodes[edge.to].name));
    std::map<std::string, const Node*> firsts;
    for (const Node& node : graph.nodes)
        checkMember(graph, *firsts.try_emplace(node.info.id.name, &node).first->second, node);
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
    std::map<std::size_t, std::vector<std::size_t>> copies;
    for (const Edge& edge : graph.edges)
        if (users[edge.to] > 1) {
            std::vector<std::size_t>& ofOutput = copies[edge.from];
            ofOutput.resize(graph.nodes[edge.from].info.outputs.size(), 1);
            ofOutput[edge.output] = std::max(ofOutput[edge.output], users[edge.to]);
        }
    for (const auto& [node, ofOutput] : copies)
        hlsl::checkNodeMemory(graph.nodes[node].info, 0, ofOutput);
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

void checkLinks(Topology& graph) {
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
