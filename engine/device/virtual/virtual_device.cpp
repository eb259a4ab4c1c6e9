#include "base/clock.h"
#include "base/limits.h"
#include "device/device.h"
#include "device/virtual/host_memory.h"

#include "device/virtual/sim_inputs.h"
#include "device/virtual/virtual_pipeline.h"
#include "sim/thread_pool.h"

#include <utility>

namespace gpulab {
namespace {

/// The simulator as a device. Each command has run when its call returns.
class VirtualDevice final : public Device {
public:
    explicit VirtualDevice(std::size_t cores) : pool_(cores > 0 ? cores : info_.units) {}

    const DeviceInfo& info() const override { return info_; }
    Capabilities capabilities() override { return {macrosOf(info_), info_.glslVersion}; }

    std::unique_ptr<Memory> create(const ResourceDesc& desc, const std::string&) override {
        return std::make_unique<HostMemory>(desc);
    }

    std::shared_ptr<const Pipeline> build(const PipelineDesc& desc, Diagnostics& diagnostics) override {
        return VirtualPipeline::build(desc, info_, diagnostics);
    }

    void dispatch(const Pipeline& pipeline, const Bindings& bindings, const DispatchSize& grid) override {
        if (contains(grid.groups, 0U))
            return;
        const auto own = static_cast<const VirtualPipeline&>(pipeline).forLaunch(bindings, grid);
        sim::Dispatch inputs = own->inputs(bindings, grid.groups);
        if (grid.entry && grid.prints)
            inputs.print = printFromKernel;
        // A read gives 0, as in GLSL. The sanitizer finds those.
        if (grid.entry)
            inputs.onFault = [](const sim::ThreadFault& fault) {
                if (fault.kind != sim::ThreadFault::Kind::ReadOutside)
                    failKernel(fault.where, fault.message);
            };
        run(*own, inputs, bindings.tag);
    }

    void draw(const Pipeline& pipeline, const Bindings& bindings, const Draw& draw) override {
        const auto& own = static_cast<const VirtualPipeline&>(pipeline);
        for (int instance = 0; instance < draw.instances; ++instance)
            run(own, own.inputs(bindings, {}, &draw), bindings.tag);
    }

    Stopwatch& stopwatch() override { return stopwatch_; }

    void watch(double seconds) override { deadline_ = {now(), now() + seconds}; }
    void stopWatching() override { deadline_ = {}; }
    bool hasStoppedLoop() const override { return stopped_.has_value(); }
    std::optional<StoppedLoop> takeStoppedLoop() override { return std::exchange(stopped_, std::nullopt); }

private:
    void run(const VirtualPipeline& pipeline, const sim::Dispatch& inputs, std::uint32_t tag) {
        if (stopped_)
            return;
        const sim::Outcome outcome = sim::runInParallel(pipeline.kernel, inputs, pool_, deadline_);
        if (outcome.ending == sim::Ending::Unsupported)
            failKernel({}, replaceAll(outcome.message, "the simulator", "the virtual GPU"));
        if (outcome.ending == sim::Ending::GaveUp)
            stopped_ = {tag,
                        1 + static_cast<std::size_t>(std::ranges::find(pipeline.loopLines, outcome.where) -
                                                     pipeline.loopLines.begin())};
    }

    DeviceInfo info_ = virtualGpuInfo();
    sim::ThreadPool pool_;
    HostStopwatch stopwatch_;
    sim::Deadline deadline_;
    std::optional<StoppedLoop> stopped_;
};

} // namespace

DeviceInfo virtualGpuInfo() {
    return {.name = "virtual GPU",
            .vendor = "gpulab",
            .version = "GLSL 4.60",
            .software = true,
            .isVirtual = true,
            .glslVersion = 460,
            .features = {"SUBGROUPS", "INT64", "BALLOT", "NV_ATOMIC_FLOAT", "NV_ATOMIC_INT64"},
            .subgroupSize = 32,
            .maxGroups = {INT32_MAX, 65535, 65535},
            .maxGroupThreads = 1024,
            .maxSharedBytes = 48 << 10,
            .maxStorageBlockBytes = limits::resourceBytes,
            .maxTextureSide = limits::imageSide,
            .maxLayers = 2048,
            .units = static_cast<int>(std::max(std::thread::hardware_concurrency(), 1U))};
}

std::unique_ptr<Device> openVirtualGpu(std::size_t cores) {
    return std::make_unique<VirtualDevice>(cores);
}

} // namespace gpulab
