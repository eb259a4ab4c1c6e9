#pragma once

#include "compiler/hlsl/node_info.h"

namespace gpulab::hlsl {

constexpr std::size_t mostRecordBytes = std::size_t{32} << 10;

/// The limits on what a node's outputs declare. `readers` has, for each output, the most nodes that share one
/// of its records; each of them counts as a copy. Empty means one.
void checkNodeMemory(const NodeInfo& node, std::size_t groupSharedBytes,
                     const std::vector<std::size_t>& readers = {});

} // namespace gpulab::hlsl
