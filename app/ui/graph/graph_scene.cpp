#include "ui/graph/graph_scene.h"

#include "base/quantity.h"

#include <cmath>

namespace gpulab {
namespace {

std::string launchLesson(const GraphReport::Node& node) {
    const auto [x, y, z] = node.groupSize;
    const std::string threads = z > 1   ? fmt::format("{} × {} × {} threads", x, y, z)
                                : y > 1 ? fmt::format("{} × {} threads", x, y)
                                        : quantity(x, "thread");
    if (node.launch == hlsl::Launch::Broadcasting)
        return fmt::format("Broadcasting launch: each record starts a whole grid of groups of {}, and all "
                           "of them see that one record.",
                           threads);
    if (node.launch == hlsl::Launch::Coalescing)
        return fmt::format("Coalescing launch: one group of {} gets a batch of records. Which records "
                           "share a batch is not promised; shuffle to see it change.",
                           threads);
    return "Thread launch: each record gets one thread, which has no group around it.";
}

} // namespace

Box GraphScene::cardOf(std::size_t node) const {
    const auto snap = [](ImVec2 point) { return ImVec2(std::round(point.x), std::round(point.y)); };
    const ImVec2 corner = toScreen(layout.cards[node].corner);
    return {snap(corner), snap(corner + ImVec2(GraphLayout::cardSize.x, GraphLayout::cardSize.y) * scale)};
}

Box GraphScene::labelOf(std::size_t edge) const {
    const ImVec2 centre = toScreen(layout.routes[edge].label);
    const ImVec2 half = ImVec2(GraphLayout::labelSize.x, GraphLayout::labelSize.y) * (scale / 2);
    return {centre - half, centre + half};
}

std::vector<ImVec2> GraphScene::curveOf(std::size_t edge) const {
    constexpr int pieces = 20;
    const auto& [points, top] = layout.routes[edge];
    const bool loop = graph.edges[edge].from == graph.edges[edge].to;
    std::vector<ImVec2> curve{toScreen(points[0])};
    for (std::size_t step = 1; step < points.size(); ++step)
        for (int piece = 1; piece <= pieces; ++piece) {
            const float t = static_cast<float>(piece) / pieces;
            const auto from = points[step - 1];
            const auto to = points[step];
            curve.push_back(toScreen(loop ? GraphLayout::Point{std::lerp(from.x, to.x, t * t * (3 - 2 * t)),
                                                               std::lerp(from.y, top.y, 4 * t * (1 - t))}
                                          : alongStep(from, to, t)));
        }
    return curve;
}

double GraphScene::millisecondsOf(std::size_t node) const {
    const PassTiming* timing = session.timings().findNode(graph.pass, graph.nodes[node].name);
    return timing && timing->runs > 0 ? timing->ms : graph.nodes[node].ms;
}

bool GraphScene::isAhead(const GraphReport::Node& node) const {
    return session.inspection.stepping() && node.level >= graph.levelsRun;
}

std::string describeNode(const GraphScene& scene, std::size_t index) {
    const GraphReport::Node& node = scene.graph.nodes[index];
    Names lines{fmt::format("{}, at {}:{}", node.name, fileNameOf(node.where.file), node.where.line)};
    if (node.level < 0) {
        lines.emplace_back("No chain of outputs leads here from the entry node, so it never runs.");
    } else {
        lines[0] +=
            fmt::format("\n{}, {}, {}", quantity(node.records, "record"),
                        quantity(node.groups, node.launch == hlsl::Launch::Thread ? "thread" : "group"),
                        formatMilliseconds(scene.millisecondsOf(index)));
        lines[0] += node.levels > 1
                        ? fmt::format("\nLevels {} to {}", node.level + 1, node.level + node.levels)
                        : fmt::format("\nLevel {}", node.level + 1);
    }
    if (scene.faulty == index)
        lines.emplace_back("This node made a mistake: see Problems.");
    if (node.waiting > 0)
        lines.push_back(fmt::format("In its queue for a later level: {}.", quantity(node.waiting, "record")));
    if (index == scene.graph.entry)
        lines.emplace_back("The entry node: its records come from the lesson, and start everything else.");
    lines.push_back(launchLesson(node));
    if (node.name.ends_with(']'))
        lines.emplace_back("One of a node array: the sender picks among them by index.");
    lines.emplace_back("Click for its source.");
    return join(lines, "\n\n");
}

std::string describeEdge(const GraphReport& graph, std::size_t index) {
    const GraphReport::Edge& edge = graph.edges[index];
    const bool empty = edge.recordType.empty();
    Names lines{fmt::format("{} → {}, through {}\n{}", graph.nodes[edge.from].name, graph.nodes[edge.to].name,
                            edge.output,
                            empty ? quantity(edge.records, "empty record")
                                  : quantity(edge.records, "record") + " of type " + edge.recordType)};
    if (edge.from == edge.to)
        lines.emplace_back("Recursion: the node sends records to itself, and runs on them one level later. "
                           "The count covers all levels.");
    lines.emplace_back(empty ? "An empty record holds no data: it only asks for a launch."
                             : "Click for a table of the records.");
    return join(lines, "\n\n");
}

} // namespace gpulab
