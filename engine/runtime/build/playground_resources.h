#pragma once

#include "lesson/lesson.h"
#include "runtime/build/kernel_library.h"

#include <functional>

/// The resources that HLSL written for AMD's Work Graph Playground expects to find.
namespace gpulab {

/// The texture that bare fragment shaders and work graphs draw to. Shadertoy's alpha is ignored there, as
/// on its screen.
constexpr const char* renderTargetName = "RenderTarget";
constexpr const char* renderTargetFormat = "rgba8";
constexpr const char* fontName = "Font";
constexpr const char* persistentScratchName = "PersistentScratchBuffer";

/// A white `RenderTarget` of the render size.
ResourceSpec playgroundTarget(const Location& where);
/// Those that an HLSL kernel uses and the lesson lacks. One that is cut to the device's limit adds a note.
std::vector<ResourceSpec> playgroundResources(const Shader& kernel,
                                              const std::function<bool(const std::string& name)>& isMissing,
                                              const DeviceInfo& device, Diagnostics& notes);

} // namespace gpulab
