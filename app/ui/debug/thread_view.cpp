#include "ui/debug/thread_view.h"

#include "ui/debug/cell_grid.h"
#include "ui/debug/shared_memory_view.h"

namespace gpulab {

void ThreadView::drawVariable(Theme& theme, const ThreadInspector& inspector, std::uint32_t variable) {
    const std::uint32_t lane = inspector.trace().thread.lane;
    const std::string& name = inspector.trace().variables[variable].name;
    const std::string value = inspector.cursor().value(variable, lane);
    ImFont* font = theme.smallMono;
    ImGui::PushID(static_cast<int>(variable));
    if (ImGui::InvisibleButton(
            "variable", {std::max(1.0F, ImGui::GetContentRegionAvail().x), fontSize(font) + theme.px(4)}))
        watched_ = watched_ == name ? "" : name;
    ImGui::PopID();
    Box row = itemBox();
    if (watched_ == name || ImGui::IsItemHovered())
        fill(row, watched_ == name ? theme.colours.selection : theme.colours.hover, theme.px(3));
    tooltip(theme, fmt::format("{} = {}\nClick to see it in every thread.", name, value));
    row = row.inset(theme.px(4), 0);
    const std::string shown = elide(font, name, row.width() * 0.65F);
    drawText(font, {row.min.x, row.centre().y}, theme.colours.builtIn, shown, {0, 0.5F});
    drawText(font, {row.max.x, row.centre().y},
             inspector.cursor().changed(variable, lane) ? theme.colours.warning : theme.colours.text,
             elide(font, value, row.width() - textWidth(font, shown) - theme.px(8)), {1, 0.5F});
}

void ThreadView::drawVariables(Shell& shell, const ThreadInspector& inspector) {
    Theme& theme = shell.theme;
    const sim::Trace& trace = inspector.trace();
    const sim::TraceCursor& cursor = inspector.cursor();
    if (!inspector.reason().empty())
        wrapped(theme.colours.dimText, inspector.reason());
    if (!trace.cut.empty())
        wrapped(theme.colours.warning, trace.cut);
    const bool ended = trace.finished && cursor.position() + 1 == trace.steps.size();
    std::vector<std::uint32_t> globals;
    for (const sim::Trace::Frame& frame : cursor.stack()) {
        ImGui::Dummy({1, theme.px(4)});
        ImGui::PushID(&frame);
        sectionTitle(theme, frame.function + "()",
                     ended ? "has ended"
                           : fmt::format("{}:{}", fileNameOf(frame.where.file), frame.where.line));
        if (ImGui::IsItemClicked())
            shell.jumpTo = frame.where;
        for (const std::uint32_t variable : frame.variables)
            if (!trace.variables[variable].global && !trace.variables[variable].shared)
                drawVariable(theme, inspector, variable);
            else if (!trace.variables[variable].shared && !contains(globals, variable))
                globals.push_back(variable);
        ImGui::PopID();
    }
    const auto& events = cursor.step().events;
    if (!events.empty()) {
        ImGui::Dummy({1, theme.px(4)});
        sectionTitle(theme, "On this line, the thread");
        const FontScope mono(theme.smallMono);
        ImGui::Indent(theme.px(4));
        for (const std::string& event : events)
            wrapped(theme.colours.accent, event);
        ImGui::Unindent(theme.px(4));
    }
    if (globals.empty())
        return;
    ImGui::Dummy({1, theme.px(4)});
    sectionTitle(theme, "Globals");
    for (const std::uint32_t variable : globals)
        drawVariable(theme, inspector, variable);
}

void ThreadView::drawThreads(const Theme& theme, ThreadInspector& inspector) {
    const sim::Trace& trace = inspector.trace();
    const sim::TraceCursor& cursor = inspector.cursor();
    const std::uint32_t count = trace.groupSize[0] * trace.groupSize[1] * trace.groupSize[2];
    std::optional<std::uint32_t> watched;
    for (const sim::Trace::Frame& frame : cursor.stack())
        for (const std::uint32_t variable : frame.variables)
            if (!watched && trace.variables[variable].name == watched_)
                watched = variable;
    std::uint32_t here = 0;
    std::size_t widest = 0;
    for (std::uint32_t lane = 0; lane < count; ++lane) {
        here += cursor.state(lane) == sim::LaneState::Here;
        widest = watched ? std::max(widest, cursor.value(*watched, lane).size()) : 0;
    }
    sectionTitle(theme, watched ? watched_ + " in each thread" : "The group",
                 fmt::format("{} of {} threads are at this line", here, count));
    const ImVec2 size = watched ? cellSizeFor(theme, widest) : ImVec2(theme.px(6), theme.px(11));
    const Pane grid("grid", belowTitle(theme), {}, Pane::scrolling);
    drawCellGrid(theme, count, size, trace.thread.lane, [&](std::size_t index, const Box& box, bool pointed) {
        const auto lane = static_cast<std::uint32_t>(index);
        const sim::LaneState state = cursor.state(lane);
        const bool active = state == sim::LaneState::Here;
        fill(box,
             active                               ? faded(theme.colours.accent, watched ? 0.25F : 0.75F)
             : state == sim::LaneState::Elsewhere ? theme.colours.raised
                                                  : theme.colours.code,
             theme.px(2));
        if (lane == trace.thread.lane || pointed)
            ImGui::GetWindowDrawList()->AddRect(box.min, box.max, theme.colours.text, theme.px(2), 0,
                                                theme.px(2));
        if (watched)
            drawCellText(theme, box, active ? theme.colours.text : theme.colours.dimText,
                         cursor.value(*watched, lane));
        if (!pointed)
            return;
        tooltip(theme, fmt::format("Thread {} {}.{}\nClick to inspect it.", lane,
                                   active                               ? "is at this line"
                                   : state == sim::LaneState::Elsewhere ? "took another branch, and waits"
                                                                        : "has finished",
                                   watched ? "\n" + watched_ + " = " + cursor.value(*watched, lane) : ""));
        if (ImGui::IsMouseClicked(ImGuiMouseButton_Left) && lane != trace.thread.lane)
            inspector.switchTo(inspector.dispatch().id, trace.thread.groupIndex, lane);
    });
}

void ThreadView::draw(Shell& shell, ThreadInspector& inspector, Box box) {
    const Theme& theme = shell.theme;
    const FontScope font(theme.small);
    const ImVec2 padding{theme.px(10), theme.px(6)};
    const Box left = split(theme, "variables", box, Axis::X, share_);
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {theme.px(6), theme.px(2)});
    {
        const Pane pane("own", left, padding, Pane::scrolling);
        drawVariables(shell, inspector);
    }
    const auto& variables = inspector.trace().variables;
    const auto shared = std::ranges::count(variables, true, &sim::Trace::Variable::shared);
    const bool hasShared = shared > 0;
    {
        const Pane pane("threads", hasShared ? box.cutTop(std::min(theme.px(120), box.height() / 2)) : box,
                        padding);
        drawThreads(theme, inspector);
    }
    if (hasShared) {
        fill(box.cutTop(theme.px(1)), theme.colours.border);
        // A single variable scrolls under its own title.
        const Pane pane("shared", box, padding, shared == 1 ? Pane::fixed : Pane::scrolling);
        for (std::uint32_t index = 0; index < variables.size(); ++index)
            if (variables[index].shared)
                drawSharedVariable(theme, inspector, index);
    }
    ImGui::PopStyleVar();
}

} // namespace gpulab
