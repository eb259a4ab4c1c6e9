#pragma once

#include "runtime/passes/pass.h"

namespace gpulab {

/// How many groups a compute pass asks for now. With `indirect`, that reads the buffer back.
Groups groupsWanted(const PassSpec& spec, Resource* indirect, const std::array<unsigned, 3>& groupSize,
                    const Scope& scope);

} // namespace gpulab
