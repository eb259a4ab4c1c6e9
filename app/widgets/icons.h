#pragma once

#include <imgui.h>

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

void drawIcon(ImDrawList& list, Icon icon, ImVec2 centre, float size, ImU32 colour);
inline void drawIcon(Icon icon, ImVec2 centre, float size, ImU32 colour) {
    drawIcon(*ImGui::GetWindowDrawList(), icon, centre, size, colour);
}

} // namespace gpulab
