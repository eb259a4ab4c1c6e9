#pragma once

#include "compiler/glsl/glslang_tree.h"
#include "compiler/reflection.h"

/// The weakest conforming OpenGL ES 3.1 device that has geometry shaders. docs/geometry.md lists its limits.
namespace gpulab {

constexpr std::string_view weakestDevice = "the weakest ES 3.1 device";
constexpr int esMaxOutputVertices = 256;
constexpr int esMaxInvocations = 32;

/// These take the place of `gl_` in a built-in constant, and of `GL_` in an extension that the device lacks.
/// They are as long, so that columns stay right.
constexpr std::string_view esConstantPrefix = "es_";
constexpr std::string_view esAbsentPrefix = "NO_";

/// Whether the name is an extension's that the weakest device lacks.
bool isAbsentExtension(std::string_view name);

/// Makes any compiler see the device's constants and extensions. Gives what to declare for that.
std::string imitateEsDevice(MappedSource& code);

Diagnostics checkEsLimits(const StageTree& tree, const Reflection& reflection, const MappedSource& code);

} // namespace gpulab
