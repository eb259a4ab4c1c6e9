#pragma once

#include "lesson/lesson.h"
#include "runtime/device.h"
#include "runtime/request.h"

namespace gpulab {

/// Makes up a lesson for a kernel that has none, from the kernel's own declarations.
Lesson bareLesson(const std::string& file, const LoadRequest& request, Sources& sources, Device& device);

/// The same for an OpenCL file with one kernel.
Lesson bareOpenClLesson(const std::string& file, const LoadRequest& request, Sources& sources,
                        Device& device);

} // namespace gpulab
