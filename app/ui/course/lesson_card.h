#pragma once

#include "model/course.h"
#include "ui/shell.h"

namespace gpulab {

struct CardState {
    bool suggested = false;
    bool pointed = false;      ///< By the mouse or the keys.
    bool prerequisite = false; ///< Of the card that is pointed at.
};

float cardHeight(const Theme& theme, float width);
void drawCard(Shell& shell, const Course& course, std::size_t lesson, const Box& card, CardState state);

/// A segment for each task, lit if it is passed.
void drawTaskSegments(const Theme& theme, const LessonStatus& status, const Box& box);
/// "2 of 5", "5 tasks" or "done".
std::string describe(const LessonStatus& status);

} // namespace gpulab
