#pragma once

#include "ui/actions.h"

namespace gpulab {

class Playground;
struct Shell;

/// A submenu with an entry for each template.
Action newLessonAction(Shell& shell);
/// Enabled while a bare kernel file is open. `playground` may be null.
Action saveAsLessonAction(Shell& shell, Playground* playground);

} // namespace gpulab
