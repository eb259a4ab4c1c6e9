#pragma once

#include "ui/model/playground.h"
#include "ui/shell.h"

namespace gpulab {

/// The tabs, the current file's editor, and the question about a clash with an outside save.
void drawEditorPanel(Shell& shell, Playground& playground, Box box);
void drawProblemsPanel(Shell& shell, const Playground& playground, Box box);

} // namespace gpulab
