#pragma once

#include "widgets/imgui_compat.h"

#include <set>
#include <string_view>

#include <cmath>

namespace gpulab {

struct Palette {
    ImU32 window, panel, raised, hover, border;
    ImU32 text, dimText, accent, onAccent, selection;
    ImU32 error, warning, good;
    ImU32 code, currentLine, keyword, type, builtIn, number, string, comment, directive;
};

ImU32 faded(ImU32 colour, float opacity);
/// Opaque, and `share` of the way between the two.
ImU32 mixed(ImU32 from, ImU32 to, float share);

/// Colours, fonts and sizes. Lengths in the UI are written for a scale of 1 and go through `px`.
class Theme {
public:
    /// Applies the settings to ImGui, between frames. True if the font atlas was built anew.
    bool update(bool dark, float scale);
    /// Fonts start with Latin-1. Text from files passes through here, and has its glyphs by the next frame.
    void needGlyphs(std::string_view text);
    bool glyphsPending() const { return glyphsPending_; }
    /// When this changes, text has to be measured again.
    int fontBuilds() const { return fontBuilds_; }

    float scale() const { return scale_; }
    float px(float length) const { return std::round(length * scale_); }

    Palette colours{};
    ImFont* body = nullptr;
    ImFont* bold = nullptr;
    ImFont* italic = nullptr;
    ImFont* small = nullptr;
    ImFont* heading = nullptr;
    ImFont* title = nullptr;
    ImFont* mono = nullptr;
    ImFont* smallMono = nullptr;

private:
    void applyStyle() const;
    void buildFonts();

    bool dark_ = true;
    float scale_ = 0;
    std::set<ImWchar> extraGlyphs_;
    bool glyphsPending_ = false;
    int fontBuilds_ = 0;
    ImVector<ImWchar> ranges_;
};

} // namespace gpulab
