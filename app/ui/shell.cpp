#include "ui/shell.h"

namespace gpulab {

bool Shell::attempt(const std::function<void()>& action) {
    try {
        action();
        return true;
    } catch (const Error& error) {
        addUnique(notices, error.diagnostics());
        return false;
    }
}

void Shell::header(Box& box, PaneId pane, const std::function<void()>& contents) {
    Box bar = box.cutTop(headerHeight());
    drawRuleBelow(theme, bar);
    ImGui::PushID(static_cast<int>(pane));
    ImGui::SetCursorScreenPos(bar.cutRight(headerHeight()).inset(theme.px(3), theme.px(3)).min);
    const bool filling = maximised == pane;
    if (flatButton(theme, filling ? Icon::Shrink : Icon::Expand, "##fill",
                   filling ? "Back to all panes" : "Fill the window"))
        maximised = filling ? PaneId::None : pane;
    {
        const Pane inside("header", bar, {theme.px(8), theme.px(3)});
        contents();
    }
    ImGui::PopID();
}

void Shell::headerTitle(const std::string& title) const {
    ImGui::AlignTextToFramePadding();
    const FontScope font(theme.bold);
    label(theme.colours.text, elide(theme.bold, title, ImGui::GetContentRegionAvail().x));
}

ImU32 colourOf(const Theme& theme, Severity severity) {
    return severity == Severity::Error     ? theme.colours.error
           : severity == Severity::Warning ? theme.colours.warning
                                           : theme.colours.accent;
}

} // namespace gpulab
