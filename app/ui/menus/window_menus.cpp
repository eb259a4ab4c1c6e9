#include "model/bug_report.h"
#include "ui/menus/menus.h"
#include "ui/panels/authoring_actions.h"
#include "ui/panels/editor_panel.h"
#include "ui/panels/new_kernel.h"

namespace gpulab {
namespace {

/// The next problem after the cursor, or else the first.
std::optional<Location> nextProblem(LessonSession& session, const Diagnostics& findings) {
    Diagnostics all = session.diagnostics();
    addUnique(all, findings);
    std::erase_if(all, [](const Diagnostic& each) { return each.where.file.empty(); });
    Document* document = session.documents.current();
    const auto here = std::find_if(all.rbegin(), all.rend(), [&](const Diagnostic& each) {
        return document && each.where.file == document->path() &&
               each.where.line == document->editor().line();
    });
    return all.empty() ? std::nullopt : std::optional(all[(all.rend() - here) % all.size()].where);
}

} // namespace

Action galleryAction(Shell& shell, Navigator& navigator) {
    const auto flip = [&] {
        navigator.showsGallery = !navigator.showsGallery;
        shell.focusEditor = true;
    };
    return {"Lesson gallery", withCtrl('L'), flip, navigator.lesson != nullptr, navigator.showsGallery};
}

Menu fileMenu(Shell& shell, const Settings& settings, Navigator& navigator, Dialogues& dialogues) {
    LessonSession* open = navigator.session();
    Document* document = open ? open->documents.current() : nullptr;
    std::vector<Action> recent;
    for (const std::string& path : settings.recent) {
        shell.theme.needGlyphs(path);
        recent.push_back({path, {}, [&, path] { shell.openPath = path; }});
    }
    const auto saveAs = [&, document] {
        shell.fileQuestion = {"Save the kernel as",
                              "Save",
                              fileNameOf(document->path()),
                              true,
                              isKernelFile,
                              [&, document](const std::string& path) {
                                  if (extensionOf(path) != extensionOf(document->path()))
                                      failInput({path},
                                                "the name must end in " + extensionOf(document->path()));
                                  writeText(path, document->text(), document->style());
                                  navigator.pendingOpen = path;
                              }};
    };
    const auto reset = [&, open](const std::string& file) {
        shell.attempt([&] {
            navigator.autosave.reset(open->documents, file);
            open->files.reload();
        });
    };
    return {"File",
            {galleryAction(shell, navigator),
             newKernelAction(shell),
             newLessonAction(shell),
             openAction(shell),
             courseAction(shell, navigator),
             submenu("Open recent", recent),
             {"Load data into the view…", withCtrl('I'),
              [&, open] { ViewsPanel::askForInput(shell, *open, navigator.lesson->views.current(*open)); },
              open && !open->views.empty()},
             {},
             {"Save all", withCtrl('S'), [&] { navigator.saveAll(); }, open != nullptr},
             {"Save kernel as…", withCtrl('S', true), saveAs,
              document && !navigator.exporting() && document->path() == open->request.path &&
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
              document && navigator.autosave.canReset(document->path())},
             {"Reset the lesson's files", {}, [=] { reset(""); }, open && navigator.autosave.canReset()},
             {},
             {"Quit", withCtrl('Q'), [&] { dialogues.requestQuit(); }}}};
}

Menu editMenu(Shell& shell, Navigator& navigator, Presenter& presenter) {
    LessonSession* open = navigator.showsGallery ? nullptr : navigator.session();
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
                                [&, document] {
                                    document->editor().run(action.command);
                                    presenter.typing = true;
                                },
                                document != nullptr, false, !global});
    }
    menu.actions.emplace_back();
    menu.actions.push_back(
        {"Next problem",
         {Key::F8},
         [&, open] { shell.jumpTo = nextProblem(*open, navigator.lesson->debugger.marks()); },
         open != nullptr});
    for (const int direction : {1, -1})
        menu.actions.push_back({direction > 0 ? "Next tab" : "Previous tab",
                                {Key::Tab, true, direction < 0},
                                [&, open, direction] {
                                    open->documents.cycle(direction);
                                    shell.focusEditor = true;
                                },
                                document != nullptr});
    return menu;
}

Menu viewMenu(Shell& shell, Settings& settings, Navigator& navigator, Dialogues& dialogues,
              Presenter& presenter, Toasts& toasts) {
    LessonSession* open = navigator.session();
    const Document* document = open ? open->documents.current() : nullptr;
    ViewsPanel* views = open ? &navigator.lesson->views : nullptr;
    std::vector<Action> panes;
    for (const char* name : {"Lesson", "Editor", "Problems", "Views", "Timings", "Graph"}) {
        const auto pane = static_cast<PaneId>(panes.size() + 1);
        panes.push_back({name,
                         shell.presenting ? KeyEvent{} : withCtrl(static_cast<char>('1' + panes.size())),
                         [&, pane] { shell.maximised = shell.maximised == pane ? PaneId::None : pane; },
                         pane != PaneId::Graph || (open && open->hasGraph()), shell.maximised == pane});
    }
    const auto resetLayout = [&] {
        settings = {.dark = settings.dark,
                    .zoom = settings.zoom,
                    .window = settings.window,
                    .recent = settings.recent,
                    .asLoaded = settings.asLoaded};
        shell.maximised = PaneId::None;
    };
    Menu menu{
        "View",
        {{.label = "Command palette…",
          .shortcut = withCtrl('P'),
          .run = [&] { dialogues.palette.open(); },
          .otherShortcut = withCtrl('P', true)},
         {"Dismiss the messages", withCtrl('D', true), [&] { toasts.clear(); }, !toasts.empty()},
         {},
         {"Add a view", withCtrl('T'), [&] { shell.addView = true; }, open && open->views.size() < maxViews},
         {"Close the view", withCtrl('W', true), [=] { ViewsPanel::remove(*open, views->current(*open)); },
          open && open->views.size() > 1},
         {"Fit the pictures",
          {Key::F4},
          [&, open, views] {
              views->fit(*open);
              navigator.lesson->graph.fit();
          },
          open != nullptr},
         toggle("Link zoom and pan", {}, open ? &views->linked : nullptr),
         toggle("Times under the views", {}, open ? &views->timed : nullptr),
         {"Generated GLSL",
          {Key::F2},
          [&] { toggleBesideEditor(navigator.lesson->generated.shown, navigator.lesson->reflection.shown); },
          document && GeneratedPanel::appliesTo(*open, *document),
          open && navigator.lesson->generated.shown},
         {"Reflection",
          {Key::F2, false, true},
          [&] { toggleBesideEditor(navigator.lesson->reflection.shown, navigator.lesson->generated.shown); },
          document != nullptr,
          open && navigator.lesson->reflection.shown},
         {},
         submenu("Fill the window with", panes, open != nullptr),
         presentAction(shell, navigator, presenter),
         submenu("Present with",
                 open ? Presenter::paneActions(shell, settings, *open) : std::vector<Action>()),
         {"Reset the layout", {}, resetLayout},
         {},
         {"Light theme", withCtrl('T', true), [&] { settings.dark = !settings.dark; }, true,
          !settings.dark}}};
    for (Action& action : shell.presenting
                              ? screenActions(shell, settings.presenterZoom, Settings().presenterZoom)
                              : screenActions(shell, settings.zoom, 1))
        menu.actions.push_back(std::move(action));
    return menu;
}

Menu helpMenu(Shell& shell, Navigator& navigator) {
    const auto copy = [&] {
        ImGui::SetClipboardText(bugReport(navigator.session()).c_str());
        shell.notify("Copied. It names your files and their problems, so read it before you send it.");
    };
    return {"Help", {{"Copy details for a bug report", {}, copy}}};
}

} // namespace gpulab
