#pragma once

#include "lesson/lesson.h"
#include "runtime/build/kernel_compiler.h"
#include "runtime/request.h"

namespace gpulab {

/// A kernel file that has no lesson.
struct BareFile {
    std::string path;
    const LoadRequest& request;
    Diagnostics& notes;
    Names& entries; ///< Gets all its kernels' names, even if one then fails.

    /// Those that run: as asked, or else the first. A lesson that is to be saved gets them all.
    Names choose(const Names& kernels) const;
};

/// Makes up a lesson from the kernels' own declarations. An HLSL file with nodes is a work graph.
Lesson bareLesson(const BareFile& file, KernelCompiler& compiler, const DeviceInfo& device);
/// Its part for OpenCL and CUDA.
Lesson bareCLesson(const BareFile& file, const Kernel& kernel);

/// A lesson's buffer type for what a pointer points to. A `void` is shown as uint.
std::string bufferTypeOf(const KernelArgument& argument);
/// A texture of a size that is quick to run. With `isInput`, it holds a picture or else noise.
ResourceSpec madeUpTexture(const std::string& name, const Location& where, TextureKind kind, bool isInput);

} // namespace gpulab
