#include "ui/app.h"

#include "formats/data_file.h"
#include "ui/menus/menus.h"
#include "ui/pane_layout.h"
#include "ui/panels/authoring_actions.h"
#include "ui/panels/new_kernel.h"
#include "ui/panels/status_bar.h"

namespace gpulab {

App::App(const LaunchOptions& options, Settings initial, bool usesWorkspace)
    : shell{.progress = Progress(usesWorkspace ? Progress::usersFile() : "")}, settings(std::move(initial)),
      navigator_(options, usesWorkspace, shell, settings) {
    if (options.present && session())
        presenter_.start(shell);
    if (options.present && !options.present->empty())
        settings.presenterPanes = *options.present;
}

bool App::poll() {
    bool news = toasts_.expire() || navigator_.pendingOpen;
    if (navigator_.openPending()) {
        toasts_.clear();
        dialogues_.asksToForget = false;
    }
    news |= shell.progress.refresh();
    news |= navigator_.poll();
    news |= dialogues_.program.poll();
    addUnique(shell.notices, shell.progress.takeNotices());
    return news || !shell.notices.empty();
}

std::vector<Menu> App::menus() {
    std::vector<Menu> all{
        fileMenu(shell, settings, navigator_, dialogues_), editMenu(shell, navigator_, presenter_),
        viewMenu(shell, settings, navigator_, dialogues_, presenter_, toasts_),
        lessonMenu(shell, settings, navigator_, dialogues_), runMenu(shell, navigator_, dialogues_)};
    if (navigator_.showsLesson())
        all.insert(all.end(),
                   {navigator_.lesson->pipeline.menu(shell), navigator_.lesson->debugger.menu(shell)});
    if (navigator_.showsLesson() && session()->hasGraph())
        all.push_back(graphMenu(shell, *session()));
    all.insert(all.end(), {exportMenu(shell, navigator_), helpMenu(shell, navigator_)});
    return all;
}

bool App::settled() const {
    return !navigator_.lesson || (session()->settled() && !navigator_.lesson->profiler.busy());
}

std::string App::title() const {
    const LessonSession* open = session();
    if (!open)
        return "gpulab";
    const Diagnostics diagnostics = open->diagnostics();
    const std::string problem = open->stale() && !diagnostics.empty() && diagnostics[0].where.line > 0
                                    ? fmt::format(" (error at {}:{})", fileNameOf(diagnostics[0].where.file),
                                                  diagnostics[0].where.line)
                                : open->stale() ? " (error)"
                                                : "";
    return fmt::format("{}{}{} - gpulab", open->documents.dirtyPaths().empty() ? "" : "*",
                       open->lesson().title, problem);
}

Box App::boxOf(const Shot& shot) const {
    if (shot.part == Shot::Part::Window)
        return {{}, ImGui::GetIO().DisplaySize};
    if (!navigator_.lesson)
        failInput({}, "there are no views without a lesson");
    return shot.part == Shot::Part::Timings ? navigator_.lesson->timings.drawnBox()
                                            : navigator_.lesson->views.boxOf(shot);
}

void App::drop(const std::string& path, ImVec2 point) {
    if (!isDataFile(path)) {
        shell.openPath = path;
        return;
    }
    shell.attempt([&] {
        if (!navigator_.lesson || navigator_.showsGallery)
            failInput({path}, "open a lesson first, then drop this on one of its views");
        session()->useAsInput(path, navigator_.lesson->views.resourceAt(*session(), point));
    });
}

void App::draw() {
    // An export may delay the end, and nobody would ask about text typed meanwhile.
    if (navigator_.quitting)
        shell.keys.clear();
    const bool dialogueOpen = dialogues_.isOpen();
    const KeyEvents dialogueKeys = dialogueOpen ? std::exchange(shell.keys, {}) : KeyEvents{};
    const bool presented = shell.presenting;
    if (presented && navigator_.showsLesson() && !dialogueOpen)
        presenter_.takeKeys(shell, navigator_.lesson->tutor);
    // A shortcut may save, or hide the pane. Those of a text field do neither.
    if (navigator_.lesson && std::ranges::any_of(shell.keys, [](const KeyEvent& event) {
            return event.key >= Key::F1 ||
                   (event.ctrl && event.key < Key::Escape &&
                    !contains(std::string_view("ACVXZ"), static_cast<char>(event.key)));
        }))
        navigator_.lesson->pipeline.finishTyping(shell);
    shell.attempt([&] { runShortcuts(menus(), shell.keys); });
    if (navigator_.showsGallery && std::erase(shell.keys, KeyEvent{Key::Escape}) > 0)
        galleryAction(shell, navigator_).run();

    Box box{{}, ImGui::GetIO().DisplaySize};
    ImGui::SetNextWindowPos(box.min);
    ImGui::SetNextWindowSize(box.size());
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
    ImGui::Begin("gpulab", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBackground |
                     ImGuiWindowFlags_NoBringToFrontOnFocus | ImGuiWindowFlags_NoScrollWithMouse);
    ImGui::PopStyleVar();

    if (shell.presenting && navigator_.showsLesson()) {
        presenter_.drawBar(shell, settings, navigator_.lesson->tutor, box);
    } else {
        drawTopBar(shell, navigator_, dialogues_, presenter_, menus(), box);
        if (navigator_.showsLesson())
            drawStatusBar(shell.theme, *session(), box);
    }
    if (navigator_.showsLesson()) {
        drawHeldBanner(shell.theme, *session(), box);
        drawPinBanner(shell.theme, *session(), box);
        navigator_.lesson->debugger.prepare(shell);
        navigator_.lesson->timings.markLines(*session(), navigator_.lesson->profiler);
        drawPanes(shell, settings, *navigator_.lesson, presenter_, box, !dialogues_.isOpen());
        navigator_.lesson->debugger.takePick(shell);
    } else {
        gallery_.draw(shell, navigator_.course, settings.recent,
                      {newKernelAction(shell), newLessonAction(shell), courseAction(shell, navigator_),
                       openAction(shell)},
                      box);
    }
    if (LessonSession* open = session()) {
        open->playback.setButtons(std::exchange(shell.heldOverPicture, 0));
        open->playback.mouse.down &= ImGui::IsMouseDown(ImGuiMouseButton_Left);
    }

    shell.keys = dialogueKeys;
    dialogues_.draw([this] { return paletteCommands(shell, navigator_, menus()); });
    ImGui::End();
    shell.focusEditor |= toasts_.draw(shell, box) || dialogueOpen || presented != shell.presenting;
    carryOutRequests();
}

void App::carryOutRequests() {
    if (const auto where = std::exchange(shell.jumpTo, std::nullopt))
        shell.attempt([&] {
            CodeEditor& editor = session()->documents.open(where->file).editor();
            where->line > 0 ? editor.goTo(where->line, where->column) : editor.focus();
            navigator_.showsGallery = false;
            if (shell.presenting && !contains(settings.presenterPanes, "editor"))
                settings.presenterPanes.emplace_back("editor");
            if (shell.maximised != PaneId::Editor)
                shell.maximised = PaneId::None;
        });
    if (std::exchange(shell.addView, false))
        ViewsPanel::add(*session());
    if (const auto shot = std::exchange(shell.shot, std::nullopt)) {
        const std::string name = shot->part == Shot::Part::OneView
                                     ? session()->views[shot->view].probe.resource
                                 : shot->part == Shot::Part::Views   ? "views"
                                 : shot->part == Shot::Part::Timings ? "timings"
                                                                     : "gpulab";
        shell.fileQuestion = {"Export a picture",
                              "Export",
                              name + ".png",
                              true,
                              isImageFile,
                              [this, shot](const std::string& file) { readyShot_ = {shot->part, shot->view, file}; }};
    }
    if (auto question = std::exchange(shell.fileQuestion, std::nullopt))
        dialogues_.browser.ask(std::move(*question));
    if (std::exchange(shell.nextLesson, false) && !shell.followingLesson.empty())
        shell.openPath = navigator_.course.lessons()[*navigator_.lesson->inCourse + 1].name;
    // An open question may refer to the lesson that would go, and its worker may be writing a file.
    if (shell.openPath && !dialogues_.browser.isOpen() && !shell.prompt && !navigator_.exporting())
        dialogues_.requestOpen(*std::exchange(shell.openPath, std::nullopt));
}

} // namespace gpulab
