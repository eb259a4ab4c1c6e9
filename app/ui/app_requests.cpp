#include "ui/app.h"

#include "formats/data_file.h"

namespace gpulab {

void App::drop(const std::string& path, ImVec2 point) {
    if (!isDataFile(path)) {
        shell.openPath = path;
        return;
    }
    shell.attempt([&] {
        if (!lesson_ || showGallery_)
            failInput({path}, "open a lesson first, then drop this on one of its views");
        playground()->useAsInput(path, lesson_->views.resourceAt(*playground(), point));
    });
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
    // An open question may refer to the lesson that would go, and its worker may be writing a file.
    if (shell.openPath && !browser_.isOpen() && !exporting())
        requestOpen(*std::exchange(shell.openPath, std::nullopt));
}

} // namespace gpulab
