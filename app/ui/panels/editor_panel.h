#pragma once

#include "ui/panels/generated_panel.h"

namespace gpulab {

/// The tabs, the current file's editor, and the question about a clash with an outside save.
void drawEditorPanel(Shell& shell, Playground& playground, GeneratedPanel& generated, Box box,
                     float& glslShare);
void drawProblemsPanel(Shell& shell, const Playground& playground, Box box);

} // namespace gpulab
