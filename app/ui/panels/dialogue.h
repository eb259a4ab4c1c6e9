#pragma once

#include "ui/shell.h"

namespace gpulab {

/// Starts a modal dialogue in the middle of the window. If true, fill it and call `ImGui::EndPopup`.
bool beginDialogue(const Theme& theme, const char* id, const std::string& title, ImVec2 size);

enum class Answer { None, Yes, Other, No };
/// A row of buttons, without those whose label is null. Enter is `yes`, and Escape `no`.
Answer drawAnswers(const Shell& shell, const char* yes, const char* other, const char* no);

} // namespace gpulab
