#include "ui/app.h"

namespace gpulab {
namespace {

constexpr KeyEvent ctrl(char key, bool shift = false) {
    return {Key{key}, true, shift};
}

Action submenu(const char* label, std::vector<Action> actions, bool enabled = true) {
    return {.label = label, .enabled = enabled, .submenu = std::move(actions)};
}

/// The next problem after the cursor, or else the first.
std::optional<Location> nextProblem(Playground& playground) {
    Diagnostics all = playground.diagnostics();
    std::erase_if(all, [](const Diagnostic& each) { return each.where.file.empty(); });
    Document* document = playground.documents.current();
    const auto here = std::find_if(all.rbegin(), all.rend(), [&](const Diagnostic& each) {
        return document && each.where.file == document->path() &&
               each.where.line == document->editor().line();
    });
    return all.empty() ? std::nullopt : std::optional(all[(all.rend() - here) % all.size()].where);
}

} // namespace

std::vector<Menu> App::menus() {
    std::vector<Menu> all{fileMenu(), editMenu(), viewMenu(), runMenu(), exportMenu()};
    if (lesson_ && playground()->hasGraph() && !showGallery_)
        all.insert(all.end() - 1, graphMenu());
    return all;
}

Menu App::fileMenu() {
    Playground* open = playground();
    Document* document = open ? open->documents.current() : nullptr;
    std::vector<Action> templates;
    templates.reserve(kernelTemplates.size());
    for (const KernelTemplate& kind : kernelTemplates)
        templates.push_back({kind.label, templates.empty() ? ctrl('N') : KeyEvent{},
                             [this, &kind] { startKernel(shell, kind); }});
    std::vector<Action> recent;
    for (const std::string& path : settings.recent)
        recent.push_back({path, {}, [this, path] { shell.openPath = path; }});
    const auto saveAs = [this, document] {
        shell.fileQuestion = {"Save the kernel as",
                              "Save",
                              fileNameOf(document->path()),
                              true,
                              isKernelFile,
                              [this, document](const std::string& path) {
                                  if (extensionOf(path) != extensionOf(document->path()))
                                      failInput({path},
                                                "the name must end in " + extensionOf(document->path()));
                                  writeFile(path, document->text());
                                  pendingOpen_ = path;
                              }};
    };
    return {"File",
            {{"Lesson gallery", ctrl('L'), [this] { showGallery_ = !showGallery_; }, open != nullptr,
              showGallery_},
             submenu("New kernel", templates),
             {"Open…", ctrl('O'), [this] { askToOpen(shell); }},
             submenu("Open recent", recent),
             {"Load data into the view…", ctrl('I'),
              [this, open] { ViewsPanel::askForInput(shell, *open, lesson_->views.current()); },
              open && !open->views.empty()},
             {},
             {"Save all", ctrl('S'), [this] { saveAll(); }, open != nullptr},
             {"Save kernel as…", ctrl('S', true), saveAs,
              document && document->path() == open->request.path && isKernelFile(document->path()) &&
                  open->documents.dirtyPaths().size() <= document->dirty()},
             {"Copy the file's path",
              {},
              [document] { ImGui::SetClipboardText(document->path().c_str()); },
              document != nullptr},
             {"Close tab", ctrl('W'), [open, document] { open->documents.hide(*document); },
              document && !document->dirty()},
             {},
             {"Quit", ctrl('Q'), [this] { requestQuit(); }}}};
}

Menu App::editMenu() {
    Playground* open = showGallery_ ? nullptr : playground();
    Document* document = open ? open->documents.current() : nullptr;
    Menu menu{"Edit"};
    for (const EditAction& action : editActions()) {
        if (action.command == EditCommand::Cut || action.command == EditCommand::Indent ||
            action.command == EditCommand::Find)
            menu.actions.emplace_back();
        // Finding works from anywhere; the other keys belong to whatever has the focus.
        const bool global = action.command >= EditCommand::Find && document &&
                            !document->editor().focused() && !ImGui::GetIO().WantTextInput;
        menu.actions.push_back({action.label, action.shortcut,
                                [document, &action] { document->editor().run(action.command); },
                                document != nullptr, false, !global});
    }
    menu.actions.emplace_back();
    menu.actions.push_back(
        {"Next problem", {Key::F8}, [this, open] { shell.jumpTo = nextProblem(*open); }, open != nullptr});
    for (const int direction : {1, -1})
        menu.actions.push_back({direction > 0 ? "Next tab" : "Previous tab",
                                {Key::Tab, true, direction < 0},
                                [this, open, direction] {
                                    open->documents.cycle(direction);
                                    editorNeedsFocus_ = true;
                                },
                                document != nullptr});
    return menu;
}

Menu App::viewMenu() {
    Playground* open = playground();
    const Document* document = open ? open->documents.current() : nullptr;
    ViewsPanel* views = open ? &lesson_->views : nullptr;
    std::vector<Action> panes;
    for (const char* name : {"Lesson", "Editor", "Problems", "Views", "Timings", "Graph"}) {
        const auto pane = static_cast<PaneId>(panes.size() + 1);
        panes.push_back({name, ctrl(static_cast<char>('1' + panes.size())),
                         [this, pane] { shell.maximised = shell.maximised == pane ? PaneId::None : pane; },
                         pane != PaneId::Graph || (open && open->hasGraph()), shell.maximised == pane});
    }
    const auto zoom = [this](double step) {
        return [this, step] { settings.zoom = step == 0 ? 1 : std::clamp(settings.zoom + step, 0.5, 4.0); };
    };
    const auto resetLayout = [this] {
        settings = {.dark = settings.dark,
                    .zoom = settings.zoom,
                    .window = settings.window,
                    .recent = settings.recent};
        shell.maximised = PaneId::None;
    };
    return {
        "View",
        {{"Add a view", ctrl('T'), [this] { shell.addView = true; }, open && open->views.size() < maxViews},
         {"Close the view", ctrl('W', true), [=] { ViewsPanel::remove(*open, views->current()); },
          open && open->views.size() > 1},
         {"Fit the pictures",
          {Key::F4},
          [this, open, views] {
              views->fit(*open);
              lesson_->graph.fit();
          },
          open != nullptr},
         {"Link zoom and pan",
          {},
          [=] { views->linked = !views->linked; },
          open != nullptr,
          open && views->linked},
         {"Timing overlays",
          {},
          [=] { views->overlays = !views->overlays; },
          open != nullptr,
          open && views->overlays},
         {"Generated GLSL",
          {Key::F2},
          [this] { lesson_->generated.shown = !lesson_->generated.shown; },
          document && GeneratedPanel::appliesTo(*open, *document),
          open && lesson_->generated.shown},
         {},
         submenu("Fill the window with", panes, open != nullptr),
         {"Reset the layout", {}, resetLayout},
         {},
         {"Light theme", ctrl('T', true), [this] { settings.dark = !settings.dark; }, true, !settings.dark},
         {"Larger", ctrl('='), zoom(0.125)},
         {"Smaller", ctrl('-'), zoom(-0.125)},
         {"Normal size", ctrl('0'), zoom(0)}}};
}

Menu App::runMenu() {
    Playground* open = playground();
    const bool moving = open && open->lesson().continuous;
    std::vector<Action> sizes;
    for (const std::array<int, 2> size :
         {std::array{256, 256}, {512, 512}, {640, 360}, {1280, 720}, {1920, 1080}, {3840, 2160}})
        sizes.push_back({fmt::format("{} x {}", size[0], size[1]),
                         {},
                         [=] { open->request.render = size; },
                         true,
                         open && open->lesson().render == size});
    return {"Run",
            {{moving && !open->paused ? "Pause" : "Run",
              {Key::F5},
              [=] { moving ? void(open->paused = !open->paused) : open->reload(); },
              open != nullptr},
             {"Step one frame", {Key::F6}, [=] { open->step(); }, moving},
             {"Reset", {Key::F7}, [=] { open->reset(); }, open != nullptr},
             {"Reload from disk", ctrl('R'), [=] { open->reload(); }, open != nullptr},
             {"Stop the kernel", {Key::F5, false, true}, [=] { open->stop(); }, open && open->slowActivity()},
             {},
             {"Show the solution",
              {Key::F9},
              [=] { open->request.solution = !open->request.solution; },
              open && open->lesson().hasSolution,
              open && open->request.solution},
             {"Loop guard",
              {},
              [=] { open->request.guard = !open->request.guard; },
              open != nullptr,
              open && open->request.guard},
             {"Sweep a parameter…",
              {Key::F10},
              [this, open] { lesson_->sweep.open(*open); },
              open && !open->stale() &&
                  std::any_of(open->lesson().params.begin(), open->lesson().params.end(),
                              SweepDialogue::canSweep)},
             submenu("Render size", sizes, open && open->lesson().usesRender)}};
}

Menu App::graphMenu() {
    Inspection* inspection = &playground()->inspection;
    const bool ran = inspection->graph() != nullptr;
    return {"Graph",
            {{"Next level", {Key::F11}, [=] { inspection->nextLevel(); }, ran},
             {"Previous level",
              {Key::F11, false, true},
              [=] { inspection->previousLevel(); },
              ran && inspection->controls.levels != 0},
             {"All levels", {Key::F11, true}, [=] { inspection->allLevels(); }, inspection->stepping()},
             {},
             {"Shuffle the records", ctrl('M'), [=] { inspection->toggleShuffle(); }, true,
              inspection->controls.shuffle != 0},
             {"Shuffle again", ctrl('M', true), [=] { inspection->shuffleAgain(); }},
             {},
             {"Next edge's records", ctrl('J'), [=] { inspection->selectNext(); }, ran},
             {"Export the records…", ctrl('E', true), [this] { askToExportRecords(shell, *playground()); },
              inspection->wantedRecords().has_value()}}};
}

Menu App::exportMenu() {
    Playground* open = playground();
    const bool hasViews = open && !open->views.empty() && !showGallery_;
    const auto shot = [this](Shot::Part part) {
        return [this, part] { shell.shot = {part, lesson_ ? lesson_->views.current() : 0}; };
    };
    return {
        "Export",
        {{"The window…", {Key::F12}, shot(Shot::Part::Window)},
         {"The views side by side…", {Key::F12, false, true}, shot(Shot::Part::Views), hasViews},
         {"The view as displayed…", {Key::F12, true}, shot(Shot::Part::OneView), hasViews},
         {"The view's raw data…", ctrl('E'),
          [this, open] { ViewsPanel::askForRawExport(shell, *open, lesson_->views.current()); }, hasViews}}};
}

void App::drawToolbar() {
    const Theme& theme = shell.theme;
    Playground* open = playground();
    if (!open)
        return;
    const auto named = [&](const std::string& text) {
        return ImGui::GetWindowWidth() < theme.px(600) ? "##" + text : text;
    };
    const auto gap = [&] { ImGui::SameLine(0, theme.px(16)); };
    const auto action = [&](Icon icon, const Action& entry, const char* text, const char* tip) {
        ImGui::BeginDisabled(!entry.enabled);
        if (flatButton(theme, icon, named(text), tip, entry.checked))
            entry.run();
        ImGui::EndDisabled();
        ImGui::SameLine(0, theme.px(2));
    };
    action(Icon::Grid, fileMenu().actions[0], "Lessons", "The lesson gallery (Ctrl+L)");
    if (showGallery_)
        return;
    gap();
    const Menu run = runMenu();
    const bool playing = open->lesson().continuous && !open->paused;
    action(playing ? Icon::Pause : Icon::Play, run.actions[0], playing ? "Pause" : "Run",
           open->lesson().continuous
               ? "Run or pause (F5)"
               : "Run again (F5). This lesson runs by itself whenever something changes.");
    action(Icon::Step, run.actions[1], "Step", "One frame forward (F6)");
    action(Icon::Reset, run.actions[2], "Reset", "Back to frame 0 and the initial data (F7)");
    if (open->lesson().hasSolution) {
        gap();
        int solution = open->request.solution;
        segmented(theme, "version", {"Mine", "Solution"}, solution);
        open->request.solution = solution != 0;
    }
    alignRight(ImGui::GetFrameHeight() + ImGui::CalcTextSize(named("Screenshot").c_str(), nullptr, true).x +
               theme.px(14));
    if (flatButton(theme, Icon::Camera, named("Screenshot")))
        ImGui::OpenPopup("export");
    if (beginPopupBelow("export")) {
        drawActions(exportMenu().actions);
        ImGui::EndPopup();
    }
}

} // namespace gpulab
