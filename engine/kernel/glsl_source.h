#pragma once

#include "kernel/mapped_source.h"

#include <map>

namespace gpulab {

enum class Stage { Compute, Vertex, Fragment, Geometry };
const char* toString(Stage stage);

/// Who judges a shader: under `Gl45` the driver, under `Es31` the weakest conforming OpenGL ES 3.1 device.
enum class Profile { Gl45, Es31 };
const char* toString(Profile profile);
const Names& profileNames(); ///< In the order of the enumeration.
Profile parseProfile(std::string_view name, const Location& where = {});

using Defines = std::map<std::string, std::string>;

/// One stage's GLSL, complete but for the loop guard. glslang and the driver both get this text.
struct GlslSource {
    Stage stage = Stage::Compute;
    MappedSource code;
    bool es = false;
    bool shadertoy = false; ///< It has `mainImage`, and so sees y upward.
    Profile profile = Profile::Gl45;
    /// What is wrong with the `#version` that the file asked for. `checkGlsl` reports it.
    Diagnostics versionErrors;
};

/// Settles the `#version` (at most `newestVersion`), and adds the defines, std430 as the default packing,
/// and what a Shadertoy file expects. Under `Es31` a file without a `#version` is `310 es`, and the
/// `gl_MaxGeometry*` constants have the profile's values.
GlslSource prepareGlsl(const MappedSource& expanded, Stage stage, const Defines& defines, int newestVersion,
                       Profile profile = Profile::Gl45);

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
