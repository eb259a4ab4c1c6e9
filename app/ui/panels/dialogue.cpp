#include "ui/panels/dialogue.h"

namespace gpulab {

bool beginDialogue(const Theme& theme, const char* id, const std::string& title, ImVec2 size) {
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    if (!ImGui::IsPopupOpen(id))
        ImGui::OpenPopup(id);
    ImGui::SetNextWindowPos(screen * 0.5F, ImGuiCond_Always, {0.5F, 0.5F});
    ImGui::SetNextWindowSize(
        {std::min(theme.px(size.x), screen.x * 0.95F), std::min(theme.px(size.y), screen.y * 0.9F)});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {theme.px(16), theme.px(14)});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, theme.px(8));
    const bool open =
        ImGui::BeginPopupModal(id, nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
    ImGui::PopStyleVar(2);
    if (open) {
        const FontScope font(theme.heading);
        label(theme.colours.text, title);
        ImGui::Spacing();
    }
    return open;
}

Answer drawAnswers(const Shell& shell, const char* yes, const char* other, const char* no) {
    Answer answer = Answer::None;
    if (yes) {
        if (primaryButton(shell.theme, yes) || contains(shell.keys, KeyEvent{Key::Enter}))
            answer = Answer::Yes;
        ImGui::SameLine();
    }
    if (other) {
        if (ImGui::Button(other))
            answer = Answer::Other;
        ImGui::SameLine();
    }
    return ImGui::Button(no) || contains(shell.keys, KeyEvent{Key::Escape}) ? Answer::No : answer;
}

} // namespace gpulab
