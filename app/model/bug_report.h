#pragma once

#include "model/lesson_session.h"

namespace gpulab {

/// The version, the system, the open lesson's device and problems, and the end of the log. No kernel's text.
std::string bugReport(const LessonSession* session);

} // namespace gpulab
