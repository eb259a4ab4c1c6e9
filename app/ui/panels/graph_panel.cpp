#include "ui/panels/graph_panel.h"

#include "base/formats/data_file.h"
#include "ui/views/view_context.h"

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

void drawRecordsHeader(Shell& shell, Playground& playground, const std::string& title, const Box& box) {
    const Theme& theme = shell.theme;
    Inspection& inspection = playground.inspection;
    fill({{box.min.x, box.max.y - theme.px(1)}, box.max}, theme.colours.border);
    const Pane pane("records header", box, {theme.px(3), theme.px(3)});
    const float buttons = 2 * ImGui::GetFrameHeight();
    drawText(theme.bold, {box.min.x + theme.px(8), box.centre().y}, theme.colours.text,
             elide(theme.bold, title, box.width() - buttons - theme.px(14)), {0, 0.5F});
    ImGui::SetCursorPosX(box.width() - buttons - theme.px(3));
    if (flatButton(theme, Icon::Options, "##options", "Hex, source, export"))
        ImGui::OpenPopup("options");
    if (beginPopupBelow("options")) {
        ImGui::MenuItem("Hex", nullptr, &inspection.table.hex);
        if (ImGui::MenuItem("Go to the output"))
            shell.jumpTo = inspection.selected()->where;
        if (ImGui::MenuItem("Export the records…", "Ctrl+Shift+E", false,
                            inspection.wantedRecords().has_value()))
            askToExportRecords(shell, playground);
        ImGui::EndPopup();
    }
    ImGui::SameLine(0, 0);
    if (flatButton(theme, Icon::Close, "##close", "Close the records"))
        inspection.select(std::nullopt);
}

} // namespace

void GraphPanel::draw(Shell& shell, Playground& playground, Box box) {
    const Theme& theme = shell.theme;
    Inspection& inspection = playground.inspection;
    shell.header(box, PaneId::Graph, [&] {
        inspection.graph() ? drawControls(shell, inspection, *inspection.graph())
                           : shell.headerTitle("Graph");
    });
    const GraphReport* graph = inspection.graph();
    if (!graph)
        return drawMessage(theme, box,
                           playground.stale()     ? "The graph has not run: see Problems."
                           : playground.waiting() ? "Loading…"
                                                  : "No graph pass ran in this frame.");
    canvas_.draw(shell, playground, *graph, box);
    if (playground.stale() && !playground.showsMistake()) {
        const Pane above("stale", box, {}, Pane::fixed | ImGuiWindowFlags_NoInputs);
        drawBadge(theme, box.min + ImVec2(theme.px(6), theme.px(6)), {}, "stale: last good graph",
                  badgeAmber);
    }
}

void drawRecordsPanel(Shell& shell, Playground& playground, Box box) {
    const Theme& theme = shell.theme;
    Inspection& inspection = playground.inspection;
    const GraphReport& graph = *inspection.graph();
    const GraphReport::Edge& edge = *inspection.selected();
    drawRecordsHeader(shell, playground, graph.nodes[edge.from].name + " → " + graph.nodes[edge.to].name,
                      box.cutTop(shell.headerHeight()));
    if (edge.records == 0)
        return drawMessage(theme, box,
                           playground.inspection.stepping() ? "No records have gone this way yet."
                                                            : "No records went this way.");
    if (edge.recordType.empty())
        return drawMessage(theme, box,
                           counted(edge.records, "empty record") +
                               ". An empty record holds no data: it only asks for a launch.");
    const ViewData& data = inspection.tableData;
    if (data.request.probe != inspection.table.probe)
        return;
    if (!data.content.summary || data.content.summary->shape.count == 0)
        return drawMessage(theme, box, data.content.problem);

    const std::size_t kept = data.content.summary->shape.count;
    const Box footer = box.cutBottom(fontSize(theme.small) + theme.px(7)).inset(theme.px(8), theme.px(3));
    const std::string size = fmt::format("{} x {}", formatCount(edge.records), edge.recordType);
    drawText(theme.small, footer.min, theme.colours.dimText,
             elide(theme.small,
                   kept < edge.records ? fmt::format("The first {} of {}", formatCount(kept), size) : size,
                   footer.width()));
    if (box.empty())
        return;
    const Pane pane("records", box);
    drawTable(theme, inspection.table, data, box);
}

void askToExportRecords(Shell& shell, Playground& playground) {
    const Probe probe = playground.inspection.table.probe;
    shell.fileQuestion = {"Export the records (.csv .npy .bin)",
                          "Export",
                          "records.csv",
                          true,
                          isDataFile,
                          [&playground, probe](const std::string& file) {
                              playground.exportRaw({probe, file});
                          }};
}

} // namespace gpulab
