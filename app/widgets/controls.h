#pragma once

#include "base/text.h"
#include "widgets/icons.h"
#include "widgets/lettering.h"

/// Small controls in the theme's style.
namespace gpulab {

/// A button with no frame until it is hovered. The label may be only an `##id`.
bool flatButton(const Theme& theme, Icon icon, const std::string& label, const std::string& tip = "",
                bool active = false);
bool primaryButton(const Theme& theme, const char* label, ImVec2 size = {});
/// `ImGui::BeginPopup`, placed at the item before it.
bool beginPopupBelow(const char* id);
/// `ImGui::BeginCombo`, with the theme's arrow. If true, fill it and call `ImGui::EndCombo`.
bool beginCombo(const Theme& theme, const char* id, const std::string& chosen);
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
/// The line under a title bar.
void drawRuleBelow(const Theme& theme, const Box& bar);

} // namespace gpulab
