#pragma once

#include "ui/panels/generated_panel.h"
#include "ui/panels/reflection_panel.h"

namespace gpulab {

/// The tabs, the current file's editor, and the question about a clash with an outside save.
void drawEditorPanel(Shell& shell, LessonSession& session, const Diagnostics& findings,
                     GeneratedPanel& generated, ReflectionPanel& reflection, Box box, float& textShare);
/// The generated GLSL and the reflection take turns in one box.
void toggleBesideEditor(bool& shown, bool& otherShown);

} // namespace gpulab
