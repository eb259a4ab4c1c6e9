#pragma once

#include "base/sources.h"
#include "base/texture_format.h"
#include "compiler/source/mapped_source.h"
#include "compiler/source/preprocess/dialect.h"
#include <functional>

namespace gpulab {

enum class Stage { Compute, Vertex, Fragment, Geometry };
const char* toString(Stage stage);

/// Who judges a shader: under `Gl45` the driver, under `Es31` the weakest conforming OpenGL ES 3.1 device.
enum class Profile { Gl45, Es31 };
const char* toString(Profile profile);
const Names& profileNames(); ///< In the order of the enumeration.
Profile parseProfile(std::string_view name, const Location& where = {});

/// What a shader's text leaves to the lesson around it.
struct LessonFacts {
    /// Nothing if there is no resource for this name. A buffer counts as flat.
    std::function<std::optional<TextureKind>(const std::string& name)> kindOf = [](auto&&) {
        return std::nullopt;
    };
    std::function<std::optional<double>(const std::string& name)> valueOf = [](auto&&) {
        return std::nullopt;
    };
};

/// A specialization constant, with the value that it was compiled with.
struct SpecializationConstant {
    std::string name;
    Scalar scalar;
    double value;
};

/// One stage's GLSL, preprocessed and complete but for the loop guard. glslang and the driver both get this
/// text.
struct StageSource {
    Stage stage = Stage::Compute;
    MappedSource code;
    bool es = false;
    bool shadertoy = false; ///< It has `mainImage`, and so sees y upward.
    Profile profile = Profile::Gl45;
    /// What preprocessing found, and what is wrong with the `#version`. `checkGlsl` reports it.
    Diagnostics problems;
    std::vector<SpecializationConstant> constants;
};

/// What a file is read for.
struct GlslTarget {
    std::optional<Stage> stage; ///< By default from the extension, or for `.glsl` from the text.
    Defines defines;
    int newestVersion = 450;
    Profile profile = Profile::Gl45;
    CompilerLog driver; ///< Without one, and under `Es31`, glslang tells which extensions there are.
    std::string prelude;
    LessonFacts lesson;
};

/// Preprocesses a file, settles its `#version`, and adds std430 as the default packing and what a Shadertoy
/// file expects. Under `Es31` a file without a `#version` is `310 es`, and the `gl_MaxGeometry*` constants
/// have the profile's values.
StageSource loadGlsl(const std::string& path, Sources& sources, const GlslTarget& target,
                     const Location& namedAt = {});

/// Adds declarations at the first place that may hold them: after the directives at the top.
void insertDeclarations(MappedSource& code, std::string_view declarations);

/// Makes a compute kernel take its group IDs from uniforms, so that a dispatch can run in several parts.
StageSource withGroupOffset(StageSource source);
constexpr const char* groupOffsetUniform = "gpulab_group_offset";
constexpr const char* groupCountUniform = "gpulab_group_count";
constexpr const char* groupSizeUniform = "gpulab_group_size";

} // namespace gpulab
