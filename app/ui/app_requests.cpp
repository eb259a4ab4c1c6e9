#include "ui/app.h"

#include "base/formats/data_file.h"

namespace gpulab {

void App::drop(const std::string& path, ImVec2 point) {
    if (!isDataFile(path)) {
        shell.openPath = path;
        return;
    }
    shell.attempt([&] {
        if (!lesson_ || showGallery_)
            failInput({path}, "open a lesson first, then drop this on one of its views");
        const std::optional<std::size_t> view = lesson_->views.viewAt(point);
        playground()->useAsInput(path, view ? playground()->views[*view].probe.resource : "");
    });
}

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
    if (!afterSaving_ || !beginDialogue(shell.theme, "unsaved", "Save your changes?", {440, 0}))
        return;
    for (const std::string& path : playground()->documents.dirtyPaths())
        label(shell.theme.colours.dimText, fileNameOf(path));
    ImGui::Spacing();
    const bool save = primaryButton(shell.theme, "Save") || contains(shell.keys, KeyEvent{Key::Enter});
    ImGui::SameLine();
    const bool discard = ImGui::Button("Discard");
    ImGui::SameLine();
    if (ImGui::Button("Cancel") || contains(shell.keys, KeyEvent{Key::Escape}) || save || discard) {
        const std::function<void()> next = std::exchange(afterSaving_, nullptr);
        if (discard || (save && saveAll()))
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
    const bool forget = primaryButton(shell.theme, "Forget") || contains(shell.keys, KeyEvent{Key::Enter});
    ImGui::SameLine();
    if (ImGui::Button("Cancel") || contains(shell.keys, KeyEvent{Key::Escape}) || forget) {
        if (forget)
            lesson_->tutor.forget();
        asksToForget_ = false;
        ImGui::CloseCurrentPopup();
    }
    ImGui::EndPopup();
}

void App::requestOpen(const std::string& path) {
    if (showGallery_ && lesson_->inCourse && lesson_->inCourse == course_.indexOf(path)) {
        showGallery_ = false;
        editorNeedsFocus_ = true;
    } else if (shell.attempt([&] { locateLesson(path); })) {
        afterSaving([this, path] { pendingOpen_ = path; });
    }
}

void App::carryOutRequests() {
    if (const auto where = std::exchange(shell.jumpTo, std::nullopt))
        shell.attempt([&] {
            CodeEditor& editor = playground()->documents.open(where->file).editor();
            where->line > 0 ? editor.goTo(where->line, where->column) : editor.focus();
            showGallery_ = false;
            if (shell.presenting && !contains(settings.presenterPanes, "editor"))
                settings.presenterPanes.emplace_back("editor");
            if (shell.maximised != PaneId::Editor)
                shell.maximised = PaneId::None;
        });
    if (std::exchange(shell.addView, false))
        ViewsPanel::add(*playground());
    if (const auto shot = std::exchange(shell.shot, std::nullopt)) {
        const std::string name = shot->part == Shot::Part::OneView
                                     ? playground()->views[shot->view].probe.resource
                                 : shot->part == Shot::Part::Views ? "views"
                                                                   : "gpulab";
        shell.fileQuestion = {"Export a picture",
                              "Export",
                              name + ".png",
                              true,
                              isImageFile,
                              [this, shot](const std::string& file) { readyShot_ = {shot->part, shot->view, file}; }};
    }
    if (auto question = std::exchange(shell.fileQuestion, std::nullopt))
        browser_.ask(std::move(*question));
    if (std::exchange(shell.nextLesson, false) && !shell.followingLesson.empty())
        shell.openPath = course_.lessons()[*lesson_->inCourse + 1].name;
    // An open question may refer to the lesson that would go.
    if (const auto path = browser_.isOpen() ? std::nullopt : std::exchange(shell.openPath, std::nullopt))
        requestOpen(*path);
}

} // namespace gpulab
