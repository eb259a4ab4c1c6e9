#include "graph/schedule.h"

#include "graph/node_facts.h"

#include <cmath>

namespace gpulab::graph {
namespace {

/// A step's number takes 16 bits of a sort key, and steps are groups along one axis of the planner.
constexpr std::size_t mostSteps = 65535;

std::uint64_t bounded(double count) {
    return static_cast<std::uint64_t>(std::min(std::ceil(count), 0x1p32));
}

double inputOf(const Schedule::Step& step, const Counts& counts) {
    double sum = 0;
    for (const std::size_t queue : step.inputs)
        sum += static_cast<double>(counts[queue]);
    return sum;
}

} // namespace

Schedule makeSchedule(const Topology& graph) {
    Schedule schedule;
    std::vector<std::vector<std::size_t>> stepsOf(graph.nodes.size());
    for (int level = 0; level < graph.levels; ++level)
        for (std::size_t i = 0; i < graph.nodes.size(); ++i) {
            const Topology::Node& node = graph.nodes[i];
            if (node.level < 0 || level < node.level || level >= node.level + node.levels)
                continue;
            if (schedule.steps.size() == mostSteps)
                failKernel(node.info.where,
                           fmt::format("the graph has more than {} nodes, counting each level of "
                                       "recursion",
                                       formatCount(mostSteps)));
            stepsOf[i].push_back(schedule.steps.size());
            schedule.steps.push_back({i, level, static_cast<unsigned>(node.level + node.levels - 1 - level)});
        }

    const auto addQueue = [&](Schedule::Queue queue, std::size_t consumer) {
        schedule.steps[consumer].inputs.push_back(schedule.queues.size());
        schedule.queues.push_back(std::move(queue));
        return schedule.queues.size() - 1;
    };
    addQueue({.recordWords = recordWords(graph.nodes[graph.entry].info.input)}, stepsOf[graph.entry][0]);
    for (std::size_t index = 0; index < graph.edges.size(); ++index) {
        const Topology::Edge& edge = graph.edges[index];
        const std::vector<std::size_t>& producers = stepsOf[edge.from];
        const hlsl::OutputInfo& output = graph.outputOf(edge);
        const Schedule::Queue whole{
            index,
            fmt::format("{}.{}->{}", graph.nodes[edge.from].name, output.name, graph.nodes[edge.to].name),
            recordWords(output.record), budgetOf(graph.nodes[edge.from].info, edge.output)};
        std::optional<std::size_t> queue;
        for (std::size_t depth = 0; depth < producers.size(); ++depth) {
            if (edge.from == edge.to) {
                Schedule::Queue part = whole;
                part.name += fmt::format("@{}", depth);
                queue.reset();
                if (depth + 1 < producers.size())
                    queue = addQueue(std::move(part), producers[depth + 1]);
            } else if (depth == 0) {
                queue = addQueue(whole, stepsOf[edge.to][0]);
            }
            schedule.steps[producers[depth]].outputs.emplace_back(index, queue);
        }
    }
    for (Schedule::Step& step : schedule.steps)
        if (const std::size_t owner = graph.nodes[step.node].owner; owner != step.node)
            step.inputs = schedule.steps[stepsOf[owner][0]].inputs;
    return schedule;
}

Counts worstCase(const Topology& graph, const Schedule& schedule, std::uint64_t entryRecords) {
    Counts most(schedule.queues.size());
    most[0] = entryRecords;
    for (const Schedule::Step& step : schedule.steps) {
        const hlsl::NodeInfo& node = graph.nodes[step.node].info;
        double groups = inputOf(step, most);
        if (node.launch == hlsl::Launch::Broadcasting)
            groups *= static_cast<double>(node.grid[0]) * node.grid[1] * node.grid[2];
        for (const auto& [edge, queue] : step.outputs)
            if (queue)
                most[*queue] =
                    bounded(static_cast<double>(most[*queue]) + groups * schedule.queues[*queue].budget);
    }
    return most;
}

Counts extrapolate(const Schedule& schedule, const Counts& sent, const Counts& capacities) {
    Counts stored = sent;
    for (std::size_t i = 0; i < sent.size(); ++i)
        stored[i] = std::min(sent[i], capacities[i]);
    Counts expected = sent;
    for (const Schedule::Step& step : schedule.steps) {
        const double factor = inputOf(step, expected) / std::max(inputOf(step, stored), 1.0);
        for (const auto& [edge, queue] : step.outputs)
            if (queue)
                expected[*queue] =
                    std::max(expected[*queue], bounded(static_cast<double>(sent[*queue]) * factor));
    }
    return expected;
}

} // namespace gpulab::graph
