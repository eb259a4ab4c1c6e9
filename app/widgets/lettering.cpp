#include "widgets/lettering.h"

#include <cmath>

namespace gpulab {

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

} // namespace gpulab
