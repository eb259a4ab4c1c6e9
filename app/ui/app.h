#pragma once

#include "ui/course/gallery.h"
#include "ui/dialogues.h"
#include "ui/panels/toasts.h"
#include "ui/presenter/presenter.h"

namespace gpulab {

/// Puts the user interface's frames together, for a real window and an off-screen one alike.
class App {
public:
    /// Starts the worker at once, and needs no GL context until `draw`. Without `usesWorkspace`,
    /// shipped lessons open in place.
    App(const LaunchOptions& options, Settings settings, bool usesWorkspace);

    /// True if there is something new to draw.
    bool poll();
    /// Between ImGui's NewFrame and Render.
    void draw();
    void drop(const std::string& path, ImVec2 point);
    /// Asks about unsaved text first.
    void requestQuit() { dialogues_.requestQuit(); }
    /// For an end that leaves no time to ask. Gives a sentence on where that text is, or "" if there is none.
    std::string keepUnsavedText() { return session() ? navigator_.autosave.leave(session()->documents) : ""; }

    /// A screenshot that is ready to be taken of the next frame.
    std::optional<Shot> takeShot() { return std::exchange(readyShot_, std::nullopt); }
    Box boxOf(const Shot& shot) const;
    bool quitting() const { return navigator_.quitting && !navigator_.exporting(); }
    /// Whether all results and timings have arrived.
    bool settled() const;
    std::string title() const;
    double zoom() const { return shell.presenting ? settings.presenterZoom : settings.zoom; }
    LessonSession* session() const { return navigator_.session(); }
    std::vector<Menu> menus();

    Shell shell;
    Settings settings;

private:
    void carryOutRequests();

    Navigator navigator_;
    Dialogues dialogues_{shell, navigator_};
    Gallery gallery_;
    Presenter presenter_;
    Toasts toasts_;
    std::optional<Shot> readyShot_;
};

} // namespace gpulab
