#pragma once

#include "ui/actions.h"

namespace gpulab {

class LessonSession;
struct Shell;

/// A submenu with an entry for each template.
Action newLessonAction(Shell& shell);
/// Enabled while a bare kernel file is open. `session` may be null.
Action saveAsLessonAction(Shell& shell, LessonSession* session);

} // namespace gpulab
