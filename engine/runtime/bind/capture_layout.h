#pragma once

#include "base/data.h"
#include "compiler/glsl/stage_interface.h"
#include "lesson/lesson.h"

/// Where the outputs of a vertex or geometry stage go in a buffer that captures them.
namespace gpulab {

/// A struct of `position`, for gl_Position, and then each declared output. It is laid out as std430, but for
/// matrices, whose columns transform feedback writes without gaps.
Layout capturedVertexLayout(const StageInterface& stage);

/// What transform feedback must record to fill `element`, a vec4 or a struct, by the names of its members.
/// It steps over padding and over outputs that nothing writes; empty if that leaves nothing. Errors and
/// `warnings` point at `buffer`.
Names varyingsFor(const Layout& element, const StageInterface& stage, bool zeroOutputs, const Word& buffer,
                  Diagnostics& warnings);

} // namespace gpulab
