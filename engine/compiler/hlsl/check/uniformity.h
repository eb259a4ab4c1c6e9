#pragma once

#include "compiler/hlsl/program.h"

namespace gpulab::hlsl {

/// Warns of a node's calls that its whole group must make together, but that stand under a condition on the
/// thread's ID. It follows the ID only through initialisers and arguments, so it misses some.
void checkUniformCalls(const NodeInfo& node, const Function& entry, Diagnostics& warnings);

} // namespace gpulab::hlsl
