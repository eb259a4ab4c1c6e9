#pragma once

#include "base/json.h"
#include "lesson/lesson.h"

namespace gpulab {

/// The lesson.json of the lesson that was made up for a bare kernel file. Its paths stay as they are.
std::string writeBareLesson(const Lesson& lesson);

/// Laid out as a person would write a lesson.json: a line for each param, resource and pass.
std::string lessonText(const Json& lesson);

} // namespace gpulab
