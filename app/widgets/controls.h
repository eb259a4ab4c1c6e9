#pragma once

#include "base/text.h"
#include "widgets/box.h"

/// Small controls in the theme's style.
namespace gpulab {

enum class Icon {
    None,
    Play,
    Pause,
    Step,
    Reset,
    Close,
    Expand,
    Shrink,
    Options,
    Plus,
    Camera,
    Grid,
    Down,
    Left,
    Right,
    Shuffle,
    Folder,
    File,
    Check,
    Screen,
    Search,
    Hint
};

void drawIcon(Icon icon, ImVec2 centre, float size, ImU32 colour);
/// A button with no frame until it is hovered. The label may be only an `##id`.
bool flatButton(const Theme& theme, Icon icon, const std::string& label, const std::string& tip = "",
                bool active = false);
bool primaryButton(const Theme& theme, const char* label, ImVec2 size = {});
/// `ImGui::BeginPopup`, placed at the item before it.
bool beginPopupBelow(const char* id);
/// Closes the top popup or menu, unless it is a dialogue or a field in it is being typed in. True if it did.
bool closeTopPopup();
/// A flat button that opens a popup. If true, fill it and call `ImGui::EndPopup`.
bool beginDropDown(const Theme& theme, const char* id, const std::string& label, float maxWidth,
                   ImU32 colour);
/// One of a few options, side by side. True if the choice changed.
bool segmented(const Theme& theme, const char* id, const Names& options, int& chosen);
float segmentedWidth(const Theme& theme, const Names& options);
/// For the item before it.
void tooltip(const Theme& theme, const std::string& text);
/// Moves along the line so that something this wide ends at the right edge.
void alignRight(float width);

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
ImU32 faded(ImU32 colour, float opacity);

class FontScope {
public:
    explicit FontScope(ImFont* font) { pushFont(font); }
    FontScope(const FontScope&) = delete;
    ~FontScope() { ImGui::PopFont(); }
};

} // namespace gpulab
