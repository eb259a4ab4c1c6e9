#pragma once

#include "device/device_info.h"
#include "device/pipeline.h"
#include "sim/kernel.h"

namespace gpulab {

/// A compute kernel or a full-screen fragment shader, decoded and optimised.
struct VirtualPipeline final : Pipeline {
    /// Null if the simulator cannot run it.
    static std::shared_ptr<VirtualPipeline> build(const PipelineDesc& desc, const DeviceInfo& device,
                                                  Diagnostics& diagnostics);

    sim::Kernel kernel;
    std::vector<Location> loopLines; ///< The simulator's lines for `loops`.
    bool flushesDenormals = false;
};

} // namespace gpulab
