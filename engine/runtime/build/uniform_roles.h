#pragma once

#include "device/pipeline.h"
#include "lesson/param.h"

/// Guesses about the uniforms and arguments of a kernel that has no lesson.
namespace gpulab {

/// What a uniform's name says that it holds.
enum class Role { None, Count, Width, Height, Size, TexelSize, Time, Frame, Mouse };

Role roleOf(const PipelineVariable& uniform);

/// A slider around the value in the declaration. Without one, a value at which most kernels show something.
Param paramFor(const PipelineVariable& uniform, const Location& where);

} // namespace gpulab
