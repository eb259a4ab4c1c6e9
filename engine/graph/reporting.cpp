#include "graph/reporting.h"

namespace gpulab::graph {

std::vector<std::pair<std::size_t, std::size_t>> reportedEdges(const Topology& graph) {
    std::vector<std::vector<std::size_t>> users(graph.nodes.size());
    for (std::size_t i = 0; i < graph.nodes.size(); ++i)
        users[graph.nodes[i].owner].push_back(i);
    std::vector<std::pair<std::size_t, std::size_t>> edges;
    for (std::size_t i = 0; i < graph.edges.size(); ++i)
        for (const std::size_t user : users[graph.edges[i].to])
            edges.emplace_back(i, user);
    return edges;
}

GraphReport makeReport(const Topology& graph, const Schedule& schedule, const RunResults& results) {
    GraphReport report{.entry = graph.entry, .levels = graph.levels, .levelsRun = results.levelsRun};
    for (const Topology::Node& node : graph.nodes)
        report.nodes.push_back(
            {node.name, node.info.where, node.info.launch, node.info.groupSize, node.level, node.levels});
    for (std::size_t i = 0; i < schedule.steps.size(); ++i) {
        const Schedule::Step& step = schedule.steps[i];
        const arena::Plan& plan = results.plans[i];
        GraphReport::Node& node = report.nodes[step.node];
        node.records += plan.records;
        node.groups += node.launch == hlsl::Launch::Thread ? plan.records : plan.groups;
        for (const std::size_t queue : step.inputs)
            node.waiting += step.level < results.levelsRun ? 0 : results.sent[queue];
    }

    Counts perEdge(graph.edges.size());
    for (std::size_t i = 0; i < schedule.queues.size(); ++i)
        if (const std::optional<std::size_t> edge = schedule.queues[i].edge)
            perEdge[*edge] += results.sent[i];
    for (const auto& [index, to] : reportedEdges(graph)) {
        const Topology::Edge& edge = graph.edges[index];
        const hlsl::OutputInfo& output = graph.outputOf(edge);
        report.edges.push_back(
            {edge.from, to, output.name, output.where, output.record ? output.record->layout.typeName : "",
             perEdge[index],
             fmt::format("{}.{}->{}", graph.nodes[edge.from].name, output.name, graph.nodes[to].name)});
    }
    return report;
}

} // namespace gpulab::graph
