#pragma once

#include "compiler/source/mapped_source.h"

namespace gpulab {

/// Blanks what only Vulkan's compilers take, and changes nothing here: `set = N`, since binding is by name;
/// `constant_id = N`, which leaves the constant its default; and hints such as `[[unroll]]`.
void dropVulkanSyntax(MappedSource& code);

} // namespace gpulab
