#pragma once

#include "model/settings.h"
#include "model/tutor.h"
#include "ui/actions.h"
#include "ui/shell.h"

namespace gpulab {

/// Presenter mode: the chosen panes above one slim bar, and keys that a clicker can send.
class Presenter {
public:
    void start(Shell& shell);
    static void stop(Shell& shell);

    /// An entry for each pane, which shows or hides it.
    static std::vector<Action> paneActions(Shell& shell, Settings& settings, const LessonSession& session);
    PaneBoxes arrange(Shell& shell, Settings& settings, const LessonSession& session, Box box);
    /// Acts on the keys that are the presenter's, and takes them out. Before the panes are drawn.
    void takeKeys(Shell& shell, Tutor& tutor);
    /// Cuts the bar off the box.
    void drawBar(Shell& shell, Settings& settings, Tutor& tutor, Box& box);

    /// The editor has the keys. A jump to a task's code must not give them to it, or the next click of the
    /// clicker would scroll the text.
    bool typing = false;

private:
    void step(Tutor& tutor, int direction);

    std::optional<Box> editor_;
    float stackedShare_ = 0.5F;
};

/// Full screen, and the size of the type.
std::vector<Action> screenActions(Shell& shell, double& zoom, double normal);

} // namespace gpulab
