#pragma once

#include "model/graph_layout.h"
#include "model/lesson_session.h"
#include "ui/shell.h"

namespace gpulab {

/// One graph on screen, for one frame.
struct GraphScene {
    const Theme& theme;
    const LessonSession& session;
    const GraphReport& graph;
    const GraphLayout& layout;
    ImVec2 origin;
    float scale = 1; ///< Screen pixels for each of the layout's.
    std::optional<std::size_t> faulty;
    std::optional<std::size_t> hoveredNode;
    std::optional<std::size_t> hoveredEdge;

    ImVec2 toScreen(GraphLayout::Point point) const { return origin + ImVec2(point.x, point.y) * scale; }
    Box cardOf(std::size_t node) const;
    Box labelOf(std::size_t edge) const;
    /// Points along the edge, close enough to join with straight lines.
    std::vector<ImVec2> curveOf(std::size_t edge) const;
    /// Steadied as in the timings panel.
    double millisecondsOf(std::size_t node) const;
    /// The user has stepped to a level before the node's first.
    bool isAhead(const GraphReport::Node& node) const;
};

void paint(const GraphScene& scene, const Box& clip);

/// Tooltips: the exact figures, and what they mean.
std::string describeNode(const GraphScene& scene, std::size_t node);
std::string describeEdge(const GraphReport& graph, std::size_t edge);

} // namespace gpulab
