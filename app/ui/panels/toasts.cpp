#include "ui/panels/toasts.h"

#include "base/clock.h"

#include <cmath>

namespace gpulab {
namespace {

double lifeOf(Severity severity, const std::string& text) {
    constexpr double lettersPerSecond = 15;
    return severity == Severity::Warning
               ? INFINITY
               : (severity == Severity::Note ? 4 : 10) + static_cast<double>(text.size()) / lettersPerSecond;
}

/// An unseen window over a message's buttons, so that clicks do not fall through. True for a close.
bool drawButtons(const Theme& theme, const std::string& text, const Box& box, bool copies) {
    ImGui::SetNextWindowPos(box.min);
    ImGui::SetNextWindowSize(box.size());
    ImGui::Begin(fmt::format("toast {}", stableHash(text)).c_str(), nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBackground |
                     ImGuiWindowFlags_NoFocusOnAppearing);
    ImDrawList& list = *ImGui::GetForegroundDrawList();
    const ImVec2 cross{box.max.x - theme.px(15), box.min.y + theme.px(16)};
    const bool hovered = ImGui::IsWindowHovered();
    const bool onCross = hovered && ImGui::GetMousePos().x > cross.x - theme.px(15);
    const bool clicked = hovered && ImGui::IsMouseClicked(ImGuiMouseButton_Left);
    for (const float side : {-theme.px(4), theme.px(4)})
        list.AddLine(cross - ImVec2(side, theme.px(4)), cross + ImVec2(side, theme.px(4)),
                     onCross ? theme.colours.text : theme.colours.dimText, theme.px(1));
    if (clicked && copies && !onCross)
        ImGui::SetClipboardText(text.c_str());
    ImGui::End();
    return clicked && (onCross || !copies);
}

} // namespace

bool Toasts::expire() {
    return std::erase_if(toasts_, [](const Toast& toast) { return toast.until < now(); }) > 0;
}

bool Toasts::draw(Shell& shell, const Box& box) {
    Theme& theme = shell.theme;
    for (const auto& [severity, where, message] : std::exchange(shell.notices, {})) {
        const std::string text = where.file.empty() ? message : where.file + ": " + message;
        std::erase_if(toasts_, [&](const Toast& toast) { return toast.text == text; });
        toasts_.push_back({severity, text, now() + lifeOf(severity, text)});
    }
    const FontScope font(theme.small);
    // In front of dialogues too, whose failures they report.
    ImDrawList& list = *ImGui::GetForegroundDrawList();
    const float wrap = std::min(theme.px(460), box.width() - theme.px(72));
    const ImVec2 padding{theme.px(12), theme.px(9)};
    ImVec2 corner = box.max - ImVec2(theme.px(14), theme.px(10));
    bool closed = false;
    for (auto toast = toasts_.rbegin(); toast != toasts_.rend() && !shell.capturing; ++toast) {
        theme.needGlyphs(toast->text);
        const ImVec2 size = ImGui::CalcTextSize(toast->text.c_str(), nullptr, false, wrap) + padding * 2 +
                            ImVec2(theme.px(18), 0);
        list.AddRectFilled(corner - size, corner, theme.colours.raised, theme.px(6));
        list.AddRect(corner - size, corner, colourOf(theme, toast->severity), theme.px(6), 0, theme.px(1));
        list.AddText(theme.small, fontSize(theme.small), corner - size + padding, theme.colours.text,
                     toast->text.c_str(), nullptr, wrap);
        if (drawButtons(theme, toast->text, {corner - size, corner}, toast->severity != Severity::Note)) {
            toast->until = 0;
            closed = true;
        }
        corner.y -= size.y + theme.px(6);
    }
    return closed;
}

} // namespace gpulab
