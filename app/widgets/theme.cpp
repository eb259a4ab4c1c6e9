#include "widgets/theme.h"

#include <cmath>

namespace gpulab {
namespace {

constexpr ImU32 rgb(ImU32 hex, ImU32 alpha = 255) {
    return IM_COL32(hex >> 16, (hex >> 8) & 255, hex & 255, alpha);
}

constexpr Palette darkPalette{
    .window = rgb(0x14171C),
    .panel = rgb(0x1C2027),
    .raised = rgb(0x2A303A),
    .hover = rgb(0x373F4B),
    .border = rgb(0x333A46),
    .text = rgb(0xDDE2EA),
    .dimText = rgb(0x939DAC),
    .accent = rgb(0x45CFB2),
    .onAccent = rgb(0x08211C),
    .selection = rgb(0x234B4A),
    .error = rgb(0xFF7F7F),
    .warning = rgb(0xEDBB5A),
    .good = rgb(0x86D17E),
    .code = rgb(0x15181E),
    .currentLine = rgb(0x1F242C),
    .keyword = rgb(0xCBA0F2),
    .type = rgb(0x5FD3BC),
    .builtIn = rgb(0x85B8F5),
    .number = rgb(0xF2AE78),
    .string = rgb(0xAED684),
    .comment = rgb(0x828E9F),
    .directive = rgb(0xEE93B0),
};

constexpr Palette lightPalette{
    .window = rgb(0xEBEEF2),
    .panel = rgb(0xF7F8FA),
    .raised = rgb(0xDADFE7),
    .hover = rgb(0xCBD2DC),
    .border = rgb(0xC9D0D9),
    .text = rgb(0x1F2630),
    .dimText = rgb(0x576272),
    .accent = rgb(0x087565),
    .onAccent = rgb(0xFFFFFF),
    .selection = rgb(0xBCE5DC),
    .error = rgb(0xBF2631),
    .warning = rgb(0x8F5A00),
    .good = rgb(0x25742C),
    .code = rgb(0xFFFFFF),
    .currentLine = rgb(0xF1F4F7),
    .keyword = rgb(0x7A35B8),
    .type = rgb(0x06705F),
    .builtIn = rgb(0x1A5BB8),
    .number = rgb(0xA64A08),
    .string = rgb(0x3C7010),
    .comment = rgb(0x636F7E),
    .directive = rgb(0xB02860),
};

void setColours(ImGuiStyle& style, const Palette& palette) {
    const auto set = [&](ImU32 colour, std::initializer_list<ImGuiCol> uses) {
        for (const ImGuiCol use : uses)
            style.Colors[use] = ImGui::ColorConvertU32ToFloat4(colour);
    };
    set(0, {ImGuiCol_ChildBg, ImGuiCol_BorderShadow, ImGuiCol_ScrollbarBg, ImGuiCol_TableRowBg, ImGuiCol_Tab,
            ImGuiCol_TabUnfocused, ImGuiCol_ResizeGrip});
    set(palette.text, {ImGuiCol_Text});
    set(palette.dimText, {ImGuiCol_TextDisabled, ImGuiCol_ScrollbarGrabActive});
    set(palette.window, {ImGuiCol_WindowBg, ImGuiCol_MenuBarBg, ImGuiCol_TitleBg, ImGuiCol_TitleBgCollapsed});
    set(palette.panel, {ImGuiCol_PopupBg});
    set(palette.raised, {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_TitleBgActive, ImGuiCol_TabActive,
                         ImGuiCol_TabUnfocusedActive, ImGuiCol_TableHeaderBg});
    set(palette.hover, {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered,
                        ImGuiCol_HeaderHovered, ImGuiCol_TabHovered});
    set(palette.border, {ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_TableBorderStrong});
    set(faded(palette.border, 0.55F), {ImGuiCol_TableBorderLight});
    set(palette.selection, {ImGuiCol_ButtonActive, ImGuiCol_Header, ImGuiCol_HeaderActive});
    set(palette.accent, {ImGuiCol_CheckMark, ImGuiCol_SeparatorActive, ImGuiCol_ResizeGripActive,
                         ImGuiCol_PlotLines, ImGuiCol_PlotHistogram, ImGuiCol_DragDropTarget,
                         ImGuiCol_NavHighlight, ImGuiCol_NavWindowingHighlight});
    // A slider's value is printed over its grab, so the grab is kept faint enough to read through.
    set(faded(palette.accent, 0.38F),
        {ImGuiCol_SliderGrab, ImGuiCol_SeparatorHovered, ImGuiCol_ResizeGripHovered});
    set(faded(palette.accent, 0.71F), {ImGuiCol_SliderGrabActive});
    set(faded(palette.accent, 0.32F), {ImGuiCol_TextSelectedBg});
    set(palette.warning, {ImGuiCol_PlotLinesHovered, ImGuiCol_PlotHistogramHovered});
    set(faded(palette.dimText, 0.32F), {ImGuiCol_ScrollbarGrab});
    set(faded(palette.dimText, 0.59F), {ImGuiCol_ScrollbarGrabHovered});
    set(faded(palette.text, 0.03F), {ImGuiCol_TableRowBgAlt});
    set(rgb(0x080A0D, 120), {ImGuiCol_NavWindowingDimBg, ImGuiCol_ModalWindowDimBg});
}

} // namespace

ImU32 mixed(ImU32 from, ImU32 to, float share) {
    const ImVec4 a = ImGui::ColorConvertU32ToFloat4(from);
    const ImVec4 b = ImGui::ColorConvertU32ToFloat4(to);
    return ImGui::ColorConvertFloat4ToU32(
        {std::lerp(a.x, b.x, share), std::lerp(a.y, b.y, share), std::lerp(a.z, b.z, share), 1});
}

ImU32 faded(ImU32 colour, float opacity) {
    return (colour & ~IM_COL32_A_MASK) |
           static_cast<ImU32>(opacity * static_cast<float>(colour >> IM_COL32_A_SHIFT)) << IM_COL32_A_SHIFT;
}

bool Theme::update(bool dark, float scale) {
    const bool rescaled = scale != scale_;
    if (rescaled || dark != dark_) {
        dark_ = dark;
        scale_ = scale;
        colours = dark ? darkPalette : lightPalette;
        applyStyle();
    }
    if (!rescaled && !glyphsPending_)
        return false;
    buildFonts();
    ++fontBuilds_;
    glyphsPending_ = false;
    return true;
}

void Theme::applyStyle() const {
    ImGuiStyle style;
    style.WindowPadding = {10, 8};
    style.FramePadding = {8, 4};
    style.CellPadding = {6, 2};
    style.ItemSpacing = {6, 5};
    style.ItemInnerSpacing = {5, 4};
    style.IndentSpacing = 16;
    style.ScrollbarSize = 12;
    style.GrabMinSize = 12;
    style.PopupRounding = 5;
    style.FrameRounding = style.TabRounding = 4;
    style.GrabRounding = 3;
    style.ScrollbarRounding = 6;
    style.DisabledAlpha = 0.45F;
    style.ScaleAllSizes(scale_);
    setColours(style, colours);
    compat::deriveColours(style);
    ImGui::GetStyle() = style;
}

} // namespace gpulab
