#pragma once

#include "base/sources.h"
#include "runtime/build/build.h"
#include "runtime/lesson_info.h"

namespace gpulab {

/// What can be told before any kernel compiles. A missing text or timings file is only a warning.
LessonInfo describeLesson(const Lesson& lesson, Sources& sources, Diagnostics& diagnostics);
/// Adds the rest.
void describeBuild(const Build& build, LessonInfo& info);

std::vector<Offer> missingFilesOf(const Lesson& lesson, Sources& sources);

} // namespace gpulab
