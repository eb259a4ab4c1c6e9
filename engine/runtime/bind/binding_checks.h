#pragma once

#include "runtime/build/kernel.h"
#include "runtime/resource.h"

/// Whether a kernel's declarations suit the resources that they get, in every language. What can only give
/// garbage is an error, and what is more often a mistake than meant is a warning.
namespace gpulab {

/// A block, a structured buffer or a pointer, as a kernel declares it.
struct BufferUse {
    Language language;
    std::string name;
    Location where;
    Shape shape; ///< The count is 0 if the kernel leaves it open.
};

Diagnostics checkBuffer(const BufferUse& use, const Resource& resource);
/// The errors give the declaration that would fit.
Diagnostics checkTexture(const ImageInfo& info, const Resource& resource, const Kernel& kernel,
                         const Location& where);
/// For OpenCL's `read_imagef` and its kin.
Diagnostics checkImageCall(const std::string& function, const Resource& resource, const Location& where);
/// A fragment shader's outputs against the targets, which go by location.
Diagnostics checkTargets(const Kernel& kernel, const std::vector<Resource*>& targets, bool blends,
                         const std::string& pass, const Location& passWhere);

/// Throws if the kernel uses a kind of resource that no lesson can give it.
void refuseUnbindable(const Kernel& kernel);

} // namespace gpulab
