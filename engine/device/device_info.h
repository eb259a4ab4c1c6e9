#pragma once

#include "base/text.h"

#include <array>

namespace gpulab {

/// For `--device`.
constexpr const char* virtualDeviceName = "virtual";

struct DeviceInfo {
    std::string name;
    std::string vendor;
    std::string version;
    bool software = false; ///< It runs on the CPU.
    bool isVirtual = false;
    bool llvmpipe = false;
    bool cappedLoops = false; ///< As llvmpipe in Mesa 22, it ends loops after 65,535 iterations.
    bool drivesDisplay = false;
    std::uint64_t ownMemoryBytes = 0; ///< Apart from the CPU's; 0 if it has none, or does not tell.
    int glslVersion = 450;
    Names features;       ///< `SUBGROUPS` here is `GPULAB_HAS_SUBGROUPS` in a kernel.
    int subgroupSize = 0; ///< 0 without subgroups.
    std::array<unsigned, 3> maxGroups{};
    int maxGroupThreads = 0;
    int maxSharedBytes = 0;
    std::uint64_t maxStorageBlockBytes = 0;
    int maxTextureSide = 0;
    int maxLayers = 0;
    int maxCaptureBytes = 0; ///< Of one vertex.
    int units = 0;           ///< Multiprocessors or cores; 0 if it does not tell.
};

/// The index of the device to take: among those that `wanted` names, a GPU before a software renderer, and
/// a discrete GPU, known by its own memory, before an integrated one.
std::optional<std::size_t> chooseDevice(const std::vector<DeviceInfo>& devices, const std::string& wanted);

} // namespace gpulab
