#include "formats/data_file.h"
#include "ui/panels/graph_panel.h"
#include "ui/views/view_context.h"

namespace gpulab {
namespace {

void drawRecordsHeader(Shell& shell, LessonSession& session, const std::string& title, const Box& box) {
    const Theme& theme = shell.theme;
    Inspection& inspection = session.inspection;
    drawRuleBelow(theme, box);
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
            askToExportRecords(shell, session);
        ImGui::EndPopup();
    }
    ImGui::SameLine(0, 0);
    if (flatButton(theme, Icon::Close, "##close", "Close the records"))
        inspection.select(std::nullopt);
}

} // namespace

void drawRecordsPanel(Shell& shell, LessonSession& session, Box box) {
    const Theme& theme = shell.theme;
    Inspection& inspection = session.inspection;
    const GraphReport& graph = *inspection.graph();
    const GraphReport::Edge& edge = *inspection.selected();
    drawRecordsHeader(shell, session, graph.nodes[edge.from].name + " → " + graph.nodes[edge.to].name,
                      box.cutTop(shell.headerHeight()));
    if (edge.records == 0)
        return drawMessage(theme, box,
                           session.inspection.stepping() ? "No records have gone this way yet."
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

void askToExportRecords(Shell& shell, LessonSession& session) {
    const Probe probe = session.inspection.table.probe;
    shell.fileQuestion = {"Export the records (.csv .npy .bin)",
                          "Export",
                          "records.csv",
                          true,
                          isDataFile,
                          [&session, probe](const std::string& file) {
                              session.worker.exportRaw({probe, file});
                          }};
}

} // namespace gpulab
