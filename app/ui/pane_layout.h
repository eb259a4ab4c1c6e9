#pragma once

#include "ui/open_lesson.h"
#include "ui/presenter/presenter.h"

namespace gpulab {

/// Divides the box among the lesson's panes, and draws them. Unless `mayFocus`, the editor's focus waits.
void drawPanes(Shell& shell, Settings& settings, OpenLesson& lesson, Presenter& presenter, Box box,
               bool mayFocus);

} // namespace gpulab
