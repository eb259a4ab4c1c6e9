#pragma once

#include "device/commands.h"
#include "device/device_info.h"
#include "device/pipeline.h"
#include "sim/cost/machine_code.h"
#include "sim/dispatch.h"
#include "sim/kernel.h"

namespace gpulab {

/// A compute kernel or a full-screen fragment shader, decoded and optimised.
struct VirtualPipeline final : Pipeline, std::enable_shared_from_this<VirtualPipeline> {
    /// Null if the simulator cannot run it.
    static std::shared_ptr<VirtualPipeline> build(const PipelineDesc& desc, const DeviceInfo& device,
                                                  Diagnostics& diagnostics);

    /// The bindings' memory must be the host's.
    sim::Dispatch inputs(const Bindings& bindings, const Groups& groups, const Draw* draw = nullptr) const;

    sim::Kernel kernel;
    std::shared_ptr<const sim::MachineCode> machineCode; ///< Only on a device that stands for a real card.
    std::vector<Location> loopLines;                     ///< The simulator's lines for `loops`.
    bool flushesDenormals = false;
};

} // namespace gpulab
