#pragma once

#include "device/commands.h"
#include "device/device_info.h"
#include "device/pipeline.h"
#include "sim/cost/machine_code.h"
#include "sim/dispatch.h"
#include "sim/kernel.h"

namespace gpulab {

/// A compute kernel or a full-screen fragment shader, decoded and optimised. For OpenCL and CUDA it has only
/// the module, and makes one of its own kind for each shape of launch.
struct VirtualPipeline final : Pipeline, std::enable_shared_from_this<VirtualPipeline> {
    /// Null if the simulator cannot run it.
    static std::shared_ptr<VirtualPipeline> build(const PipelineDesc& desc, const DeviceInfo& device,
                                                  Diagnostics& diagnostics);

    /// Throws if the simulator cannot run it.
    std::shared_ptr<const VirtualPipeline> forLaunch(const sim::LaunchShape& shape) const;
    std::shared_ptr<const VirtualPipeline> forLaunch(const Bindings& bindings,
                                                     const DispatchSize& grid) const;

    /// The bindings' memory must be the host's.
    sim::Dispatch inputs(const Bindings& bindings, const Groups& groups, const Draw* draw = nullptr) const;

    sim::Kernel kernel;
    std::shared_ptr<const sim::MachineCode> machineCode; ///< Only on a device that stands for a real card.
    std::vector<Location> loopLines;                     ///< The simulator's lines for `loops`.
    bool flushesDenormals = false;
    int subgroupSize = 32;

private:
    void adopt(const sim::Kernel& decoded);

    bool predicts_ = false;
    std::shared_ptr<const ir::Module> module_;
    mutable std::map<sim::LaunchShape, std::shared_ptr<const VirtualPipeline>> launches_;
};

} // namespace gpulab
