// Scrolling and the mouse. What is drawn is in text_view_paint.cpp.
#include "editor/text_view.h"

#include "editor/editing.h"
#include "editor/utf8.h"

#include <imgui_internal.h>

#include <cmath>
#include <utility>

namespace gpulab {
namespace {

/// Kept in view beside the cursor, where the text is that wide.
constexpr int spareCells = 4;

/// The scroll position nearest to `scroll` that shows `low` to `high`.
float scrollToShow(float scroll, float extent, float low, float high) {
    return std::min(std::max(scroll, high - extent), low);
}

} // namespace

bool TextView::draw(Theme& theme, const Content& content) {
    TextBuffer& buffer = content.buffer;
    const float linesBefore = cell_.y > 0 ? (areaMax_.y - areaMin_.y) / cell_.y : 0;
    measure(theme, buffer);
    const ImVec2 available = ImGui::GetContentRegionAvail();
    // A pane that opens below, or larger type, must not hide the cursor.
    if (available.y / cell_.y < linesBefore - 0.1F && shows(buffer.lineAt(buffer.cursor())))
        revealCursor();
    const float scrollbar = ImGui::GetStyle().ScrollbarSize;
    const float top = theme.px(4);
    ImGui::SetNextWindowContentSize({gutter_ + cell_.x * static_cast<float>(widestLine_ + 1),
                                     top + cell_.y * static_cast<float>(buffer.lineCount() + 1)});
    ImGui::SetNextWindowScroll(
        nextScroll(buffer, {available.x - scrollbar - gutter_, available.y - scrollbar - top}));
    ImGui::PushStyleColor(ImGuiCol_ChildBg, theme.colours.code);
    const bool visible = ImGui::BeginChild("text", {0, 0}, false,
                                           ImGuiWindowFlags_HorizontalScrollbar | ImGuiWindowFlags_NoNav |
                                               ImGuiWindowFlags_NoMove);
    ImGui::PopStyleColor();
    bool clicked = false;
    if (visible) {
        const ImRect inner = ImGui::GetCurrentWindow()->InnerRect;
        areaMin_ = inner.Min;
        areaMax_ = inner.Max;
        scroll_ = {ImGui::GetScrollX(), ImGui::GetScrollY()};
        origin_ = {areaMin_.x + gutter_ - scroll_.x, areaMin_.y + top - scroll_.y};
        firstLine_ = std::clamp(lineAtHeight(areaMin_.y), 0, buffer.lineCount() - 1);
        lastLine_ = std::clamp(lineAtHeight(areaMax_.y), 0, buffer.lineCount() - 1);
        pageLines_ = std::max(1, static_cast<int>(inner.GetHeight() / cell_.y) - 1);
        clicked = handleMouse(buffer);
        paint(theme, content);
    }
    ImGui::EndChild();
    return clicked;
}

void TextView::measure(const Theme& theme, const TextBuffer& buffer) {
    const ImVec2 before =
        std::exchange(cell_, {glyphWidth(theme.mono, '0'), fontSize(theme.mono) + theme.px(3)});
    // Larger type must not move the text to other lines.
    if (before.y > 0 && before.y != cell_.y)
        pendingScroll_ = {scroll_.x * (cell_.x / before.x - 1), scroll_.y * (cell_.y / before.y - 1)};
    const std::size_t digits = std::max<std::size_t>(2, std::to_string(buffer.lineCount()).size());
    gutter_ = cell_.x * static_cast<float>(digits + 5);
    if (measuredRevision_ == buffer.revision())
        return;
    measuredRevision_ = buffer.revision();
    moveBreakpoints(buffer);
    widestLine_ = 0;
    for (int row = 0; row < buffer.lineCount(); ++row) {
        const std::string_view line = buffer.line(row);
        // Only tabs make a line wider than it has bytes.
        if (static_cast<int>(line.size()) > widestLine_ || line.find('\t') != std::string_view::npos)
            widestLine_ = std::max(widestLine_, cellCount(line));
    }
}

/// Lines come and go at the cursor, so the breakpoints below it move with them.
void TextView::moveBreakpoints(const TextBuffer& buffer) {
    const int before = std::exchange(measuredLines_, buffer.lineCount());
    const int added = before == 0 ? 0 : buffer.lineCount() - before;
    const int edited = buffer.lineAt(buffer.cursor()) + 1 - std::max(added, 0);
    for (const int line : std::exchange(marks.breakpoints, {}))
        marks.breakpoints.insert(line <= edited ? line : std::max(edited, line + added));
}

/// Gives -1 on an axis that is left to the wheel and the scrollbars.
ImVec2 TextView::nextScroll(const TextBuffer& buffer, ImVec2 size) {
    ImVec2 scroll{scroll_.x + pendingScroll_.x,
                  scroll_.y + pendingScroll_.y + cell_.y * static_cast<float>(pendingLines_)};
    const bool revealing = reveal_ != Reveal::No;
    if (revealing) {
        const float x = cell_.x * static_cast<float>(cellAt(buffer, buffer.cursor()));
        const float y = cell_.y * static_cast<float>(buffer.lineAt(buffer.cursor()));
        // A jump is to read on from there, so it does not end on the last lines in view.
        const float after = reveal_ == Reveal::Jump ? std::min(3 * cell_.y, size.y / 3) : 0;
        const float near = scrollToShow(scroll.y, size.y, y, y + cell_.y + after);
        scroll.y = reveal_ == Reveal::Jump && near != scroll.y ? y - (size.y - cell_.y) / 2 : near;
        scroll.x = scrollToShow(reveal_ == Reveal::Jump ? 0 : scroll.x, size.x, x - spareCells * cell_.x,
                                x + spareCells * cell_.x);
    }
    pendingScroll_ = {};
    pendingLines_ = 0;
    reveal_ = Reveal::No;
    const auto request = [&](float wanted, float now) {
        return !revealing && wanted == now ? -1 : std::max(0.0F, std::round(wanted));
    };
    return {request(scroll.x, scroll_.x), request(scroll.y, scroll_.y)};
}

int TextView::lineAtHeight(float y) const {
    return static_cast<int>(std::floor((y - origin_.y) / cell_.y));
}

bool TextView::handleMouse(TextBuffer& buffer) {
    ImGui::SetCursorScreenPos(areaMin_);
    ImGui::InvisibleButton(
        "area", {std::max(1.0F, areaMax_.x - areaMin_.x), std::max(1.0F, areaMax_.y - areaMin_.y)});
    const ImGuiIO& io = ImGui::GetIO();
    const float textLeft = areaMin_.x + gutter_ - cell_.x;
    hovered_ = ImGui::IsItemHovered() && !ImGui::IsItemActive();
    if (ImGui::IsItemHovered() && io.MousePos.x >= textLeft)
        ImGui::SetMouseCursor(ImGuiMouseCursor_TextInput);
    if (!ImGui::IsItemActive() || !ImGui::IsMousePosValid())
        return false;
    if (marks.clickable && io.MouseClickedPos[ImGuiMouseButton_Left].x < textLeft) {
        if (const int row = lineAtHeight(io.MousePos.y);
            ImGui::IsItemActivated() && row >= 0 && row < buffer.lineCount())
            marks.toggle(row + 1);
        return false;
    }

    const bool pressed = ImGui::IsItemActivated();
    if (pressed) {
        const int clicks = std::clamp(ImGui::GetMouseClickedCount(ImGuiMouseButton_Left), 1, 3);
        dragClicks_ = io.MousePos.x < textLeft ? 3 : clicks;
        dragStart_ = io.KeyShift ? TextSelection::at(buffer.selection().anchor) : unitAtMouse(buffer);
    } else if (!ImGui::IsMouseDragging(ImGuiMouseButton_Left, 2)) {
        // Holding still must not undo what was typed or moved meanwhile.
        return false;
    }
    const TextSelection unit = unitAtMouse(buffer);
    if (unit.begin() < dragStart_.begin())
        buffer.select({dragStart_.end(), unit.begin()});
    else
        buffer.select({dragStart_.begin(), std::max(unit.end(), dragStart_.end())});

    // Past an edge, the further the mouse goes the faster the text scrolls.
    const auto step = [&](float position, float low, float high) {
        const float beyond = position - std::clamp(position, low, std::max(low, high));
        return std::copysign(std::ceil(std::abs(beyond) * 15 * std::min(io.DeltaTime, 0.05F)), beyond);
    };
    if (!pressed)
        pendingScroll_ = {step(io.MousePos.x, textLeft, areaMax_.x),
                          step(io.MousePos.y, areaMin_.y, areaMax_.y)};
    return pressed;
}

std::optional<std::size_t> TextView::pointedAt(const TextBuffer& buffer) const {
    if (!hovered_ || showsMessages_)
        return std::nullopt;
    const ImVec2 mouse = ImGui::GetMousePos();
    const int row = lineAtHeight(mouse.y);
    if (row < 0 || row >= buffer.lineCount() || mouse.x < areaMin_.x + gutter_)
        return std::nullopt;
    const std::size_t column = offsetAtCell(buffer.line(row), (mouse.x - origin_.x) / cell_.x - 0.49F);
    return column < buffer.line(row).size() ? std::optional(buffer.lineStart(row) + column) : std::nullopt;
}

TextSelection TextView::unitAtMouse(const TextBuffer& buffer) const {
    const ImVec2 mouse = ImGui::GetMousePos();
    const int row = std::max(0, lineAtHeight(mouse.y));
    if (row >= buffer.lineCount())
        return TextSelection::at(buffer.size());
    if (dragClicks_ == 3)
        return wholeLine(buffer, row);
    // A word is picked by the character under the mouse, and a cursor by the nearest gap.
    const float cell = (mouse.x - origin_.x) / cell_.x - (dragClicks_ == 2 ? 0.49F : 0);
    const std::size_t offset = buffer.lineStart(row) + offsetAtCell(buffer.line(row), cell);
    return dragClicks_ == 2 ? wordAt(buffer, offset) : TextSelection::at(offset);
}

} // namespace gpulab
