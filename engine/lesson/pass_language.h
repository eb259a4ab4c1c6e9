#pragma once

#include "lesson/lesson.h"

namespace gpulab {

// Kernels that are neither are GLSL.
bool runsHlsl(const PassSpec& pass);
bool runsOpenCl(const PassSpec& pass);

} // namespace gpulab
