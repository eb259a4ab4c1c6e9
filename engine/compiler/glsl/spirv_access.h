#pragma once

#include "compiler/reflection.h"

#include <map>

namespace gpulab {

/// What SPIRV-Cross's C interface does not tell. Keys and values are SPIR-V IDs.
struct SpirvAccesses {
    std::map<std::uint32_t, Access> variables; ///< How the code really uses each global.
    std::map<std::uint32_t, std::uint32_t> uniformTypes;
    std::map<std::uint32_t, std::uint32_t> arrayElements;
    bool subgroups = false;
};

SpirvAccesses findAccesses(const std::vector<std::uint32_t>& spirv);

} // namespace gpulab
