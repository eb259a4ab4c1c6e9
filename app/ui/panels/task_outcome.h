#pragma once

#include "model/tutor.h"
#include "ui/shell.h"

namespace gpulab {

/// A tinted box with a title. `contents` is told how far to keep from the right edge.
void drawCallout(const Theme& theme, ImU32 colour, const std::string& title,
                 const std::function<void(float rightMargin)>& contents);

/// What the task's latest check found, and where to go from there. Nothing if it was never checked.
void drawOutcome(Shell& shell, Tutor& tutor, std::size_t task);
/// The button that opens the course's next lesson, if there is one.
void drawNextLesson(Shell& shell, bool primary, float rightMargin = 0);

} // namespace gpulab
