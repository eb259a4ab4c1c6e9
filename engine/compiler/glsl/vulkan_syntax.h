#pragma once

#include "compiler/glsl/glsl_source.h"

namespace gpulab {

/// Stands where `nonuniformEXT` did. OpenGL leaves such an index undefined, so only the virtual GPU may run
/// it.
constexpr const char* nonuniformMark = "/*nonuniform*/";

/// Turns Vulkan's GLSL into OpenGL's, and refuses by name what has no form there. Push constants become a
/// uniform block. A texture takes the place of its pairing with a sampler, since the lesson says how it is
/// sampled.
void lowerVulkanSyntax(MappedSource& code, const LessonFacts& lesson);

} // namespace gpulab
