#pragma once

#include "markdown/markdown_view.h"
#include "model/tutor.h"
#include "ui/shell.h"

namespace gpulab {

/// Every task's title and state, with the current one unfolded, and its buttons below.
class TaskList {
public:
    void draw(Shell& shell, Tutor& tutor, Box box);

private:
    void drawCurrent(Shell& shell, Tutor& tutor, std::size_t task);

    MarkdownView goal_;
    std::vector<MarkdownView> hints_;

    /// What was shown in the last frame. The list scrolls to whatever is new.
    std::string task_;
    std::size_t hintsShown_ = 0;
    bool checking_ = false;
    /// The top and bottom of that news in the list, until the list knows its new height.
    std::optional<ImVec2> reveal_;
};

/// A small mark for each task, at the right of the line. A click chooses the task.
void drawTaskMarks(const Theme& theme, Tutor& tutor);

} // namespace gpulab
