#include "widgets/controls.h"

#include <imgui_internal.h>

namespace gpulab {

namespace {

/// An invisible button with the hover and active backgrounds.
bool hoverable(const Theme& theme, const std::string& id, float width, bool active, Box& box) {
    const bool clicked = ImGui::InvisibleButton(id.c_str(), {std::max(width, 1.0F), ImGui::GetFrameHeight()});
    box = itemBox();
    if (active || ImGui::IsItemHovered())
        ImGui::GetWindowDrawList()->AddRectFilled(
            box.min, box.max, active ? theme.colours.selection : theme.colours.hover, theme.px(4));
    return clicked;
}

} // namespace

bool flatButton(const Theme& theme, Icon icon, const std::string& label, const std::string& tip,
                bool active) {
    const std::string text = label.substr(0, label.find("##"));
    const float iconRoom = icon == Icon::None ? theme.px(8) : ImGui::GetFrameHeight();
    Box box;
    const bool clicked = hoverable(
        theme, label, iconRoom + (text.empty() ? 0 : textWidth(ImGui::GetFont(), text) + theme.px(8)), active,
        box);
    const ImU32 colour = ImGui::GetColorU32(text.empty() && !ImGui::IsItemHovered() ? theme.colours.dimText
                                                                                    : theme.colours.text);
    drawIcon(icon, {box.min.x + iconRoom / 2, box.centre().y}, theme.px(12), colour);
    drawText(ImGui::GetFont(), {box.min.x + iconRoom, box.centre().y}, colour, text, {0, 0.5F});
    tooltip(theme, tip);
    return clicked;
}

bool primaryButton(const Theme& theme, const char* label, ImVec2 size) {
    ImGui::PushStyleColor(ImGuiCol_Button, theme.colours.accent);
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, faded(theme.colours.accent, 0.85F));
    ImGui::PushStyleColor(ImGuiCol_Text, theme.colours.onAccent);
    const bool clicked = ImGui::Button(label, size);
    ImGui::PopStyleColor(3);
    return clicked;
}

bool beginPopupBelow(const char* id) {
    if (!ImGui::IsPopupOpen(id))
        return false;
    // It opens towards the middle of the window, where there is room.
    const Box item = itemBox();
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    const bool leftwards = item.min.x > screen.x * 0.65F;
    const bool upwards = item.min.y > screen.y * 0.6F;
    ImGui::SetNextWindowPos({leftwards ? item.max.x : item.min.x, upwards ? item.min.y : item.max.y},
                            ImGuiCond_Always, ImVec2(leftwards, upwards));
    ImGui::SetNextWindowSizeConstraints({}, {screen.x, upwards ? item.min.y : screen.y - item.max.y});
    return ImGui::BeginPopup(id);
}

bool beginCombo(const Theme& theme, const char* id, const std::string& chosen) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    Box box{corner, corner + ImVec2(ImGui::CalcItemWidth(), ImGui::GetFrameHeight())};
    const Box arrow = box.cutRight(theme.px(20));
    const std::string shown = elide(ImGui::GetFont(), chosen, box.width() - ImGui::GetStyle().FramePadding.x);
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const bool open = ImGui::BeginCombo(id, shown.c_str(), ImGuiComboFlags_NoArrowButton);
    drawIcon(list, Icon::Down, arrow.centre(), theme.px(11), ImGui::GetColorU32(theme.colours.dimText));
    return open;
}

bool closeTopPopup() {
    const ImGuiContext& context = *ImGui::GetCurrentContext();
    const ImGuiWindow* top = context.OpenPopupStack.empty() ? nullptr : context.OpenPopupStack.back().Window;
    const bool typing = context.ActiveId != 0 && context.ActiveId == context.InputTextState.ID;
    if (!top || (top->Flags & ImGuiWindowFlags_Modal) != 0 || typing)
        return false;
    ImGui::ClosePopupToLevel(context.OpenPopupStack.Size - 1, true);
    return true;
}

bool beginDropDown(const Theme& theme, const char* id, const std::string& label, float maxWidth,
                   ImU32 colour) {
    const std::string elided = elide(ImGui::GetFont(), label, maxWidth - theme.px(22));
    const std::string text = elided == "…" ? "" : elided;
    Box box;
    if (hoverable(theme, id, textWidth(ImGui::GetFont(), text) + theme.px(22), false, box))
        ImGui::OpenPopup(id);
    drawText(ImGui::GetFont(), {box.min.x + theme.px(5), box.centre().y}, colour, text, {0, 0.5F});
    drawIcon(Icon::Down, {box.max.x - theme.px(9), box.centre().y}, theme.px(10), theme.colours.dimText);
    return beginPopupBelow(id);
}

float segmentedWidth(const Theme& theme, const Names& options) {
    float width = 0;
    for (const std::string& option : options)
        width += textWidth(ImGui::GetFont(), option) + theme.px(14);
    return width;
}

bool segmented(const Theme& theme, const char* id, const Names& options, int& chosen) {
    const int before = chosen;
    const ImVec2 start = ImGui::GetCursorScreenPos();
    ImGui::GetWindowDrawList()->AddRectFilled(
        start, start + ImVec2(segmentedWidth(theme, options), ImGui::GetFrameHeight()), theme.colours.raised,
        theme.px(4));
    ImGui::PushID(id);
    for (int i = 0; i < static_cast<int>(options.size()); ++i) {
        if (i > 0)
            ImGui::SameLine(0, 0);
        Box box;
        if (hoverable(theme, options[i], segmentedWidth(theme, {options[i]}), i == before, box))
            chosen = i;
        drawText(ImGui::GetFont(), box.centre(), i == before ? theme.colours.text : theme.colours.dimText,
                 options[i], {0.5F, 0.5F});
    }
    ImGui::PopID();
    return chosen != before;
}

void tooltip(const Theme& theme, const std::string& text) {
    if (text.empty() || !ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) || ImGui::IsAnyMouseDown())
        return;
    const FontScope font(theme.small);
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(theme.px(340));
    label(theme.colours.text, text);
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

void drawRuleBelow(const Theme& theme, const Box& bar) {
    fill(Box(bar).cutBottom(theme.px(1)), theme.colours.border);
}

void alignRight(float width) {
    ImGui::SameLine();
    ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(), ImGui::GetWindowContentRegionMax().x - width));
}

} // namespace gpulab
