#pragma once

#include "model/tutor.h"
#include "ui/actions.h"
#include "ui/shell.h"

namespace gpulab {

/// Checking, hints, moving between tasks, and the diff.
Menu taskMenu(Shell& shell, Tutor& tutor);
/// Makes the next task the current one, or with -1 the previous, and moves the editor to its place.
void stepTask(Tutor& tutor, int direction);
/// Shows the current task's place in the editor, even if another pane fills the window.
void goToCode(Shell& shell, Tutor& tutor);
/// For a Check button.
const char* checkTip(const Tutor& tutor);
/// "Check", or during a check its progress, which cancels on a click. Nothing if there are no tasks.
void drawCheckButton(Shell& shell, Tutor& tutor);

} // namespace gpulab
