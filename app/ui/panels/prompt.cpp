#include "ui/panels/prompt.h"

#include "ui/panels/dialogue.h"
#include "widgets/controls.h"
#include "widgets/lettering.h"

#include <imgui_stdlib.h>

namespace gpulab {

void drawPrompt(Shell& shell) {
    Theme& theme = shell.theme;
    Prompt& prompt = *shell.prompt;
    if (!beginDialogue(theme, "prompt", prompt.title, {560, 0}))
        return;
    Names texts;
    for (Prompt::Field& field : prompt.fields) {
        theme.needGlyphs(field.text);
        ImGui::AlignTextToFramePadding();
        label(theme.colours.text, field.label);
        ImGui::SameLine(theme.px(130));
        ImGui::SetNextItemWidth(-FLT_MIN);
        if (texts.empty() && ImGui::IsWindowAppearing())
            ImGui::SetKeyboardFocusHere();
        ImGui::InputText(("##" + field.label).c_str(), &field.text, ImGuiInputTextFlags_AutoSelectAll);
        texts.push_back(field.text);
        if (!field.help.empty()) {
            const FontScope font(theme.small);
            ImGui::SetCursorPosX(theme.px(130));
            wrapped(theme.colours.dimText, field.help);
        }
    }
    if (!prompt.problem.empty())
        wrapped(theme.colours.error, prompt.problem);
    ImGui::Spacing();
    Answer answer = drawAnswers(shell, prompt.button.c_str(), nullptr, "Cancel");
    try {
        if (answer == Answer::Yes)
            prompt.answer(texts);
    } catch (const Error& error) {
        prompt.problem = error.diagnostics()[0].message;
        answer = Answer::None;
    }
    if (answer != Answer::None) {
        shell.prompt.reset();
        ImGui::CloseCurrentPopup();
    }
    ImGui::EndPopup();
}

} // namespace gpulab
