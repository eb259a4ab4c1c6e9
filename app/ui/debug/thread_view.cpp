#include "ui/debug/thread_view.h"

#include "ui/views/view_context.h"

#include <bit>

namespace gpulab {
namespace {

void sectionTitle(const Theme& theme, const std::string& title, const std::string& remark = "") {
    label(theme.colours.text, title);
    ImGui::SameLine();
    label(theme.colours.dimText, elide(theme.small, remark, ImGui::GetContentRegionAvail().x));
}

/// Rows of a power of two of cells, at most a warp's, each with the index of its first. Only those in
/// view are painted. `paint` is told whether the pointer is on the cell. The pane scrolls to `reveal` when
/// that changes.
void drawCellGrid(const Theme& theme, std::size_t count, ImVec2 least, std::optional<std::size_t> reveal,
                  const std::function<void(std::size_t, const Box&, bool)>& paint) {
    const float margin = textWidth(theme.smallMono, std::to_string(count)) + theme.px(6);
    const float width = std::max(1.0F, ImGui::GetContentRegionAvail().x - margin);
    const std::size_t columns = std::bit_floor(
        std::clamp<std::size_t>(static_cast<std::size_t>(width / least.x), 1, sim::modelLanes));
    const ImVec2 cell{static_cast<float>(static_cast<int>(width / columns)), least.y};
    const std::size_t rows = (count + columns - 1) / columns;
    const ImVec2 origin = ImGui::GetCursorScreenPos() + ImVec2(0, theme.px(2));
    const int wanted = reveal ? static_cast<int>(*reveal / columns) : -1;
    if (std::exchange(*ImGui::GetStateStorage()->GetIntRef(ImGui::GetID("revealed"), -1), wanted) != wanted &&
        reveal) {
        const float top = origin.y + cell.y * wanted - ImGui::GetWindowPos().y;
        if (top < 0 || top + cell.y > ImGui::GetWindowHeight())
            ImGui::SetScrollFromPosY(top);
    }
    ImGui::Dummy({margin + width, cell.y * rows + theme.px(4)});
    const bool hovered = ImGui::IsItemHovered();
    for (std::size_t row = 0; row < rows; ++row) {
        const ImVec2 start = origin + ImVec2(margin, cell.y * row);
        if (!ImGui::IsRectVisible(start, start + cell))
            continue;
        if (cell.y >= fontSize(theme.smallMono) || row % 2 == 0)
            drawText(theme.smallMono, start + ImVec2(-theme.px(6), cell.y / 2), theme.colours.dimText,
                     std::to_string(row * columns), {1, 0.5F});
        for (std::size_t column = 0; column < columns && row * columns + column < count; ++column) {
            const ImVec2 corner = start + ImVec2(cell.x * column, 0);
            const Box box{corner, corner + cell};
            paint(row * columns + column, {box.min, box.max - ImVec2(theme.px(1), theme.px(1))},
                  hovered && box.contains(ImGui::GetMousePos()));
        }
    }
}

/// What lies below a title, for a grid to scroll in while the title stays.
Box belowTitle(const Theme& theme) {
    return {ImGui::GetCursorScreenPos(),
            ImGui::GetWindowPos() + ImGui::GetWindowSize() - ImVec2(theme.px(4), theme.px(2))};
}

ImVec2 cellSizeFor(const Theme& theme, std::size_t characters) {
    return {textWidth(theme.smallMono, "0") * std::clamp<std::size_t>(characters, 2, 24) + theme.px(4),
            fontSize(theme.smallMono) + theme.px(3)};
}

void drawCellText(const Theme& theme, const Box& box, ImU32 colour, const std::string& text) {
    drawText(theme.smallMono, {box.max.x - theme.px(2), box.centre().y}, colour,
             elide(theme.smallMono, text, box.width() - theme.px(2)), {1, 0.5F});
}

/// An array of arrays counts as one long row of their elements.
struct SharedElements {
    const Layout* element;
    std::vector<const Layout*> arrays;
    std::size_t count = 1;

    explicit SharedElements(const Layout& layout) : element(&layout) {
        while (element->kind == Layout::Kind::Array && (arrays.empty() || element->length > 4)) {
            arrays.push_back(element);
            count *= element->length;
            element = &element->children[0];
        }
    }
    std::string extents() const {
        Names lengths;
        for (const Layout* array : arrays)
            lengths.push_back(formatCount(array->length));
        return join(lengths, " x ") + (arrays.size() > 1 ? ", row after row" : "");
    }
    /// The offset in bytes, and the subscripts.
    std::pair<std::size_t, std::string> locate(std::size_t index) const {
        std::pair<std::size_t, std::string> place;
        for (auto array = arrays.rbegin(); array != arrays.rend(); index /= (*array++)->length) {
            place.first += index % (*array)->length * (*array)->stride;
            place.second.insert(0, fmt::format("[{}]", index % (*array)->length));
        }
        return place;
    }
};

void drawSharedVariable(const Theme& theme, const ThreadInspector& inspector, std::uint32_t index) {
    const sim::Trace::Variable& variable = inspector.trace().variables[index];
    const sim::TraceCursor& cursor = inspector.cursor();
    const std::string_view bytes = cursor.bytes(index, 0);
    sectionTitle(theme, "shared " + variable.name,
                 bytes.empty() ? "too large to record" : SharedElements(variable.layout).extents());
    if (bytes.empty())
        return;
    const SharedElements elements(variable.layout);
    const auto valueAt = [&](std::size_t offset) {
        const Layout& element = *elements.element;
        return element.kind == Layout::Kind::Scalar && !isInteger(element.scalar)
                   ? shortNumber(loadScalar(element.scalar, bytes.data() + offset))
                   : sim::formatValue(element, bytes.data() + offset, 4);
    };
    std::size_t widest = 0;
    for (std::size_t i = 0; i < elements.count; i += 1 + elements.count / 512)
        widest = std::max(widest, valueAt(elements.locate(i).first).size());
    const ImVec2 size = cellSizeFor(theme, std::max<std::size_t>(widest, 5));
    const auto touches = [&](const std::string& subscripts) {
        return std::ranges::any_of(cursor.step().events, [&](const std::string& event) {
            const std::string name = " " + variable.name + subscripts;
            const std::size_t at = event.find(name);
            return at != std::string::npos && !isIdentifierChar(event[at + name.size()]);
        });
    };
    std::optional<std::size_t> first;
    for (std::size_t i = touches("") ? 0 : elements.count; i < elements.count && !first; ++i)
        if (touches(elements.locate(i).second))
            first = i;
    std::optional<Pane> grid;
    if (std::ranges::count(inspector.trace().variables, true, &sim::Trace::Variable::shared) == 1)
        grid.emplace("grid", belowTitle(theme), ImVec2(), Pane::scrolling);
    ImGui::PushID(static_cast<int>(index));
    drawCellGrid(theme, elements.count, size, first, [&](std::size_t i, const Box& box, bool pointed) {
        const auto [offset, subscripts] = elements.locate(i);
        const bool changed = cursor.changed(index, 0, offset, elements.element->size);
        const std::string name = variable.name + subscripts;
        const bool touched = touches(subscripts);
        fill(box, changed ? faded(theme.colours.warning, 0.22F) : theme.colours.code, theme.px(2));
        if (touched)
            ImGui::GetWindowDrawList()->AddRect(box.min, box.max, theme.colours.accent, theme.px(2), 0,
                                                theme.px(2));
        drawCellText(theme, box, changed || touched ? theme.colours.text : theme.colours.dimText,
                     valueAt(offset));
        if (pointed)
            tooltip(theme, name + " = " + sim::formatValue(*elements.element, bytes.data() + offset) +
                               (changed ? "\nChanged since the step before." : "") +
                               (touched ? "\nThis thread uses it on this line." : ""));
    });
    ImGui::PopID();
}

} // namespace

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
    Box row{ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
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
    const bool hasShared = std::ranges::any_of(variables, &sim::Trace::Variable::shared);
    {
        const Pane pane("threads", hasShared ? box.cutTop(std::min(theme.px(120), box.height() / 2)) : box,
                        padding);
        drawThreads(theme, inspector);
    }
    if (hasShared) {
        fill(box.cutTop(theme.px(1)), theme.colours.border);
        const Pane pane("shared", box, padding, Pane::scrolling);
        for (std::uint32_t index = 0; index < variables.size(); ++index)
            if (variables[index].shared)
                drawSharedVariable(theme, inspector, index);
    }
    ImGui::PopStyleVar();
}

} // namespace gpulab
