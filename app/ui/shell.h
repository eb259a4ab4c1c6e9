#pragma once

#include "lesson/progress.h"
#include "lesson/view_spec.h"
#include "model/launch.h"
#include "ui/picture.h"
#include "widgets/box.h"
#include "widgets/controls.h"
#include "widgets/keys.h"

#include "model/panes.h"
#include "runtime/request.h"
#include "ui/panels/prompt.h"
#include <functional>

namespace gpulab {

using PaneBoxes = std::map<PaneId, Box>;

struct FileQuestion {
    std::string title;
    std::string button;
    std::string start; ///< A folder, or a file to suggest.
    bool saving = false;
    bool (*shows)(const std::string& path) = nullptr;
    std::function<void(const std::string& path)> answer;
    bool (*picksFolder)(const std::string& path) = nullptr; ///< Such a folder is an answer.
};

/// An element that the user has pointed out in a view.
struct Pick {
    Probe probe;
    std::size_t element = 0;                 ///< Counted through all layers.
    std::optional<std::array<int, 2>> texel; ///< In a texture.
};

/// What every panel may use: this frame's input, and requests to the application around it.
struct Shell {
    Theme theme;
    KeyEvents keys;
    Buttons heldKeys;        ///< `Button` bits.
    Buttons heldOverPicture; ///< Those and the mouse's, where they are meant for the lesson.
    PictureFiles pictures;
    Progress progress;
    PaneId maximised = PaneId::None;
    bool presenting = false; ///< A room is watching, so panels leave out what only a user needs.
    bool fullScreen = false;
    std::string followingLesson; ///< The title of the course's next lesson, if there is one.
    bool capturing = false;      ///< This frame goes to a file.
    /// This frame becomes a picture of the views, so controls give way to plain labels.
    std::optional<Shot> exporting;
    bool picking = false;       ///< The next click in a view picks, even without Shift.
    std::optional<Pick> marked; ///< The views point it out.

    // Requests, carried out after the panels are drawn.
    std::optional<Location> jumpTo;
    std::optional<std::string> openPath;
    std::optional<FileQuestion> fileQuestion;
    std::optional<Prompt> prompt; ///< Stays for as long as it shows.
    std::optional<Shot> shot;     ///< Without a file, the user is asked for one.
    std::optional<Pick> picked;
    bool addView = false;
    bool nextLesson = false;
    bool focusEditor = false;
    Diagnostics notices;

    void notify(std::string message) { notices.push_back({Severity::Note, {}, std::move(message)}); }
    /// Turns an Error into a notice. True if there was none.
    bool attempt(const std::function<void()>& action);

    float headerHeight() const { return ImGui::GetFrameHeight() + theme.px(6); }
    /// Cuts a title bar off the box, with the button that lets the pane fill the window.
    /// `contents` draws into the rest of the bar.
    void header(Box& box, PaneId pane, const std::function<void()>& contents);
    void headerTitle(const std::string& title) const;
};

ImU32 colourOf(const Theme& theme, Severity severity);

} // namespace gpulab
