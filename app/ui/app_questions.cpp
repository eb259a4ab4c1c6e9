#include "ui/app.h"
#include "ui/panels/dialogue.h"

namespace gpulab {

bool App::saveAll() {
    bool saved = true;
    playground()->documents.update();
    for (const auto& document : playground()->documents.all())
        if (document->dirty() && !shell.attempt([&] { playground()->save(*document); })) {
            saved = false;
            keeper_.keepCopy(*document);
        }
    return saved;
}

void App::afterSaving(std::function<void()> next) {
    if (lesson_ && !playground()->documents.dirtyPaths().empty())
        afterSaving_ = std::move(next);
    else
        shell.attempt(next);
}

void App::requestQuit() {
    afterSaving([this] { quitting_ = true; });
}

std::string App::keepUnsavedText() {
    return lesson_ ? keeper_.leave(playground()->documents) : "";
}

void App::drawUnsavedQuestion() {
    if (!beginDialogue(shell.theme, "unsaved", "Save your changes?", {440, 0}))
        return;
    for (const std::string& path : playground()->documents.dirtyPaths())
        label(shell.theme.colours.dimText, fileNameOf(path));
    ImGui::Spacing();
    if (const Answer answer = drawAnswers(shell, "Save", "Discard", "Cancel"); answer != Answer::None) {
        const std::function<void()> next = std::exchange(afterSaving_, nullptr);
        if (answer == Answer::Other || (answer == Answer::Yes && saveAll()))
            shell.attempt(next);
        ImGui::CloseCurrentPopup();
    }
    ImGui::EndPopup();
}

void App::drawForgetQuestion() {
    if (!beginDialogue(shell.theme, "forget", "Forget this lesson's progress?", {440, 0}))
        return;
    wrapped(shell.theme.colours.dimText, "Its passes and hints go for good. Your files stay as they are.");
    ImGui::Spacing();
    if (const Answer answer = drawAnswers(shell, "Forget", nullptr, "Cancel"); answer != Answer::None) {
        if (answer == Answer::Yes)
            lesson_->tutor.forget();
        asksToForget_ = false;
        ImGui::CloseCurrentPopup();
    }
    ImGui::EndPopup();
}

} // namespace gpulab
