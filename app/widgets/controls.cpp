#include "widgets/controls.h"

#include <imgui_internal.h>

#include <cmath>

namespace gpulab {

void drawIcon(Icon icon, ImVec2 centre, float size, ImU32 colour) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const auto at = [&](float x, float y) { return centre + ImVec2(x, y) * (size / 2); };
    const float stroke = std::max(1.0F, size / 9);
    const auto path = [&](std::initializer_list<ImVec2> points, bool closed = false) {
        for (const ImVec2 point : points)
            list.PathLineTo(at(point.x, point.y));
        list.PathStroke(colour, closed ? ImDrawFlags_Closed : 0, stroke);
    };
    switch (icon) {
    case Icon::None: break;
    case Icon::Play: list.AddTriangleFilled(at(-0.6F, -0.85F), at(0.85F, 0), at(-0.6F, 0.85F), colour); break;
    case Icon::Pause:
        list.AddRectFilled(at(-0.65F, -0.8F), at(-0.15F, 0.8F), colour);
        list.AddRectFilled(at(0.2F, -0.8F), at(0.7F, 0.8F), colour);
        break;
    case Icon::Step:
        list.AddTriangleFilled(at(-0.8F, -0.8F), at(0.35F, 0), at(-0.8F, 0.8F), colour);
        list.AddRectFilled(at(0.45F, -0.8F), at(0.8F, 0.8F), colour);
        break;
    case Icon::Reset:
        list.PathArcTo(centre, size * 0.38F, -2.3F, 2.7F, 16);
        list.PathStroke(colour, 0, stroke);
        list.AddTriangleFilled(at(-0.9F, -1), at(-0.1F, -0.2F), at(-0.9F, -0.2F), colour);
        break;
    case Icon::Close: path({{-0.6F, -0.6F}, {0.6F, 0.6F}}), path({{0.6F, -0.6F}, {-0.6F, 0.6F}}); break;
    case Icon::Expand:
        path({{0.1F, -0.7F}, {0.7F, -0.7F}, {0.7F, -0.1F}}),
            path({{-0.1F, 0.7F}, {-0.7F, 0.7F}, {-0.7F, 0.1F}});
        break;
    case Icon::Shrink:
        path({{0.2F, -0.8F}, {0.2F, -0.2F}, {0.8F, -0.2F}}),
            path({{-0.2F, 0.8F}, {-0.2F, 0.2F}, {-0.8F, 0.2F}});
        break;
    case Icon::Options:
        for (const float side : {-0.45F, 0.45F}) {
            path({{-0.9F, side}, {0.9F, side}});
            list.AddCircleFilled(at(side * 0.8F, side), size * 0.18F, colour);
        }
        break;
    case Icon::Plus: path({{-0.7F, 0}, {0.7F, 0}}), path({{0, -0.7F}, {0, 0.7F}}); break;
    case Icon::Camera:
        path({{-1, -0.5F},
              {-0.5F, -0.5F},
              {-0.3F, -0.8F},
              {0.3F, -0.8F},
              {0.5F, -0.5F},
              {1, -0.5F},
              {1, 0.8F},
              {-1, 0.8F}},
             true);
        list.AddCircle(at(0, 0.1F), size * 0.2F, colour, 12, stroke);
        break;
    case Icon::Grid:
        for (const float y : {-0.85F, 0.15F})
            for (const float x : {-0.85F, 0.15F})
                list.AddRectFilled(at(x, y), at(x + 0.7F, y + 0.7F), colour);
        break;
    case Icon::Down: path({{-0.55F, -0.25F}, {0, 0.3F}, {0.55F, -0.25F}}); break;
    case Icon::Right: path({{-0.25F, -0.55F}, {0.3F, 0}, {-0.25F, 0.55F}}); break;
    case Icon::Left: path({{0.25F, -0.55F}, {-0.3F, 0}, {0.25F, 0.55F}}); break;
    case Icon::Shuffle:
        for (const float side : {-0.55F, 0.55F}) {
            path({{-1, side}, {-0.5F, side}, {0.2F, -side}, {0.6F, -side}});
            list.AddTriangleFilled(at(0.55F, -side - 0.42F), at(1.15F, -side), at(0.55F, -side + 0.42F),
                                   colour);
        }
        break;
    case Icon::Folder:
        path({{-1, -0.75F}, {-0.3F, -0.75F}, {0, -0.4F}, {1, -0.4F}, {1, 0.75F}, {-1, 0.75F}}, true);
        break;
    case Icon::File:
        path({{-0.65F, -0.9F}, {0.2F, -0.9F}, {0.65F, -0.4F}, {0.65F, 0.9F}, {-0.65F, 0.9F}}, true);
        break;
    case Icon::Check: path({{-0.75F, 0.05F}, {-0.25F, 0.55F}, {0.75F, -0.55F}}); break;
    case Icon::Screen:
        path({{-1, -0.85F}, {1, -0.85F}, {1, 0.4F}, {-1, 0.4F}}, true);
        path({{-0.5F, 0.95F}, {0, 0.4F}, {0.5F, 0.95F}});
        break;
    case Icon::Search:
        list.AddCircle(at(-0.15F, -0.15F), size * 0.34F, colour, 16, stroke);
        path({{0.3F, 0.3F}, {0.85F, 0.85F}});
        break;
    case Icon::Hint:
        list.AddCircle(at(0, -0.3F), size * 0.33F, colour, 16, stroke);
        path({{-0.3F, 0.55F}, {0.3F, 0.55F}}), path({{-0.2F, 0.9F}, {0.2F, 0.9F}});
        break;
    }
}

namespace {

/// An invisible button with the hover and active backgrounds.
bool hoverable(const Theme& theme, const std::string& id, float width, bool active, Box& box) {
    const bool clicked = ImGui::InvisibleButton(id.c_str(), {std::max(width, 1.0F), ImGui::GetFrameHeight()});
    box = {ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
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
    const Box item{ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    const bool leftwards = item.min.x > screen.x * 0.65F;
    const bool upwards = item.min.y > screen.y * 0.6F;
    ImGui::SetNextWindowPos({leftwards ? item.max.x : item.min.x, upwards ? item.min.y : item.max.y},
                            ImGuiCond_Always, ImVec2(leftwards, upwards));
    ImGui::SetNextWindowSizeConstraints({}, {screen.x, upwards ? item.min.y : screen.y - item.max.y});
    return ImGui::BeginPopup(id);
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

void alignRight(float width) {
    ImGui::SameLine();
    ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(), ImGui::GetWindowContentRegionMax().x - width));
}

void label(ImU32 colour, const std::string& text) {
    ImGui::PushStyleColor(ImGuiCol_Text, colour);
    ImGui::TextUnformatted(text.c_str());
    ImGui::PopStyleColor();
}

void wrapped(ImU32 colour, const std::string& text) {
    ImGui::PushTextWrapPos();
    label(colour, text);
    ImGui::PopTextWrapPos();
}

float textWidth(ImFont* font, const std::string& text) {
    return std::ceil(font->CalcTextSizeA(fontSize(font), FLT_MAX, 0, text.c_str()).x);
}

std::string elide(ImFont* font, std::string text, float width) {
    if (textWidth(font, text) <= width)
        return text;
    const char* ellipsis = hasGlyph(font, 0x2026) ? "…" : "...";
    const char* end = text.c_str();
    font->CalcTextSizeA(fontSize(font), std::max(1.0F, width - textWidth(font, ellipsis)), 0, text.c_str(),
                        nullptr, &end);
    text.resize(end - text.c_str());
    return text + ellipsis;
}

void drawText(ImFont* font, ImVec2 position, ImU32 colour, const std::string& text, ImVec2 anchor) {
    const ImVec2 corner{std::round(position.x - anchor.x * textWidth(font, text)),
                        std::round(position.y - anchor.y * fontSize(font))};
    ImGui::GetWindowDrawList()->AddText(font, fontSize(font), corner, colour, text.c_str());
}

void drawBadge(const Theme& theme, ImVec2 position, ImVec2 anchor, const std::string& text, ImU32 colour) {
    const ImVec2 size{textWidth(theme.small, text) + theme.px(12), fontSize(theme.small) + theme.px(6)};
    const ImVec2 corner{position.x - anchor.x * size.x, position.y - anchor.y * size.y};
    ImGui::GetWindowDrawList()->AddRectFilled(corner, corner + size, IM_COL32(14, 16, 22, 215), theme.px(5));
    drawText(theme.small, corner + size * 0.5F, colour, text, {0.5F, 0.5F});
}

void drawMessage(const Theme& theme, const Box& box, const std::string& text) {
    const float width = std::min(textWidth(theme.small, text), box.width() - theme.px(24));
    ImGui::GetWindowDrawList()->AddText(
        theme.small, fontSize(theme.small),
        {std::round(box.centre().x - width / 2), std::round(box.centre().y - theme.px(12))},
        theme.colours.dimText, text.c_str(), nullptr, width + 1);
}

ImU32 faded(ImU32 colour, float opacity) {
    return (colour & ~IM_COL32_A_MASK) |
           static_cast<ImU32>(opacity * static_cast<float>(colour >> IM_COL32_A_SHIFT)) << IM_COL32_A_SHIFT;
}

} // namespace gpulab
