#pragma once

#include "widgets/box.h"

#include <string>

/// Measures and draws text.
namespace gpulab {

void label(ImU32 colour, const std::string& text);
void wrapped(ImU32 colour, const std::string& text);
float textWidth(ImFont* font, const std::string& text);
/// Cut to the width, with an ellipsis.
std::string elide(ImFont* font, std::string text, float width);
/// `anchor` is the point of the text's box that lands on `position`: (0, 0) top left, (1, 1) bottom right.
void drawText(ImFont* font, ImVec2 position, ImU32 colour, const std::string& text, ImVec2 anchor = {});
/// Text on a dark pill, readable over any picture.
void drawBadge(const Theme& theme, ImVec2 position, ImVec2 anchor, const std::string& text,
               ImU32 colour = IM_COL32_WHITE);
/// For a badge that warns.
constexpr ImU32 badgeAmber = IM_COL32(255, 196, 80, 255);
/// Dim text in the middle of a box that has nothing else to show.
void drawMessage(const Theme& theme, const Box& box, const std::string& text);

class FontScope {
public:
    explicit FontScope(ImFont* font) { pushFont(font); }
    FontScope(const FontScope&) = delete;
    ~FontScope() { ImGui::PopFont(); }
};

} // namespace gpulab
