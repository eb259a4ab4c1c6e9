#pragma once

#include "base/layout.h"
#include "kernel/glsl_source.h"

namespace gpulab {

bool isOpenClFile(const std::string& path);

MappedSource prepareOpenCl(const MappedSource& expanded, const Defines& defines);

/// Adds the loop guard, and the loops' places to `loops`. OpenCL C has no per-thread globals, so every
/// kernel gains two arguments, the guard's memory and the pass's number, and every other function one.
MappedSource withOpenClGuard(MappedSource source, std::vector<Location>& loops);

/// For a scalar or vector type such as `float4`, also behind the source's typedefs.
std::optional<Layout> layoutOfOpenClType(std::string typeName, const MappedSource& source);

/// Whether a kernel's only use of a pointer is `name[...] = ...`. It serves the traffic estimate alone.
bool isOnlyAssignedTo(std::string_view name, std::string_view kernel, const MappedSource& source);

} // namespace gpulab
