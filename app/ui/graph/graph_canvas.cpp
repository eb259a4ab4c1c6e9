#include "ui/graph/graph_canvas.h"

#include <cmath>

namespace gpulab {
namespace {

float distanceToSegment(ImVec2 point, ImVec2 from, ImVec2 to) {
    const auto dot = [](ImVec2 a, ImVec2 b) { return a.x * b.x + a.y * b.y; };
    const ImVec2 along = to - from;
    const float t = std::clamp(dot(point - from, along) / std::max(dot(along, along), 1e-6F), 0.0F, 1.0F);
    const ImVec2 gap = point - (from + along * t);
    return std::sqrt(dot(gap, gap));
}

void findHovered(GraphScene& scene, ImVec2 pointer) {
    for (std::size_t node = 0; node < scene.graph.nodes.size(); ++node)
        if (scene.cardOf(node).contains(pointer)) {
            scene.hoveredNode = node;
            return;
        }
    float nearest = scene.theme.px(7);
    for (std::size_t edge = 0; edge < scene.graph.edges.size(); ++edge) {
        const std::vector<ImVec2> curve = scene.curveOf(edge);
        float distance = scene.labelOf(edge).contains(pointer) ? -1 : INFINITY;
        for (std::size_t i = 1; i < curve.size(); ++i)
            distance = std::min(distance, distanceToSegment(pointer, curve[i - 1], curve[i]));
        if (distance <= nearest) {
            nearest = distance;
            scene.hoveredEdge = edge;
        }
    }
}

} // namespace

float GraphCanvas::fittingScale(const Theme& theme, const Box& box) const {
    const Box room = box.inset(theme.px(10), theme.px(12));
    // Text is sharpest at its own size, so a small graph is not blown up.
    return std::clamp(std::min(room.width() / layout_.size.x, room.height() / layout_.size.y), 0.001F,
                      theme.scale());
}

void GraphCanvas::zoomAndPan(const Theme& theme, const Box& box) {
    const ImGuiIO& io = ImGui::GetIO();
    const float fitting = fittingScale(theme, box);
    const double width = layout_.size.x * fitting * camera_.zoom;
    const double height = layout_.size.y * fitting * camera_.zoom;
    if (ImGui::IsItemActivated())
        dragged_ = false;
    if (ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left)) {
        dragged_ = true;
        camera_.x -= io.MouseDelta.x / width;
        camera_.y -= io.MouseDelta.y / height;
    }
    if (ImGui::IsItemHovered() && io.MouseWheel != 0) {
        const double zoom = std::clamp<double>(camera_.zoom * std::pow(1.25, io.MouseWheel), 1,
                                               theme.px(150) / 100 / fitting);
        // The point under the pointer stays there.
        const ImVec2 offset = (io.MousePos - box.centre()) * static_cast<float>(1 - camera_.zoom / zoom);
        camera_ =
            zoom == 1 ? Camera{} : Camera{camera_.x + offset.x / width, camera_.y + offset.y / height, zoom};
    }
    camera_.x = std::clamp(camera_.x, 0.0, 1.0);
    camera_.y = std::clamp(camera_.y, 0.0, 1.0);
}

void GraphCanvas::draw(Shell& shell, LessonSession& session, const GraphReport& graph, const Box& box) {
    const Theme& theme = shell.theme;
    if (box.empty() || graph.nodes.empty())
        return;
    if (!sameShape(graph, laidOut_)) {
        if (graph.pass != laidOut_.pass)
            fit();
        laidOut_ = graph;
        layout_ = layOut(graph);
        for (const GraphReport::Node& node : graph.nodes)
            shell.theme.needGlyphs(node.name);
    }
    const Pane pane("canvas", box);
    fill(box, theme.colours.code);
    const bool released = ImGui::InvisibleButton("graph", box.size());
    zoomAndPan(theme, box);
    const auto scale = static_cast<float>(fittingScale(theme, box) * camera_.zoom);
    const ImVec2 origin =
        box.centre() - ImVec2(camera_.x * layout_.size.x, camera_.y * layout_.size.y) * scale;
    GraphScene scene{theme,
                     session,
                     graph,
                     layout_,
                     {std::round(origin.x), std::round(origin.y)},
                     scale,
                     nodeAtFault(graph, session.problems.runDiagnostics())};
    if (ImGui::IsItemHovered())
        findHovered(scene, ImGui::GetMousePos());
    paint(scene, box);

    const bool clicked = released && !dragged_;
    Inspection& inspection = session.inspection;
    if (scene.hoveredNode) {
        tooltip(theme, describeNode(scene, *scene.hoveredNode));
        if (clicked)
            shell.jumpTo = graph.nodes[*scene.hoveredNode].where;
    } else if (scene.hoveredEdge) {
        tooltip(theme, describeEdge(graph, *scene.hoveredEdge));
        if (clicked)
            inspection.select(inspection.selected() == &graph.edges[*scene.hoveredEdge] ? std::nullopt
                                                                                        : scene.hoveredEdge);
    } else if (ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) {
        fit();
    }
    if (scene.hoveredNode || scene.hoveredEdge)
        ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
}

} // namespace gpulab
