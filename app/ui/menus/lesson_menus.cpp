#include "base/files.h"
#include "base/paths.h"
#include "ui/menus/menus.h"
#include "ui/panels/task_actions.h"

namespace gpulab {
namespace {

std::vector<Action> cardActions(Shell& shell, Navigator& navigator) {
    static const Names shipped = sim::shippedCards();
    const auto use = [&](const std::string& card) { shell.attempt([&] { navigator.useCard(card); }); };
    const auto isJson = [](const std::string& path) { return extensionOf(path) == ".json"; };
    std::vector<Action> cards;
    for (const std::string& name : shipped)
        cards.push_back({name, {}, [=] { use(name); }, true, navigator.card().name == name});
    cards.push_back(
        {"A calibrated card…",
         {},
         [=, &shell] { shell.fileQuestion = {"Open a card's file", "Open", "", false, isJson, use}; },
         true,
         !contains(shipped, navigator.card().name)});
    return cards;
}

void askForEdition(Shell& shell, Navigator& navigator) {
    const std::string lesson = navigator.session()->request.path;
    const auto pack = [&navigator, &shell, lesson](const std::string& file) {
        if (!navigator.saveAll())
            return;
        navigator.lesson->edition =
            std::make_unique<StudentsEdition>(lesson, file, navigator.session()->worker.deviceName());
        shell.notify("Running the solution for the students' edition…");
    };
    shell.fileQuestion = {"Export a students' edition",
                          "Export",
                          fileNameOf(folderOf(lesson)) + ".zip",
                          true,
                          [](const std::string& path) { return extensionOf(path) == ".zip"; },
                          pack};
}

} // namespace

Action courseAction(Shell& shell, Navigator& navigator) {
    if (navigator.hasOwnCourse())
        return {"Back to gpulab's course", {}, [&] { shell.openPath = shippedPath("lessons"); }};
    return {"Open a course…", {}, [&] {
                shell.fileQuestion = {"Open a folder of lessons",
                                      "Open",
                                      "",
                                      false,
                                      [](const std::string&) { return false; },
                                      [&](const std::string& folder) { shell.openPath = folder; },
                                      isCourseFolder};
            }};
}

Action presentAction(Shell& shell, Navigator& navigator, Presenter& presenter) {
    const auto flip = [&] {
        shell.presenting ? Presenter::stop(shell) : presenter.start(shell);
        navigator.showsGallery = false;
    };
    return {"Presenter mode", {Key::F5, true}, flip, navigator.lesson != nullptr, shell.presenting};
}

Menu lessonMenu(Shell& shell, const Settings& settings, Navigator& navigator, Dialogues& dialogues) {
    Menu menu{"Lesson"};
    if (navigator.showsLesson()) {
        menu.actions = taskMenu(shell, navigator.lesson->tutor).actions;
        menu.actions.emplace_back();
    }
    const auto opening = [&](const char* label, KeyEvent key, std::optional<std::size_t> lesson) {
        return Action{label, key, [&, lesson] { shell.openPath = navigator.course.lessons()[*lesson].name; },
                      lesson && *lesson < navigator.course.lessons().size()};
    };
    const std::optional<std::size_t> here = navigator.lesson ? navigator.lesson->inCourse : std::nullopt;
    const std::optional<std::size_t> suggested = navigator.course.suggested(settings.recent);
    menu.actions.insert(
        menu.actions.end(),
        {opening("Next lesson", {.key = Key::PageDown, .alt = true}, here ? std::optional(*here + 1) : here),
         opening("Previous lesson", {.key = Key::PageUp, .alt = true},
                 here > 0U ? std::optional(*here - 1) : std::nullopt),
         opening("Continue the course", {},
                 navigator.showsLesson() && suggested == here ? std::nullopt : suggested),
         {"Forget this lesson's progress…",
          {},
          [&] { dialogues.asksToForget = true; },
          navigator.showsLesson() && !shell.progress.of(navigator.session()->request.path).tasks.empty()}});
    return menu;
}

Menu runMenu(Shell& shell, Navigator& navigator, Dialogues& dialogues) {
    LessonSession* open = navigator.session();
    const bool moving = open && open->lesson().continuous && !open->playback.held();
    std::vector<Action> sizes;
    for (const std::array<int, 2> size :
         {std::array{256, 256}, {512, 512}, {640, 360}, {1280, 720}, {1920, 1080}, {3840, 2160}})
        sizes.push_back({fmt::format("{} x {}", size[0], size[1]),
                         {},
                         [=] { open->request.render = size; },
                         true,
                         open && open->lesson().render == size});
    const auto profile = [open](const char* label, const char* name) -> Action {
        return {
            label, {}, [=] { open->request.profile = name; }, true, open && open->lesson().profile == name};
    };
    const auto run = [=] {
        if (open->playback.held())
            open->playback.release();
        else if (moving)
            open->playback.paused = !open->playback.paused;
        else
            open->files.reload();
    };
    return {
        "Run",
        {{moving && !open->playback.paused ? "Pause" : "Run", {Key::F5}, run, open != nullptr},
         {"Step one frame", {Key::F6}, [=] { open->playback.step(); }, open && open->lesson().continuous},
         {"Reset", {Key::F7}, [=] { open->playback.reset(); }, open != nullptr},
         {"Reload from disk", withCtrl('R'), [=] { open->files.reload(); }, open != nullptr},
         {"Run the program…", {}, [&] { dialogues.program.ask(); }, dialogues.program.canRun()},
         {"Stop the kernel",
          {Key::F5, false, true},
          [=] { open->stop(); },
          open && open->worker.slowActivity()},
         {"Let slow kernels run",
          {},
          [=] { open->letRun(!open->letsRun()); },
          open != nullptr,
          open && open->letsRun()},
         {},
         toggle("Show the solution", {Key::F9}, open ? &open->request.solution : nullptr,
                open && (open->lesson().hasSolution || (!open->lesson().tasks.empty() &&
                                                        !isStudentsEdition(folderOf(open->request.path))))),
         {"Pin this version", withCtrl('U'),
          [&, open] {
              open->pin.files.empty() ? pinVersion(*open, navigator.lesson->views.current(*open))
                                      : unpin(*open);
          },
          open && (!open->pin.files.empty() || (!open->stale() && !open->views.empty())),
          open && !open->pin.files.empty()},
         toggle("Loop guard", {}, open ? &open->request.guard : nullptr),
         {"Run on the virtual GPU",
          {},
          [&] { navigator.useVirtualGpu(!navigator.usesVirtualGpu()); },
          !navigator.exporting(),
          navigator.usesVirtualGpu()},
         toggle("Time at full size", {}, open ? &navigator.lesson->profiler.atFullSize : nullptr,
                open && !open->lesson().fullSize.empty()),
         submenu("Predict for", cardActions(shell, navigator)),
         submenu("Profile", {profile("OpenGL 4.5", "gl45"), profile("Weakest ES 3.1 device", "es31")},
                 open != nullptr),
         {"Sweep a parameter…",
          {Key::F10},
          [&, open] { navigator.lesson->sweep.open(*open); },
          open && !open->stale() && std::ranges::any_of(open->lesson().params, SweepDialogue::canSweep)},
         submenu("Render size", sizes, open && open->lesson().usesRender)}};
}

Menu graphMenu(Shell& shell, LessonSession& session) {
    Inspection* inspection = &session.inspection;
    const bool ran = inspection->graph() != nullptr;
    return {"Graph",
            {{"Next level", {Key::F11}, [=] { inspection->nextLevel(); }, ran},
             {"Previous level",
              {Key::F11, false, true},
              [=] { inspection->previousLevel(); },
              ran && inspection->controls.levels != 0},
             {"All levels", {Key::F11, true}, [=] { inspection->allLevels(); }, inspection->stepping()},
             {},
             {"Shuffle the records", withCtrl('M'), [=] { inspection->toggleShuffle(); }, true,
              inspection->controls.shuffle != 0},
             {"Shuffle again", withCtrl('M', true), [=] { inspection->shuffleAgain(); }},
             {},
             {"Next edge's records", withCtrl('J'), [=] { inspection->selectNext(); }, ran},
             {"Export the records…", withCtrl('E', true), [&] { askToExportRecords(shell, session); },
              inspection->wantedRecords().has_value()}}};
}

Menu exportMenu(Shell& shell, Navigator& navigator) {
    LessonSession* open = navigator.session();
    const bool hasViews = open && !open->views.empty() && !navigator.showsGallery;
    const auto shot = [&, open](Shot::Part part) {
        return [&, open, part] { shell.shot = {part, open ? navigator.lesson->views.current(*open) : 0}; };
    };
    return {
        "Export",
        {{"The window…", {Key::F12}, shot(Shot::Part::Window)},
         {"The views side by side…", {Key::F12, false, true}, shot(Shot::Part::Views), hasViews},
         {"The view as displayed…", {Key::F12, true}, shot(Shot::Part::OneView), hasViews},
         {"The view's raw data…", withCtrl('E'),
          [&, open] { ViewsPanel::askForRawExport(shell, *open, navigator.lesson->views.current(*open)); },
          hasViews},
         {"The timings…", {}, shot(Shot::Part::Timings), navigator.showsLesson()},
         {"The timings' data…",
          {},
          [&] { askForTimingsExport(shell, navigator.lesson->profiler); },
          navigator.showsLesson() && navigator.lesson->profiler.history().shown()},
         {},
         {"An animation of the view…", withCtrl('G', true),
          [&, open] {
              navigator.lesson->exports.askForAnimation(*open, navigator.lesson->views.current(*open));
          },
          hasViews && !open->stale()},
         {"A students' edition…",
          {},
          [&] { askForEdition(shell, navigator); },
          navigator.showsLesson() && open->lesson().hasSolution && !navigator.lesson->edition},
         {"The lesson as a handout…", withCtrl('H', true),
          [&, open] { navigator.lesson->exports.askForHandout(shell, *open); }, navigator.showsLesson()}}};
}

} // namespace gpulab
