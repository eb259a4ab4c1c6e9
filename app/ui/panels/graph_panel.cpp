#include "ui/panels/graph_panel.h"

namespace gpulab {
namespace {

void drawChooser(Shell& shell, Inspection& inspection, const GraphReport& graph, float width) {
    if (inspection.graphs().size() < 2)
        return shell.headerTitle("Graph");
    if (!beginDropDown(shell.theme, "pass", graph.pass, width, shell.theme.colours.text))
        return;
    for (const GraphReport& each : inspection.graphs())
        if (ImGui::MenuItem(each.pass.c_str(), nullptr, &each == &graph))
            inspection.choose(each.pass);
    ImGui::EndPopup();
}

bool button(const Theme& theme, Icon icon, const std::string& text, const char* tip, bool enabled,
            bool active = false) {
    ImGui::BeginDisabled(!enabled);
    const bool clicked = flatButton(theme, icon, text, tip, active);
    ImGui::EndDisabled();
    ImGui::SameLine(0, theme.px(2));
    return clicked;
}

void drawStepper(const Theme& theme, Inspection& inspection, const GraphReport& graph, bool roomy) {
    if (button(theme, Icon::Left, "##back", "One level back (Shift+F11)", inspection.controls.levels != 0))
        inspection.previousLevel();
    const int shown =
        inspection.stepping() ? std::min(inspection.controls.levels, graph.levels) : graph.levels;
    // A fixed width keeps the buttons under the pointer.
    const char* word = roomy ? "level " : "";
    ImGui::Dummy({textWidth(theme.body, fmt::format("{0}{1} of {1}", word, graph.levels)) + theme.px(8),
                  ImGui::GetFrameHeight()});
    drawText(theme.body, (ImGui::GetItemRectMin() + ImGui::GetItemRectMax()) * 0.5F,
             inspection.stepping() ? theme.colours.accent : theme.colours.dimText,
             fmt::format("{}{} of {}", word, shown, graph.levels), {0.5F, 0.5F});
    tooltip(theme, "gpulab runs a graph level by level: the entry node, then the nodes that it sent records "
                   "to, and so on. Other implementations may overlap the levels.");
    ImGui::SameLine(0, theme.px(2));
    if (button(theme, Icon::Right, "##next",
               inspection.stepping() ? "Run the next level too (F11)" : "Start stepping, from level 1 (F11)",
               graph.levels > 1 || inspection.stepping()))
        inspection.nextLevel();
    if (button(theme, Icon::None, "All", "Run all levels (Ctrl+F11)", inspection.stepping()))
        inspection.allLevels();
}

void drawControls(Shell& shell, Inspection& inspection, const GraphReport& graph) {
    const Theme& theme = shell.theme;
    const bool roomy = ImGui::GetWindowWidth() >= theme.px(420);
    drawChooser(shell, inspection, graph, std::max(theme.px(60), ImGui::GetWindowWidth() - theme.px(370)));
    ImGui::SameLine(0, theme.px(roomy ? 14 : 2));
    drawStepper(theme, inspection, graph, roomy);
    ImGui::SameLine(0, theme.px(roomy ? 14 : 2));
    const bool shuffled = inspection.controls.shuffle != 0;
    if (button(theme, Icon::Shuffle, roomy ? "Shuffle" : "##shuffle",
               "A work graph promises neither the order of records nor which of them share a batch. Shuffle "
               "both, to see whether your result depends on them (Ctrl+M)",
               true, shuffled))
        inspection.toggleShuffle();
    if (shuffled &&
        button(theme, Icon::Reset, roomy ? "Again" : "##again", "Shuffle again (Ctrl+Shift+M)", true))
        inspection.shuffleAgain();
}

} // namespace

void GraphPanel::draw(Shell& shell, LessonSession& session, Box box) {
    const Theme& theme = shell.theme;
    Inspection& inspection = session.inspection;
    shell.header(box, PaneId::Graph, [&] {
        inspection.graph() ? drawControls(shell, inspection, *inspection.graph())
                           : shell.headerTitle("Graph");
    });
    const GraphReport* graph = inspection.graph();
    if (!graph)
        return drawMessage(theme, box,
                           session.stale()            ? "The graph has not run: see Problems."
                           : session.worker.waiting() ? "Loading…"
                                                      : "No graph pass ran in this frame.");
    canvas_.draw(shell, session, *graph, box);
    if (session.stale() && !session.problems.showsMistake()) {
        const Pane above("stale", box, {}, Pane::fixed | ImGuiWindowFlags_NoInputs);
        drawBadge(theme, box.min + ImVec2(theme.px(6), theme.px(6)), {}, "stale: last good graph",
                  badgeAmber);
    }
}

} // namespace gpulab
