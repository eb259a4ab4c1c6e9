#pragma once

#include "base/layout.h"
#include "compiler/source/mapped_source.h"

namespace gpulab {

/// Where OpenCL C puts the numbers of a type of a preprocessed file: `float4`, `Body`, `struct Node`. A union
/// counts as its largest member, and a `half` as its bits. Nothing for a type that cannot be worked out.
std::optional<Layout> layoutOfOpenClType(const std::string& typeName, const MappedSource& source);

} // namespace gpulab
