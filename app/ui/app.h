#pragma once

#include "ui/actions.h"
#include "ui/model/settings.h"
#include "ui/panels/file_browser.h"
#include "ui/panels/gallery.h"
#include "ui/panels/generated_panel.h"
#include "ui/panels/graph_panel.h"
#include "ui/panels/lesson_panel.h"
#include "ui/panels/status_bar.h"
#include "ui/panels/sweep_dialogue.h"
#include "ui/panels/timings_panel.h"
#include "ui/panels/views_panel.h"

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

    /// A screenshot that is ready to be taken of the next frame.
    std::optional<Shot> takeShot() { return std::exchange(readyShot_, std::nullopt); }
    Box boxOf(const Shot& shot) const;
    bool quitting() const { return quitting_ && !exporting(); }
    std::string title() const;
    Playground* playground() const { return lesson_ ? &lesson_->playground : nullptr; }

    Shell shell;
    Settings settings;

private:
    /// Everything that belongs to one opened lesson.
    struct OpenLesson {
        explicit OpenLesson(const LaunchOptions& options) : playground(options) {}
        Playground playground;
        LessonPanel text;
        ViewsPanel views;
        TimingsPanel timings;
        GraphPanel graph;
        GeneratedPanel generated;
        SweepDialogue sweep;
    };

    void open(LaunchOptions options);
    /// The worker is writing a file, and must not be ended.
    bool exporting() const { return lesson_ && lesson_->playground.exporting(); }
    bool dialogueIsOpen() const;
    bool saveAll();
    void afterSaving(std::function<void()> next);
    void drawUnsavedQuestion();
    void carryOutRequests();

    // In app_panes.cpp:
    using Places = std::map<PaneId, Box>;
    Places arrangePanes(Box box);
    Places arrangeAroundGraph(Box box);
    void drawPanes(Box box);

    // In app_menus.cpp:
    std::vector<Menu> menus();
    Menu fileMenu();
    Menu editMenu();
    Menu viewMenu();
    Menu runMenu();
    Menu graphMenu();
    Menu exportMenu();
    void drawToolbar();

    LaunchOptions options_;
    bool usesWorkspace_;
    std::vector<CatalogEntry> catalog_;
    std::unique_ptr<OpenLesson> lesson_;
    bool showGallery_ = false;
    FileBrowser browser_;
    StatusBar status_;
    std::function<void()> afterSaving_;
    std::optional<Shot> readyShot_;
    std::optional<std::string> pendingOpen_;
    bool quitting_ = false;
    bool editorNeedsFocus_ = false;
};

} // namespace gpulab
