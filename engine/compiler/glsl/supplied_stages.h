#pragma once

#include "compiler/glsl/glsl_source.h"

/// The stages that a draw pass may leave out.
namespace gpulab {

/// One triangle that covers the viewport. Each `in vec2` of the fragment stage gets (0, 0) at the top left.
StageSource coveringVertexStage(const StageSource& fragment);
/// An ES program does not link without a fragment stage, even if it rasterises nothing.
StageSource emptyFragmentStage(const StageSource& before);

} // namespace gpulab
