#include "ui/dialogues.h"

#include "ui/panels/dialogue.h"

namespace gpulab {

bool Dialogues::isOpen() const {
    const OpenLesson* lesson = navigator_.lesson.get();
    return browser.isOpen() || shell_.prompt || afterSaving_ || asksToForget || program.isOpen() ||
           palette.isOpen() || (lesson && (lesson->sweep.isOpen() || lesson->exports.isOpen()));
}

void Dialogues::draw(const std::function<std::vector<Command>()>& commands) {
    OpenLesson* lesson = navigator_.lesson.get();
    // Only one dialogue can be modal, and a request to quit may come at any time.
    if (afterSaving_)
        drawUnsavedQuestion();
    else if (asksToForget)
        drawForgetQuestion();
    else if (program.isOpen())
        program.draw();
    else if (browser.isOpen())
        browser.draw(shell_);
    else if (shell_.prompt)
        drawPrompt(shell_);
    else if (palette.isOpen())
        palette.draw(shell_, commands());
    else if (lesson && lesson->exports.isOpen())
        lesson->exports.draw(shell_, lesson->session);
    else if (lesson)
        lesson->sweep.draw(shell_, lesson->session);
}

void Dialogues::requestOpen(const std::string& path) {
    if (navigator_.showsGallery && navigator_.lesson && navigator_.lesson->inCourse &&
        navigator_.lesson->inCourse == navigator_.course.indexOf(path)) {
        navigator_.showsGallery = false;
        shell_.focusEditor = true;
    } else if (isCourseFolder(path)) {
        shell_.attempt([&] { navigator_.openCourse(path); });
    } else if (extensionOf(path) == ".zip" || shell_.attempt([&] { locateLesson(path); })) {
        afterSaving([this, path] { navigator_.pendingOpen = path; });
    }
}

void Dialogues::requestQuit() {
    afterSaving([this] { navigator_.quitting = true; });
}

void Dialogues::afterSaving(std::function<void()> next) {
    if (navigator_.lesson) {
        navigator_.lesson->pipeline.finishTyping(shell_);
        navigator_.session()->documents.update();
    }
    if (navigator_.lesson && !navigator_.session()->documents.dirtyPaths().empty())
        afterSaving_ = std::move(next);
    else
        shell_.attempt(next);
}

void Dialogues::drawUnsavedQuestion() {
    if (!beginDialogue(shell_.theme, "unsaved", "Save your changes?", {440, 0}))
        return;
    for (const std::string& path : navigator_.session()->documents.dirtyPaths())
        label(shell_.theme.colours.dimText, fileNameOf(path));
    ImGui::Spacing();
    if (const Answer answer = drawAnswers(shell_, "Save", "Discard", "Cancel"); answer != Answer::None) {
        const std::function<void()> next = std::exchange(afterSaving_, nullptr);
        if (answer == Answer::Other || (answer == Answer::Yes && navigator_.saveAll()))
            shell_.attempt(next);
        ImGui::CloseCurrentPopup();
    }
    ImGui::EndPopup();
}

void Dialogues::drawForgetQuestion() {
    if (!beginDialogue(shell_.theme, "forget", "Forget this lesson's progress?", {440, 0}))
        return;
    wrapped(shell_.theme.colours.dimText, "Its passes and hints go for good. Your files stay as they are.");
    ImGui::Spacing();
    if (const Answer answer = drawAnswers(shell_, "Forget", nullptr, "Cancel"); answer != Answer::None) {
        if (answer == Answer::Yes)
            navigator_.lesson->tutor.forget();
        asksToForget = false;
        ImGui::CloseCurrentPopup();
    }
    ImGui::EndPopup();
}

} // namespace gpulab
