#pragma once

#include "ui/panels/task_list.h"

namespace gpulab {

/// The lesson's text and its tasks, side by side or as two tabs, and its parameters below.
class LessonPanel {
public:
    void draw(Shell& shell, Tutor& tutor, Box box, float& textShare);

private:
    void drawText(Shell& shell, Tutor& tutor, const Box& box);

    MarkdownView text_;
    TaskList tasks_;
    float besideTasksShare_ = 0.58F;
};

} // namespace gpulab
