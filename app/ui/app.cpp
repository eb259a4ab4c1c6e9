#include "ui/app.h"

#include "lesson/permissions.h"
#include "lesson/workspace.h"
#include "ui/panels/authoring_actions.h"
#include "ui/panels/new_kernel.h"
#include "ui/panels/status_bar.h"

namespace gpulab {

App::App(LaunchOptions options, Settings initial, bool usesWorkspace)
    : shell{.progress = Progress(usesWorkspace ? Progress::usersFile() : "")}, settings(std::move(initial)),
      options_(std::move(options)), usesWorkspace_(usesWorkspace), course_(shippedLessons(), shell.progress),
      keeper_(usesWorkspace) {
    if (!options_.load.path.empty())
        open(options_);
    else if (const std::string last = keeper_.interruptedLesson(); !last.empty())
        shell.attempt([&] { open({.load = {last}}); });
    if (options_.present && lesson_)
        presenter_.start(shell);
    if (options_.present && !options_.present->empty())
        settings.presenterPanes = *options_.present;
}

void App::open(LaunchOptions options) {
    const std::string given = options.load.path;
    options.load.path = keeper_.locate(given);
    options.load.strict = !usesWorkspace_;
    // The command line's folders hold for every lesson that this window opens.
    options.load.allowed = options_.load.allowed;
    if (usesWorkspace_)
        for (const std::string& folder : rememberedFolders(folderOf(options.load.path), shell.notices))
            options.load.allowed.push_back(folder);
    options.held = keeper_.wasInterrupted(options.load.path);
    options.device = options_.device;
    options.hangSeconds = options_.hangSeconds;
    options.sanitizesEdits = options_.sanitizesEdits;
    if (usesWorkspace_)
        options.load.loopLimit = {};
    lesson_ = std::make_unique<OpenLesson>(options, shell.progress);
    toasts_.clear();
    asksToForget_ = false;
    keeper_.opened(options.load.path, playground()->documents);
    findInCourse();
    settings.addRecent(lesson_->inCourse ? course_.lessons()[*lesson_->inCourse].name : options.load.path);
    shell.pictures.clear();
    shell.picking = false;
    shell.marked.reset();
    shell.maximised = PaneId::None;
    showGallery_ = false;
    editorNeedsFocus_ = true;
}

void App::findInCourse() {
    const std::string& path = playground()->request.path;
    const auto original = originalOf(path);
    shell.followingLesson.clear();
    if (fileNameOf(path) == "lesson.json" && (original || isShipped(path)))
        lesson_->inCourse = course_.indexOf(fileNameOf(folderOf(path)));
    if (!lesson_->inCourse)
        return;
    const std::size_t index = *lesson_->inCourse;
    if (index + 1 < course_.lessons().size())
        shell.followingLesson = course_.lessons()[index + 1].title;
    const Names earlier = course_.unfinishedPrerequisites(index);
    if (!earlier.empty() && !course_.standing(index).begun && !shell.presenting && !options_.present)
        shell.notify(fmt::format("This lesson builds on “{}”.", join(earlier, "” and “")));
}

bool App::poll() {
    bool news = toasts_.expire() || pendingOpen_;
    // Between frames, since a frame's draw lists refer to the old lesson's pictures.
    if (const auto path = std::exchange(pendingOpen_, std::nullopt))
        shell.attempt([&] { open({.load = {*path}}); });
    news |= shell.progress.refresh();
    if (Playground* open = playground()) {
        news |= open->poll();
        // The verdict comes in the pane whose room the inspector takes.
        if (lesson_->tutor.aboutToCheck() && lesson_->debugger.inspector.shown())
            lesson_->debugger.stopInspecting(shell);
        news |= lesson_->tutor.poll();
        news |= lesson_->debugger.poll(shell);
        news |= lesson_->sweep.poll();
        news |= lesson_->share.poll();
        keeper_.poll(open->documents);
        addUnique(shell.notices, open->takeNotices());
        addUnique(shell.notices, lesson_->tutor.takeNotices());
    }
    addUnique(shell.notices, keeper_.takeNotices());
    addUnique(shell.notices, shell.progress.takeNotices());
    return news || !shell.notices.empty();
}

std::string App::title() const {
    const Playground* open = playground();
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
    if (!lesson_)
        failInput({}, "there are no views without a lesson");
    return lesson_->views.boxOf(shot);
}

bool App::dialogueIsOpen() const {
    return browser_.isOpen() || afterSaving_ || asksToForget_ || palette_.isOpen() ||
           (lesson_ && (lesson_->sweep.isOpen() || lesson_->share.isOpen()));
}

void App::drawDialogue() {
    // Only one dialogue can be modal, and a request to quit may come at any time.
    if (afterSaving_)
        drawUnsavedQuestion();
    else if (asksToForget_)
        drawForgetQuestion();
    else if (browser_.isOpen())
        browser_.draw(shell);
    else if (palette_.isOpen())
        palette_.draw(shell, paletteCommands());
    else if (lesson_ && lesson_->share.isOpen())
        lesson_->share.draw(shell, lesson_->playground, options_);
    else if (lesson_)
        lesson_->sweep.draw(shell, lesson_->playground, options_);
}

void App::draw() {
    // An export may delay the end, and nobody would ask about text typed meanwhile.
    if (quitting_)
        shell.keys.clear();
    const bool dialogueOpen = dialogueIsOpen();
    const KeyEvents dialogueKeys = dialogueOpen ? std::exchange(shell.keys, {}) : KeyEvents{};
    const bool presented = shell.presenting;
    if (presented && showsLesson() && !dialogueOpen)
        presenter_.takeKeys(shell, lesson_->tutor);
    shell.attempt([&] { runShortcuts(menus(), shell.keys); });
    if (showGallery_ && std::erase(shell.keys, KeyEvent{Key::Escape}) > 0)
        galleryAction().run();

    Box box{{}, ImGui::GetIO().DisplaySize};
    ImGui::SetNextWindowPos(box.min);
    ImGui::SetNextWindowSize(box.size());
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
    ImGui::Begin("gpulab", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBackground |
                     ImGuiWindowFlags_NoBringToFrontOnFocus | ImGuiWindowFlags_NoScrollWithMouse);
    ImGui::PopStyleVar();

    if (shell.presenting && showsLesson()) {
        presenter_.drawBar(shell, settings, lesson_->tutor, box);
    } else {
        drawTopBar(box);
        if (showsLesson())
            drawStatusBar(shell.theme, *playground(), box);
    }
    if (showsLesson()) {
        drawHeldBanner(shell.theme, *playground(), box);
        lesson_->debugger.prepare(shell);
        drawPanes(box);
        lesson_->debugger.takePick(shell);
    } else {
        gallery_.draw(shell, course_, settings.recent,
                      {newKernelAction(shell), newLessonAction(shell), openAction(shell)}, box);
    }
    if (Playground* open = playground()) {
        open->hold(std::exchange(shell.heldOverPicture, 0));
        open->mouse.down &= ImGui::IsMouseDown(ImGuiMouseButton_Left);
    }

    shell.keys = dialogueKeys;
    drawDialogue();
    ImGui::End();
    editorNeedsFocus_ |= toasts_.draw(shell, box) || dialogueOpen || presented != shell.presenting;
    carryOutRequests();
}

} // namespace gpulab
