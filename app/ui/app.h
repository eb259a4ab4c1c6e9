#pragma once

#include "ui/actions.h"
#include "ui/course/gallery.h"
#include "ui/debug/debugger.h"
#include "ui/model/safekeeping.h"
#include "ui/model/settings.h"
#include "ui/palette/command_palette.h"
#include "ui/panels/diff_panel.h"
#include "ui/panels/file_browser.h"
#include "ui/panels/generated_panel.h"
#include "ui/panels/graph_panel.h"
#include "ui/panels/lesson_panel.h"
#include "ui/panels/reflection_panel.h"
#include "ui/panels/sweep_dialogue.h"
#include "ui/panels/timings_panel.h"
#include "ui/panels/toasts.h"
#include "ui/panels/views_panel.h"
#include "ui/presenter/presenter.h"
#include "ui/share/share_dialogue.h"

namespace gpulab {

/// The whole user interface, for a real window and an off-screen one alike.
class App {
public:
    /// Starts the worker at once, and needs no GL context until `draw`. Without `usesWorkspace`,
    /// shipped lessons open in place.
    App(LaunchOptions options, Settings settings, bool usesWorkspace);

    /// True if there is something new to draw.
    bool poll();
    /// Between ImGui's NewFrame and Render.
    void draw();
    void drop(const std::string& path, ImVec2 point);
    /// Asks about unsaved text first.
    void requestQuit();
    /// For an end that leaves no time to ask. Gives a sentence on where that text is, or "" if there is none.
    std::string keepUnsavedText();

    /// A screenshot that is ready to be taken of the next frame.
    std::optional<Shot> takeShot() { return std::exchange(readyShot_, std::nullopt); }
    Box boxOf(const Shot& shot) const;
    bool quitting() const { return quitting_ && !exporting(); }
    std::string title() const;
    double zoom() const { return shell.presenting ? settings.presenterZoom : settings.zoom; }
    Playground* playground() const { return lesson_ ? &lesson_->playground : nullptr; }

    Shell shell;
    Settings settings;

private:
    /// Everything that belongs to one opened lesson.
    struct OpenLesson {
        OpenLesson(const LaunchOptions& options, Progress& progress)
            : playground(options), tutor(playground, progress, options), debugger(playground, options) {}
        Playground playground;
        Tutor tutor;
        Debugger debugger;
        std::optional<std::size_t> inCourse;
        LessonPanel text;
        DiffPanel diff;
        ViewsPanel views;
        TimingsPanel timings;
        GraphPanel graph;
        GeneratedPanel generated;
        ReflectionPanel reflection;
        SweepDialogue sweep;
        ShareDialogue share;
    };

    void open(LaunchOptions options);
    void findInCourse();
    /// The worker is writing a file, and must not be ended.
    bool exporting() const { return lesson_ && lesson_->playground.exporting(); }
    bool showsLesson() const { return lesson_ && !showGallery_; }
    bool dialogueIsOpen() const;
    void drawDialogue();

    // In app_questions.cpp:
    bool saveAll();
    void afterSaving(std::function<void()> next);
    void drawUnsavedQuestion();
    void drawForgetQuestion();

    // In app_requests.cpp:
    void requestOpen(const std::string& path);
    void carryOutRequests();

    // In app_panes.cpp:
    Places arrangePanes(Box box);
    Places arrangeAroundGraph(Box box);
    void drawEditor(const Box& box);
    void drawPanes(Box box);

    // In app_menus.cpp:
    std::vector<Menu> menus();
    Action galleryAction();
    Menu fileMenu();
    Menu editMenu();
    Menu viewMenu();

    // In app_lesson_menus.cpp:
    Action presentAction();
    Menu lessonMenu();
    Menu runMenu();
    Menu graphMenu();
    Menu exportMenu();

    // In app_toolbar.cpp:
    void drawTopBar(Box& box);
    void drawToolbar();
    std::vector<Command> paletteCommands();

    LaunchOptions options_;
    bool usesWorkspace_;
    Course course_;
    Safekeeping keeper_;
    std::unique_ptr<OpenLesson> lesson_;
    bool showGallery_ = false;
    Gallery gallery_;
    Presenter presenter_;
    CommandPalette palette_;
    FileBrowser browser_;
    Toasts toasts_;
    std::function<void()> afterSaving_;
    std::optional<Shot> readyShot_;
    std::optional<std::string> pendingOpen_;
    bool asksToForget_ = false;
    bool quitting_ = false;
    bool editorNeedsFocus_ = false;
};

} // namespace gpulab
