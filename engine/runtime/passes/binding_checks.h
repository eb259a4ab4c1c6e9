#pragma once

#include "runtime/kernel.h"
#include "runtime/resource.h"

/// Whether a kernel's declarations suit the resources that they get.
namespace gpulab {

/// Empty unless the block most likely reads the buffer through the wrong type.
std::string blockWarning(const BlockInfo& info, const Resource& resource, const Kernel& kernel);
/// Throws, with the declaration that would fit.
void checkTexture(const ImageInfo& info, const Resource& resource, const Kernel& kernel,
                  const Location& where);

} // namespace gpulab
