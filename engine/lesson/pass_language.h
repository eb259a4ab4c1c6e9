#pragma once

#include "lesson/lesson.h"

namespace gpulab {

/// Whether it is a compute, draw or graph pass.
bool runsKernels(const PassSpec& pass);

// Kernels that are neither are GLSL.
bool runsHlsl(const PassSpec& pass);
bool runsOpenCl(const PassSpec& pass);
/// OpenCL C or CUDA.
bool runsC(const PassSpec& pass);

} // namespace gpulab
