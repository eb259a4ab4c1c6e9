#pragma once

#include "model/lesson_session.h"
#include "ui/shell.h"

namespace gpulab {

/// Cuts the bottom line off the box.
void drawStatusBar(const Theme& theme, LessonSession& session, Box& box);
/// While the lesson is held after a crash, cuts a banner that says so off the box.
void drawHeldBanner(const Theme& theme, LessonSession& session, Box& box);
/// What the worker has long been at, and a button that stops it. False if there is nothing of the kind.
bool drawSlowActivity(const Theme& theme, LessonSession& session);

void drawPinBanner(const Theme& theme, LessonSession& session, Box& box);

} // namespace gpulab
