#include "ui/app.h"
#include "ui/panels/authoring_actions.h"
#include "ui/panels/editor_panel.h"
#include "ui/panels/new_kernel.h"

namespace gpulab {
namespace {

/// The next problem after the cursor, or else the first.
std::optional<Location> nextProblem(Playground& playground, const Diagnostics& findings) {
    Diagnostics all = playground.diagnostics();
    addUnique(all, findings);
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
    std::vector<Menu> all{fileMenu(), editMenu(), viewMenu(), lessonMenu(), runMenu(), exportMenu()};
    if (showsLesson())
        all.insert(all.end() - 1, lesson_->debugger.menu(shell));
    if (showsLesson() && playground()->hasGraph())
        all.insert(all.end() - 1, graphMenu());
    return all;
}

Action App::galleryAction() {
    const auto toggle = [this] {
        showGallery_ = !showGallery_;
        editorNeedsFocus_ = true;
    };
    return {"Lesson gallery", withCtrl('L'), toggle, lesson_ != nullptr, showGallery_};
}

Menu App::fileMenu() {
    Playground* open = playground();
    Document* document = open ? open->documents.current() : nullptr;
    std::vector<Action> recent;
    for (const std::string& path : settings.recent) {
        shell.theme.needGlyphs(path);
        recent.push_back({path, {}, [this, path] { shell.openPath = path; }});
    }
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
                                  writeText(path, document->text(), document->style());
                                  pendingOpen_ = path;
                              }};
    };
    const auto reset = [this, open](const std::string& file) {
        shell.attempt([&] {
            keeper_.reset(open->documents, file);
            open->reload();
        });
    };
    return {"File",
            {galleryAction(),
             newKernelAction(shell),
             newLessonAction(shell),
             openAction(shell),
             submenu("Open recent", recent),
             {"Load data into the view…", withCtrl('I'),
              [this, open] { ViewsPanel::askForInput(shell, *open, lesson_->views.current(*open)); },
              open && !open->views.empty()},
             {},
             {"Save all", withCtrl('S'), [this] { saveAll(); }, open != nullptr},
             {"Save kernel as…", withCtrl('S', true), saveAs,
              document && !exporting() && document->path() == open->request.path &&
                  isKernelFile(document->path()) && open->documents.dirtyPaths().size() <= document->dirty()},
             saveAsLessonAction(shell, open),
             {"Copy the file's path",
              {},
              [document] { ImGui::SetClipboardText(document->path().c_str()); },
              document != nullptr},
             {"Close tab", withCtrl('W'), [open, document] { open->documents.hide(*document); },
              document && !document->dirty()},
             {},
             {"Reset this file",
              {},
              [=] { reset(document->path()); },
              document && keeper_.canReset(document->path())},
             {"Reset the lesson's files", {}, [=] { reset(""); }, open && keeper_.canReset()},
             {},
             {"Quit", withCtrl('Q'), [this] { requestQuit(); }}}};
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
                                [this, document, &action] {
                                    document->editor().run(action.command);
                                    presenter_.typing = true;
                                },
                                document != nullptr, false, !global});
    }
    menu.actions.emplace_back();
    menu.actions.push_back({"Next problem",
                            {Key::F8},
                            [this, open] { shell.jumpTo = nextProblem(*open, lesson_->debugger.marks()); },
                            open != nullptr});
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
        panes.push_back({name,
                         shell.presenting ? KeyEvent{} : withCtrl(static_cast<char>('1' + panes.size())),
                         [this, pane] { shell.maximised = shell.maximised == pane ? PaneId::None : pane; },
                         pane != PaneId::Graph || (open && open->hasGraph()), shell.maximised == pane});
    }
    const auto resetLayout = [this] {
        settings = {.dark = settings.dark,
                    .zoom = settings.zoom,
                    .window = settings.window,
                    .recent = settings.recent,
                    .asLoaded = settings.asLoaded};
        shell.maximised = PaneId::None;
    };
    Menu menu{"View",
              {{.label = "Command palette…",
                .shortcut = withCtrl('P'),
                .run = [this] { palette_.open(); },
                .otherShortcut = withCtrl('P', true)},
               {"Dismiss the messages", withCtrl('D', true), [this] { toasts_.clear(); }, !toasts_.empty()},
               {},
               {"Add a view", withCtrl('T'), [this] { shell.addView = true; },
                open && open->views.size() < maxViews},
               {"Close the view", withCtrl('W', true),
                [=] { ViewsPanel::remove(*open, views->current(*open)); }, open && open->views.size() > 1},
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
               {"Times under the views",
                {},
                [=] { views->timed = !views->timed; },
                open != nullptr,
                open && views->timed},
               {"Generated GLSL",
                {Key::F2},
                [this] { toggleBesideEditor(lesson_->generated.shown, lesson_->reflection.shown); },
                document && GeneratedPanel::appliesTo(*open, *document),
                open && lesson_->generated.shown},
               {"Reflection",
                {Key::F2, false, true},
                [this] { toggleBesideEditor(lesson_->reflection.shown, lesson_->generated.shown); },
                document != nullptr,
                open && lesson_->reflection.shown},
               {},
               submenu("Fill the window with", panes, open != nullptr),
               presentAction(),
               submenu("Present with",
                       open ? Presenter::paneActions(shell, settings, *open) : std::vector<Action>()),
               {"Reset the layout", {}, resetLayout},
               {},
               {"Light theme", withCtrl('T', true), [this] { settings.dark = !settings.dark; }, true,
                !settings.dark}}};
    for (Action& action : shell.presenting
                              ? screenActions(shell, settings.presenterZoom, Settings().presenterZoom)
                              : screenActions(shell, settings.zoom, 1))
        menu.actions.push_back(std::move(action));
    return menu;
}

} // namespace gpulab
