#pragma once

#include "base/text.h"

#include <array>

namespace gpulab {

struct DeviceInfo {
    std::string name;
    std::string vendor;
    std::string version;
    bool software = false;
    bool cappedLoops = false; ///< llvmpipe ends loops after 65,535 iterations.
    int glslVersion = 450;
    Names features;       ///< `SUBGROUPS` here is `GPULAB_HAS_SUBGROUPS` in a kernel.
    int subgroupSize = 0; ///< 0 without subgroups.
    std::array<unsigned, 3> maxGroups{};
    int maxGroupThreads = 0;
    int maxSharedBytes = 0;
    std::uint64_t maxStorageBlockBytes = 0;
    int maxTextureSide = 0;
    int maxLayers = 0;
};

} // namespace gpulab
