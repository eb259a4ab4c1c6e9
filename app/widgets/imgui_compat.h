#pragma once

#include "widgets/keys.h"

#include <imgui.h>
#if __has_include(<backends/imgui_impl_opengl3.h>)
#include <backends/imgui_impl_opengl3.h>
#else
#include <imgui_impl_opengl3.h>
#endif

#include <cstdint>
#include <utility>

// Everything that differs between ImGui 1.86 and 1.92. No other file asks for ImGui's version.

/// What is known of a font. Since 1.92 one font has many sizes; ours keep the one they were added with.
namespace gpulab {

#if IMGUI_VERSION_NUM >= 19200
inline float fontSize(const ImFont* font) {
    return font->LegacySize;
}
inline ImFontBaked* glyphsOf(ImFont* font) {
    return font->GetFontBaked(fontSize(font));
}
inline void pushFont(ImFont* font) {
    ImGui::PushFont(font, fontSize(font));
}
/// Where the first row of a wrapped text ends.
inline const char* wrapPosition(ImFont* font, const char* text, const char* end, float width) {
    return font->CalcWordWrapPosition(fontSize(font), text, end, width);
}
#else
inline float fontSize(const ImFont* font) {
    return font->FontSize;
}
inline ImFont* glyphsOf(ImFont* font) {
    return font;
}
inline void pushFont(ImFont* font) {
    ImGui::PushFont(font);
}
inline const char* wrapPosition(ImFont* font, const char* text, const char* end, float width) {
    return font->CalcWordWrapPositionA(1, text, end, width);
}
#endif

inline float fontAscent(ImFont* font) {
    return glyphsOf(font)->Ascent;
}
inline float glyphWidth(ImFont* font, ImWchar glyph) {
    return glyphsOf(font)->GetCharAdvance(glyph);
}
inline bool hasGlyph(ImFont* font, ImWchar glyph) {
    return glyphsOf(font)->FindGlyphNoFallback(glyph) != nullptr;
}

} // namespace gpulab

namespace gpulab::compat {

/// The keys that ImGui's own text fields need.
inline constexpr std::pair<ImGuiKey, Key> fieldKeys[] = {{ImGuiKey_Tab, Key::Tab},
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

/// Makes a new context behave alike in every version.
inline void setUp(ImGuiIO& io) {
#if IMGUI_VERSION_NUM >= 18900
    // `InputQueue` has spread the events over frames already.
    io.ConfigInputTrickleEventQueue = false;
#else
    for (const auto& [theirs, ours] : fieldKeys)
        io.KeyMap[theirs] = static_cast<int>(ours);
#endif
#if IMGUI_VERSION_NUM >= 19200
    // A slip of ours goes to stdout, where the tests look for it, and does not stop the user.
    io.ConfigErrorRecoveryEnableAssert = io.ConfigErrorRecoveryEnableTooltip = false;
    io.ConfigDebugHighlightIdConflicts = false;
    io.BackendFlags |= ImGuiBackendFlags_RendererHasTextures;
#endif
}

#if IMGUI_VERSION_NUM >= 18900
inline void setKey(ImGuiIO& io, Key key, bool down) {
    for (const auto& [theirs, ours] : fieldKeys)
        if (ours == key)
            io.AddKeyEvent(theirs, down);
}
inline void setModifiers(ImGuiIO& io, const KeyEvent& event) {
    io.AddKeyEvent(ImGuiMod_Ctrl, event.ctrl);
    io.AddKeyEvent(ImGuiMod_Shift, event.shift);
    io.AddKeyEvent(ImGuiMod_Alt, event.alt);
}
inline void setMousePosition(ImGuiIO& io, ImVec2 position) {
    io.AddMousePosEvent(position.x, position.y);
}
inline void setMouseButton(ImGuiIO& io, int button, bool down) {
    io.AddMouseButtonEvent(button, down);
}
inline void addWheel(ImGuiIO& io, ImVec2 amount) {
    io.AddMouseWheelEvent(amount.x, amount.y);
}
#else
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
#endif

/// Gives the colours that came after 1.86 the values that it drew those things in.
inline void deriveColours([[maybe_unused]] ImGuiStyle& style) {
#if IMGUI_VERSION_NUM >= 19200
    style.Colors[ImGuiCol_InputTextCursor] = style.Colors[ImGuiCol_Text];
#endif
#if IMGUI_VERSION_NUM >= 19280
    style.Colors[ImGuiCol_CheckboxSelectedBg] = style.Colors[ImGuiCol_FrameBg];
#endif
}

/// A child window with no border that is padded all the same.
inline void beginPaddedChild(const char* id, ImVec2 size, ImGuiWindowFlags flags) {
#if IMGUI_VERSION_NUM >= 19000
    ImGui::BeginChild(id, size, ImGuiChildFlags_AlwaysUseWindowPadding, flags);
#else
    ImGui::BeginChild(id, size, false, flags | ImGuiWindowFlags_AlwaysUseWindowPadding);
#endif
}

/// Since 1.89 it is an error to end a window just after moving the cursor. The empty item takes no room.
inline void endChild() {
#if IMGUI_VERSION_NUM >= 18900
    ImGui::SetCursorPosY(ImGui::GetCursorPosY() - ImGui::GetStyle().ItemSpacing.y);
    ImGui::Dummy({});
#endif
    ImGui::EndChild();
}

// The atlas: clear it, add fonts whose files stay in memory, finish it, and upload it. Since 1.92 ImGui
// draws each glyph when it is first needed, and the back end uploads it.
#if IMGUI_VERSION_NUM >= 19200
inline void clearFonts(ImFontAtlas& atlas) {
    atlas.ClearFonts();
}
inline ImFont* addFont(ImFontAtlas& atlas, ImFontConfig config) {
    config.FontDataOwnedByAtlas = false;
    return atlas.AddFont(&config);
}
inline void finishFonts(ImFontAtlas&) {}
inline void uploadFonts() {}
#else
inline void clearFonts(ImFontAtlas& atlas) {
    atlas.Clear();
}
inline ImFont* addFont(ImFontAtlas& atlas, ImFontConfig config) {
    ImFont* font = atlas.AddFont(&config);
    // Said only now, because AddFont would copy a file that it does not own, and CJK ones are 20 MB.
    atlas.ConfigData.back().FontDataOwnedByAtlas = false;
    return font;
}
inline void finishFonts(ImFontAtlas& atlas) {
    atlas.Build();
    atlas.ClearInputData();
}
inline void uploadFonts() {
    ImGui_ImplOpenGL3_DestroyFontsTexture();
    ImGui_ImplOpenGL3_CreateFontsTexture();
}
#endif

/// For an OpenGL texture. `ImTextureID{}` is none.
inline ImTextureID textureId(std::uintptr_t texture) {
#if IMGUI_VERSION_NUM >= 19140
    return texture;
#else
    return reinterpret_cast<ImTextureID>(texture);
#endif
}

/// Once a frame. 1.92's back end binds a sampler of its own, which would blur enlarged texels.
inline void keepTextureFilters([[maybe_unused]] ImDrawCallback unbindSampler) {
#if IMGUI_VERSION_NUM >= 19200
    ImGui::GetBackgroundDrawList()->AddCallback(unbindSampler, nullptr);
#endif
}

} // namespace gpulab::compat
