#pragma once

#include "lesson/lesson.h"
#include "runtime/build/hlsl_loader.h"
#include "runtime/devices.h"
#include "runtime/request.h"

namespace gpulab {

/// Makes up a lesson for a kernel that has none, from the kernel's own declarations.
Lesson bareLesson(const std::string& file, const LoadRequest& request, Sources& sources, Devices& device);

/// The same for HLSL: a work graph if the file has nodes, else its compute kernel.
Lesson bareHlslLesson(const std::string& file, const LoadRequest& request, HlslLoader& hlsl,
                      const DeviceInfo& device, Diagnostics& notes);

/// The same for an OpenCL file with one kernel.
Lesson bareOpenClLesson(const std::string& file, const LoadRequest& request, Sources& sources,
                        Devices& device);

} // namespace gpulab
