#include "ui/app.h"

#include "base/formats/data_file.h"
#include "lesson/workspace.h"

namespace gpulab {

App::App(LaunchOptions options, Settings initial, bool usesWorkspace)
    : settings(std::move(initial)), options_(std::move(options)), usesWorkspace_(usesWorkspace) {
    if (!options_.load.path.empty())
        open(options_);
    catalog_ = shippedLessons();
}

void App::open(LaunchOptions options) {
    const std::string given = options.load.path;
    const bool shipped = namesShippedLesson(given);
    options.load.path = absolutePath(locateLesson(shipped && usesWorkspace_ ? openWorkspace(given) : given));
    options.load.strict = !usesWorkspace_;
    options.device = options_.device;
    options.hangSeconds = options_.hangSeconds;
    lesson_ = std::make_unique<OpenLesson>(options);
    settings.addRecent(shipped ? given : options.load.path);
    shell.pictures.clear();
    shell.maximised = PaneId::None;
    showGallery_ = false;
    editorNeedsFocus_ = true;
}

bool App::poll() {
    bool news = status_.expire() || pendingOpen_;
    // Between frames, since a frame's draw lists refer to the old lesson's pictures.
    if (const auto path = exporting() ? std::nullopt : std::exchange(pendingOpen_, std::nullopt))
        shell.attempt([&] { open({.load = {*path}}); });
    if (Playground* open = playground()) {
        news |= open->poll();
        news |= lesson_->sweep.poll();
        addUnique(shell.notices, open->takeNotices());
    }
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

bool App::dialogueIsOpen() const {
    return browser_.isOpen() || afterSaving_ || (lesson_ && lesson_->sweep.isOpen());
}

bool App::saveAll() {
    bool saved = true;
    playground()->documents.update();
    for (const auto& document : playground()->documents.all())
        if (document->dirty())
            saved &= shell.attempt([&] { playground()->save(*document); });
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

Box App::boxOf(const Shot& shot) const {
    if (shot.part == Shot::Part::Window)
        return {{}, ImGui::GetIO().DisplaySize};
    if (!lesson_)
        failInput({}, "there are no views without a lesson");
    return lesson_->views.boxOf(shot);
}

void App::draw() {
    const Theme& theme = shell.theme;
    const bool dialogueOpen = dialogueIsOpen();
    const KeyEvents dialogueKeys = dialogueOpen ? std::exchange(shell.keys, {}) : KeyEvents{};
    runShortcuts(menus(), shell.keys);

    Box box{{}, ImGui::GetIO().DisplaySize};
    ImGui::SetNextWindowPos(box.min);
    ImGui::SetNextWindowSize(box.size());
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
    ImGui::Begin("gpulab", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBackground |
                     ImGuiWindowFlags_NoBringToFrontOnFocus | ImGuiWindowFlags_NoScrollWithMouse);
    ImGui::PopStyleVar();

    Box bar = box.cutTop(ImGui::GetFrameHeight() + theme.px(10));
    fill(bar, theme.colours.window);
    bar = bar.inset(theme.px(4), theme.px(5));
    {
        const Pane pane("menus", bar.cutLeft(theme.px(274)), {},
                        Pane::fixed | ImGuiWindowFlags_MenuBar | ImGuiWindowFlags_NoBackground);
        if (ImGui::BeginMenuBar()) {
            drawMenus(menus());
            ImGui::EndMenuBar();
        }
    }
    {
        const Pane pane("toolbar", bar);
        drawToolbar();
    }
    const Box statusBox = box.cutBottom(theme.px(24));
    if (lesson_ && !showGallery_)
        drawPanes(box);
    else
        drawGallery(shell, catalog_, settings.recent, box);
    if (Playground* open = playground()) {
        open->hold(std::exchange(shell.heldOverPicture, 0));
        open->mouse.down &= ImGui::IsMouseDown(ImGuiMouseButton_Left);
    }
    status_.draw(shell, playground(), statusBox);

    shell.keys = dialogueKeys;
    // Only one dialogue can be modal, and a request to quit may come at any time.
    if (afterSaving_)
        drawUnsavedQuestion();
    else if (browser_.isOpen())
        browser_.draw(shell);
    else if (lesson_)
        lesson_->sweep.draw(shell, lesson_->playground, options_);
    ImGui::End();
    editorNeedsFocus_ |= dialogueOpen;
    carryOutRequests();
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

void App::carryOutRequests() {
    if (const auto where = std::exchange(shell.jumpTo, std::nullopt))
        shell.attempt([&] {
            CodeEditor& editor = playground()->documents.open(where->file).editor();
            where->line > 0 ? editor.goTo(where->line, where->column) : editor.focus();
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
    // An open question may refer to the lesson that would go.
    if (const auto path = browser_.isOpen() ? std::nullopt : std::exchange(shell.openPath, std::nullopt))
        if (shell.attempt([&] { locateLesson(*path); }))
            afterSaving([this, path] { pendingOpen_ = path; });
}

} // namespace gpulab
