#include "graph/faults.h"

#include "graph/node_facts.h"

namespace gpulab::graph {
namespace {

using arena::FaultKind;

std::string records(std::uint64_t count) {
    return fmt::format("{} record{}", formatCount(count), count == 1 ? "" : "s");
}

std::string overBudget(const hlsl::NodeInfo& node, std::size_t index, std::uint32_t count) {
    const hlsl::OutputInfo& output = node.outputs.at(index);
    const bool isThread = node.launch == hlsl::Launch::Thread;
    const bool shares = std::count_if(node.outputs.begin(), node.outputs.end(),
                                      [&](const auto& each) { return each.budget == output.budget; }) > 1;
    return fmt::format("asks for {}{} in one {} from '{}'{}, but MaxRecords is {}",
                       isThread ? "" : "at least ", records(count), isThread ? "thread" : "group",
                       output.name, shares ? " and the outputs that share its budget" : "",
                       budgetOf(node, index));
}

std::string noTarget(const hlsl::OutputInfo& output, std::uint32_t element) {
    if (output.isArray && element >= output.arraySize)
        return fmt::format("sends records to {}[{}], but that array's size is {}", output.name, element,
                           output.arraySize);
    return fmt::format("sends records through '{}' to {}[{}], but there is no such node; ask IsValid() first",
                       output.name, output.target.name, std::uint64_t{output.target.index} + element);
}

std::string mistakeAtSite(const arena::FaultRecord& fault, const hlsl::NodeInfo& node) {
    const auto [site, a, b, unused] = fault.numbers;
    switch (fault.kind) {
    case FaultKind::OverBudget: return overBudget(node, a, b);
    case FaultKind::NoTarget: return noTarget(node.outputs.at(a), b);
    case FaultKind::TooDeep:
        return fmt::format(
            "recurses deeper than its NodeMaxRecursionDepth of {}; send no records to itself once "
            "GetRemainingRecursionLevels() is 0",
            node.maxRecursionDepth);
    case FaultKind::NotComplete:
        return "ends without calling OutputComplete() on these records; it is needed even for 0 records";
    case FaultKind::CompleteTwice:
        return "calls OutputComplete() on a copy of records that are already complete";
    case FaultKind::NullRecords:
        return "uses output records after OutputComplete(), or before it has got any";
    case FaultKind::OutputRange: return fmt::format("uses output record {}, but asked for {}", a, records(b));
    case FaultKind::InputRange:
        return fmt::format("uses input record {}, but this group got {}", a, records(b));
    case FaultKind::SharingTwice: return "calls FinishedCrossGroupSharing() a second time";
    default: return fmt::format("sends more than {} along one edge", records(~arena::Word{0}));
    }
}

[[noreturn]] void failGrid(const arena::FaultRecord& fault, const Topology& graph, const Schedule& schedule,
                           const ArenaLayout& layout) {
    const Schedule::Step& step = schedule.steps.at(fault.stepsBegun - 1);
    const Topology::Node& node = graph.nodes[step.node];
    const auto [address, x, y, z] = fault.numbers;
    std::optional<std::size_t> edge;
    for (const std::size_t queue : step.inputs)
        if (layout.queues[queue].base <= address)
            edge = schedule.queues[queue].edge;
    Diagnostics messages{
        {Severity::Error, node.info.where,
         fmt::format(
             "node {} gets a record from {} that asks for {} x {} x {} groups, but its NodeMaxDispatchGrid "
             "is {} x {} x {}",
             node.name, edge ? graph.nodes[graph.edges[*edge].from].name : "the lesson", x, y, z,
             node.info.grid[0], node.info.grid[1], node.info.grid[2])}};
    if (edge)
        messages.push_back({Severity::Note, graph.outputOf(graph.edges[*edge]).where,
                            "the record came through this output"});
    throw Error(Fault::Kernel, messages);
}

} // namespace

void failWithFault(const arena::FaultRecord& fault, const Topology& graph, const Schedule& schedule,
                   const ArenaLayout& layout, const std::vector<Location>& sites) {
    const Topology::Node& node = graph.nodes[schedule.steps.at(fault.stepsBegun - 1).node];
    if (fault.kind == FaultKind::GridTooLarge)
        failGrid(fault, graph, schedule, layout);
    if (fault.kind == FaultKind::TooMuchWork)
        failKernel(node.info.where, fmt::format("node {} would run on more than {} groups or records at once",
                                                node.name, formatCount(arena::mostGroups)));
    const arena::Word site = fault.numbers[0];
    failKernel(site < sites.size() ? sites[site] : node.info.where,
               fmt::format("node {} {}", node.name, mistakeAtSite(fault, node.info)));
}

} // namespace gpulab::graph
