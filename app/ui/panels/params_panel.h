#pragma once

#include "model/lesson_session.h"
#include "ui/shell.h"

namespace gpulab {

/// What `drawParams` needs so as not to scroll; 0 if it has nothing to show.
float paramsHeight(const Theme& theme, const LessonSession& session);
void drawParams(Shell& shell, LessonSession& session);

} // namespace gpulab
