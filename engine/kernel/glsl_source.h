#pragma once

#include "kernel/mapped_source.h"

#include <map>

namespace gpulab {

enum class Stage { Compute, Vertex, Fragment };
const char* toString(Stage stage);

using Defines = std::map<std::string, std::string>;

/// One stage's GLSL, complete but for the loop guard. glslang and the driver both get this text.
struct GlslSource {
    Stage stage = Stage::Compute;
    MappedSource code;
    bool es = false;
    bool shadertoy = false; ///< It has `mainImage`, and so sees y upward.
};

/// Settles the `#version` (at most `newestVersion`), and adds the defines, std430 as the default packing,
/// and what a Shadertoy file expects.
GlslSource prepareGlsl(const MappedSource& expanded, Stage stage, const Defines& defines, int newestVersion);

/// From the extension, or for `.glsl` from the text.
Stage stageOf(const MappedSource& expanded);

/// Adds declarations at the first place that may hold them: after the `#extension`s, whichever `#if`
/// branches are taken. `guard` is a macro name that keeps them from appearing twice.
void insertDeclarations(MappedSource& code, std::string_view guard, std::string_view declarations);

/// Makes a compute kernel take its group IDs from uniforms, so that a dispatch can run in several parts.
GlslSource withGroupOffset(GlslSource source);
constexpr const char* groupOffsetUniform = "gpulab_group_offset";
constexpr const char* groupCountUniform = "gpulab_group_count";
constexpr const char* groupSizeUniform = "gpulab_group_size";

} // namespace gpulab
