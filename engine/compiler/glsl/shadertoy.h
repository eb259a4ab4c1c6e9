#pragma once

#include "compiler/glsl/glsl_source.h"
#include "compiler/source/lexer.h"
#include "compiler/source/mapped_source.h"

/// What a fragment shader that was written for Shadertoy expects.
namespace gpulab {

/// Shadertoy has four, and VS Code's extension ten.
constexpr int toyChannels = 10;
/// Tells `mainCubemap` which face is drawn.
constexpr const char* cubeFaceUniform = "gpulab_face";

/// It has a `mainImage` or a `mainCubemap`, and no `main`.
bool isShadertoy(const Tokens& tokens);

/// For any fragment shader: the uniforms such as `iTime` that it uses and does not declare, each after a line
/// end. Adds to `head` the macros that they need.
std::string shadertoyUniforms(const Tokens& tokens, MappedSource& head, const LessonFacts& lesson);

/// Appends the body with a `main` that calls its `mainImage`, which sees y upward and whose variables start
/// at 0.
void appendShadertoy(MappedSource& code, MappedSource body, bool opaque);

} // namespace gpulab
