#pragma once

#include "lesson/lesson.h"
#include "runtime/build/kernel_compiler.h"
#include "runtime/request.h"

namespace gpulab {

/// Makes up a lesson for a kernel that has none, from the kernel's own declarations. An HLSL file with nodes
/// is a work graph.
Lesson bareLesson(const std::string& file, const LoadRequest& request, KernelCompiler& compiler,
                  const DeviceInfo& device, Diagnostics& notes);

/// Its part for an OpenCL file with one kernel.
Lesson bareOpenClLesson(const std::string& file, const LoadRequest& request, const Kernel& kernel);

} // namespace gpulab
