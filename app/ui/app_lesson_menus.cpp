#include "ui/app.h"
#include "ui/panels/task_actions.h"

namespace gpulab {

Action App::presentAction() {
    const auto toggle = [this] {
        shell.presenting ? Presenter::stop(shell) : presenter_.start(shell);
        showGallery_ = false;
    };
    return {"Presenter mode", {Key::F5, true}, toggle, lesson_ != nullptr, shell.presenting};
}

Menu App::lessonMenu() {
    Menu menu{"Lesson"};
    if (showsLesson()) {
        menu.actions = taskMenu(shell, lesson_->tutor).actions;
        menu.actions.emplace_back();
    }
    const auto opening = [this](const char* label, KeyEvent key, std::optional<std::size_t> lesson) {
        return Action{label, key, [this, lesson] { shell.openPath = course_.lessons()[*lesson].name; },
                      lesson && *lesson < course_.lessons().size()};
    };
    const std::optional<std::size_t> here = lesson_ ? lesson_->inCourse : std::nullopt;
    const std::optional<std::size_t> suggested = course_.suggested(settings.recent);
    menu.actions.insert(
        menu.actions.end(),
        {opening("Next lesson", {.key = Key::PageDown, .alt = true}, here ? std::optional(*here + 1) : here),
         opening("Previous lesson", {.key = Key::PageUp, .alt = true},
                 here > 0U ? std::optional(*here - 1) : std::nullopt),
         opening("Continue the course", {}, showsLesson() && suggested == here ? std::nullopt : suggested),
         {"Forget this lesson's progress…",
          {},
          [this] { asksToForget_ = true; },
          showsLesson() && !shell.progress.of(playground()->request.path).tasks.empty()}});
    return menu;
}

Menu App::runMenu() {
    Playground* open = playground();
    const bool moving = open && open->lesson().continuous && !open->held();
    std::vector<Action> sizes;
    for (const std::array<int, 2> size :
         {std::array{256, 256}, {512, 512}, {640, 360}, {1280, 720}, {1920, 1080}, {3840, 2160}})
        sizes.push_back({fmt::format("{} x {}", size[0], size[1]),
                         {},
                         [=] { open->request.render = size; },
                         true,
                         open && open->lesson().render == size});
    const auto profile = [open](const char* label, const char* name) {
        return Action{
            label, {}, [=] { open->request.profile = name; }, true, open && open->lesson().profile == name};
    };
    return {
        "Run",
        {{moving && !open->paused ? "Pause" : "Run",
          {Key::F5},
          [=] {
              open->held() ? open->release() : moving ? void(open->paused = !open->paused) : open->reload();
          },
          open != nullptr},
         {"Step one frame", {Key::F6}, [=] { open->step(); }, open && open->lesson().continuous},
         {"Reset", {Key::F7}, [=] { open->reset(); }, open != nullptr},
         {"Reload from disk", withCtrl('R'), [=] { open->reload(); }, open != nullptr},
         {"Stop the kernel", {Key::F5, false, true}, [=] { open->stop(); }, open && open->slowActivity()},
         {"Let slow kernels run",
          {},
          [=] { open->letRun(!open->letsRun()); },
          open != nullptr,
          open && open->letsRun()},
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
         submenu("Profile", {profile("OpenGL 4.5", "gl45"), profile("Weakest ES 3.1 device", "es31")},
                 open != nullptr),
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
    return {
        "Graph",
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
         {"Export the records…", withCtrl('E', true), [this] { askToExportRecords(shell, *playground()); },
          inspection->wantedRecords().has_value()}}};
}

Menu App::exportMenu() {
    Playground* open = playground();
    const bool hasViews = open && !open->views.empty() && !showGallery_;
    const auto shot = [this, open](Shot::Part part) {
        return [this, open, part] { shell.shot = {part, open ? lesson_->views.current(*open) : 0}; };
    };
    return {"Export",
            {{"The window…", {Key::F12}, shot(Shot::Part::Window)},
             {"The views side by side…", {Key::F12, false, true}, shot(Shot::Part::Views), hasViews},
             {"The view as displayed…", {Key::F12, true}, shot(Shot::Part::OneView), hasViews},
             {"The view's raw data…", withCtrl('E'),
              [this, open] { ViewsPanel::askForRawExport(shell, *open, lesson_->views.current(*open)); },
              hasViews},
             {},
             {"An animation of the view…", withCtrl('G', true),
              [this, open] { lesson_->share.askForAnimation(*open, lesson_->views.current(*open)); },
              hasViews && !open->stale()},
             {"The lesson as a handout…", withCtrl('H', true),
              [this, open] { lesson_->share.askForHandout(shell, *open, options_); }, showsLesson()}}};
}

} // namespace gpulab
