#pragma once

#include "compiler/hlsl/check/entry_points.h"

namespace gpulab::hlsl {

/// Fills in the input and the outputs of a node whose launch mode and grid are known.
void readNodeParameters(NodeInfo& node, const std::vector<AttributedParameter>& parameters,
                        Diagnostics& warnings);
/// A parameter of a kernel or a node that is no input and no output. A kernel counts as broadcasting.
void checkSystemValue(const Variable& parameter, Launch launch);

} // namespace gpulab::hlsl
