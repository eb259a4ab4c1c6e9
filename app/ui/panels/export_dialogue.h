#pragma once

#include "model/lesson_session.h"
#include "ui/shell.h"

namespace gpulab {

/// Asks how to export an animation or a handout, and shows the progress. The work runs on a thread and in a
/// worker of its own; destroying the dialogue cancels it.
class ExportDialogue {
public:
    ExportDialogue();
    ~ExportDialogue();

    void askForAnimation(const LessonSession& session, std::size_t view);
    void askForHandout(Shell& shell, LessonSession& session);

    bool isOpen() const;
    /// True if there is something new to draw.
    bool poll();
    void draw(Shell& shell, LessonSession& session);

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace gpulab
