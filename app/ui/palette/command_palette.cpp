#include "ui/palette/command_palette.h"

#include <imgui_stdlib.h>

#include <cmath>

namespace gpulab {
namespace {

constexpr int pageRows = 11;
constexpr std::size_t latelyLimit = 5;

/// Draws the part of a command's text that starts at byte `first`, and returns where it ends.
float drawMatched(const Theme& theme, ImFont* font, ImVec2 at, ImU32 colour, const std::string& text,
                  const FuzzyMatch& match, std::size_t first) {
    const auto lit = [&](std::size_t byte) { return contains(match.matched, first + byte); };
    for (std::size_t start = 0, end = 0; start < text.size(); start = end) {
        while (end < text.size() && lit(end) == lit(start))
            ++end;
        const std::string run = text.substr(start, end - start);
        const float width = font->CalcTextSizeA(fontSize(font), FLT_MAX, 0, run.c_str()).x;
        drawText(font, at, ImGui::GetColorU32(lit(start) ? theme.colours.accent : colour), run, {0, 0.5F});
        at.x += width;
    }
    return at.x;
}

void drawRow(const Theme& theme, const FoundCommand& found, Box box) {
    const Command& command = *found.command;
    const ImU32 dim = ImGui::GetColorU32(theme.colours.dimText);
    const float middle = box.centre().y;
    if (const Box tick = box.cutLeft(theme.px(30)); command.checked)
        drawIcon(Icon::Check, tick.centre(), theme.px(11), theme.colours.accent);
    box.cutRight(theme.px(10));
    if (!command.note.empty()) {
        drawText(theme.small, {box.max.x, middle}, dim, command.note, {1, 0.5F});
        box.cutRight(textWidth(theme.small, command.note) + theme.px(14));
    }
    const float room = box.width() - textWidth(theme.small, command.group) - theme.px(10);
    const float end = drawMatched(theme, theme.body, {box.min.x, middle}, theme.colours.text,
                                  elide(theme.body, command.label, room), found.match, 0);
    drawMatched(theme, theme.small, {end + theme.px(10), middle}, theme.colours.dimText, command.group,
                found.match, command.text().size() - command.group.size());
}

} // namespace

void CommandPalette::open() {
    open_ = true;
    query_.clear();
    selected_ = 0;
}

void CommandPalette::drawField(const Theme& theme) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {theme.px(30), theme.px(8)});
    // Enter or a click would otherwise end the typing.
    if (!ImGui::IsAnyItemActive() && !ImGui::IsAnyMouseDown())
        ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(-FLT_MIN);
    if (ImGui::InputTextWithHint("##query", "Search commands, lessons, tasks and files", &query_))
        selected_ = 0;
    drawIcon(Icon::Search, corner + ImVec2(theme.px(15), ImGui::GetFrameHeight() / 2), theme.px(13),
             theme.colours.dimText);
    ImGui::PopStyleVar();
}

bool CommandPalette::moveSelection(const KeyEvents& keys, int count) {
    const int before = selected_;
    for (const KeyEvent& event : keys)
        if (count > 0 && (event.key == Key::Down || event.key == Key::Up))
            selected_ = (selected_ + (event.key == Key::Down ? 1 : count - 1)) % count;
        else if (event.key == Key::PageDown || event.key == Key::PageUp)
            selected_ += event.key == Key::PageDown ? pageRows : -pageRows;
    selected_ = std::clamp(selected_, 0, std::max(count - 1, 0));
    return selected_ != before;
}

bool CommandPalette::drawRows(Theme& theme, const std::vector<FoundCommand>& found, bool reveal) {
    const float height = theme.px(30);
    const float fitting = std::floor((ImGui::GetIO().DisplaySize.y - theme.px(130)) / height);
    const float rows = std::max(1.0F, std::min({fitting, float{pageRows}, static_cast<float>(found.size())}));
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const Box list{corner, corner + ImVec2(ImGui::GetContentRegionAvail().x, rows * height)};
    const Pane pane("rows", list, {}, Pane::scrolling);
    if (found.empty())
        drawText(theme.body, list.centre(), theme.colours.dimText, "Nothing matches.", {0.5F, 0.5F});
    if (const float top = static_cast<float>(selected_) * height; reveal)
        ImGui::SetScrollY(std::clamp(ImGui::GetScrollY(), top + height - list.height(), top));

    bool clicked = false;
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
    for (int i = 0; i < static_cast<int>(found.size()); ++i) {
        theme.needGlyphs(found[i].command->label);
        ImGui::BeginDisabled(!found[i].command->enabled);
        if (ImGui::InvisibleButton(std::to_string(i).c_str(), {-FLT_MIN, height})) {
            selected_ = i;
            clicked = true;
        }
        const Box row = itemBox();
        if (i == selected_ || ImGui::IsItemHovered())
            fill(row, i == selected_ ? theme.colours.selection : faded(theme.colours.hover, 0.6F),
                 theme.px(4));
        if (ImGui::IsItemVisible())
            drawRow(theme, found[i], row);
        ImGui::EndDisabled();
    }
    ImGui::PopStyleVar();
    return clicked;
}

void CommandPalette::draw(Shell& shell, const std::vector<Command>& commands) {
    Theme& theme = shell.theme;
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    if (!ImGui::IsPopupOpen("palette"))
        ImGui::OpenPopup("palette");
    ImGui::SetNextWindowPos({std::round(screen.x / 2), theme.px(48)}, ImGuiCond_Always, {0.5F, 0});
    ImGui::SetNextWindowSize({std::min(theme.px(600), screen.x * 0.95F), 0});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {theme.px(8), theme.px(8)});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, theme.px(8));
    const bool shown =
        ImGui::BeginPopupModal("palette", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
    ImGui::PopStyleVar(2);
    if (!shown)
        return;

    const std::string before = query_;
    drawField(theme);
    theme.needGlyphs(query_);
    const std::vector<FoundCommand> found = findCommands(commands, query_, lately_);
    const bool moved = moveSelection(shell.keys, static_cast<int>(found.size()));
    const bool clicked = drawRows(theme, found, moved || query_ != before || ImGui::IsWindowAppearing());
    const bool picked = (clicked || contains(shell.keys, KeyEvent{Key::Enter})) && !found.empty() &&
                        found[selected_].command->enabled;
    const Box window{ImGui::GetWindowPos(), ImGui::GetWindowPos() + ImGui::GetWindowSize()};
    const bool clickedOutside = ImGui::IsMouseClicked(ImGuiMouseButton_Left) &&
                                !window.contains(ImGui::GetMousePos()) && !ImGui::IsWindowAppearing();
    if (picked || clickedOutside || contains(shell.keys, KeyEvent{Key::Escape})) {
        open_ = false;
        ImGui::CloseCurrentPopup();
    }
    ImGui::EndPopup();
    if (!picked)
        return;
    const Command& command = *found[selected_].command;
    std::erase(lately_, command.text());
    lately_.insert(lately_.begin(), command.text());
    lately_.resize(std::min(lately_.size(), latelyLimit));
    shell.attempt(command.run);
}

} // namespace gpulab
