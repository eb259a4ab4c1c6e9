#pragma once

#include "lesson/lesson.h"
#include "runtime/build/kernel_compiler.h"
#include "runtime/request.h"

namespace gpulab {

/// Makes up a lesson for a kernel that has none, from the kernel's own declarations. An HLSL file with nodes
/// is a work graph.
Lesson bareLesson(const std::string& file, const LoadRequest& request, KernelCompiler& compiler,
                  const DeviceInfo& device, Diagnostics& notes);

/// Its part for OpenCL and CUDA. Of several kernels, the first runs.
Lesson bareCLesson(const std::string& file, const LoadRequest& request, const Kernel& kernel,
                   Diagnostics& notes);

/// A lesson's buffer type for what a pointer points to. A `void` is shown as uint.
std::string bufferTypeOf(const KernelArgument& argument);

} // namespace gpulab
