#pragma once

#include "compiler/source/mapped_source.h"

namespace gpulab {

/// llvmpipe silently ignores the conditions from this depth on.
constexpr int llvmpipeConditionDepth = 80;

/// The first place whose conditions are nested `depth` deep once Mesa has inlined the calls and turned jumps
/// into conditions. What follows an early `return` lies one level deeper, and so does what follows a
/// `continue`, or a `break` out of a `switch` or out of a loop that never repeats. `spirv` is what
/// `checkGlsl` keeps of `code`.
std::optional<Location> findDeepCondition(const std::vector<std::uint32_t>& spirv, const MappedSource& code,
                                          int depth);

} // namespace gpulab
