#pragma once

#include "widgets/keys.h"

#include <backends/imgui_impl_opengl3.h>
#include <imgui.h>

#include <utility>

/// The ImGui calls that differ between versions. These are for 1.86.
namespace gpulab::compat {

inline void mapKeys(ImGuiIO& io) {
    constexpr std::pair<ImGuiKey, Key> keys[] = {{ImGuiKey_Tab, Key::Tab},
                                                 {ImGuiKey_LeftArrow, Key::Left},
                                                 {ImGuiKey_RightArrow, Key::Right},
                                                 {ImGuiKey_UpArrow, Key::Up},
                                                 {ImGuiKey_DownArrow, Key::Down},
                                                 {ImGuiKey_PageUp, Key::PageUp},
                                                 {ImGuiKey_PageDown, Key::PageDown},
                                                 {ImGuiKey_Home, Key::Home},
                                                 {ImGuiKey_End, Key::End},
                                                 {ImGuiKey_Insert, Key::Insert},
                                                 {ImGuiKey_Delete, Key::Delete},
                                                 {ImGuiKey_Backspace, Key::Backspace},
                                                 {ImGuiKey_Enter, Key::Enter},
                                                 {ImGuiKey_Escape, Key::Escape},
                                                 {ImGuiKey_A, Key{'A'}},
                                                 {ImGuiKey_C, Key{'C'}},
                                                 {ImGuiKey_V, Key{'V'}},
                                                 {ImGuiKey_X, Key{'X'}},
                                                 {ImGuiKey_Y, Key{'Y'}},
                                                 {ImGuiKey_Z, Key{'Z'}}};
    for (const auto& [theirs, ours] : keys)
        io.KeyMap[theirs] = static_cast<int>(ours);
}

inline void setKey(ImGuiIO& io, Key key, bool down) {
    io.KeysDown[static_cast<int>(key)] = down;
}

inline void setModifiers(ImGuiIO& io, const KeyEvent& event) {
    io.KeyCtrl = event.ctrl;
    io.KeyShift = event.shift;
    io.KeyAlt = event.alt;
}

inline void setMousePosition(ImGuiIO& io, ImVec2 position) {
    io.MousePos = position;
}
inline void setMouseButton(ImGuiIO& io, int button, bool down) {
    io.MouseDown[button] = down;
}

inline void addWheel(ImGuiIO& io, ImVec2 amount) {
    io.MouseWheelH += amount.x;
    io.MouseWheel += amount.y;
}

inline void uploadFonts() {
    ImGui_ImplOpenGL3_DestroyFontsTexture();
    ImGui_ImplOpenGL3_CreateFontsTexture();
}

} // namespace gpulab::compat
