#pragma once

#include "device/device.h"
#include "device/model/deferred_work.h"
#include "device/model/model_clock.h"

namespace gpulab {

struct VirtualPipeline;

/// Stands for a real card. Its clock tells predicted time, from a sample of each launch's groups. The other
/// groups run on the virtual GPU, and only if their results are read or steer a later launch.
class ModelGpu final : public Device {
public:
    /// Some twenty seconds on two cores.
    static constexpr double usualPatience = 1e11;

    explicit ModelGpu(sim::Card card);

    const sim::Card& card() const { return card_; }
    const ModelClock& clock() const { return clock_; }
    bool predicts = false; ///< Until then, launches are only noted.
    /// How many of the interpreter's steps may still go into whole launches.
    double patience = usualPatience;
    /// Called now and then during long work.
    std::function<void()> onProgress = [] {};

    const DeviceInfo& info() const override { return info_; }
    Capabilities capabilities() override;
    std::unique_ptr<Memory> create(const ResourceDesc& desc, const std::string& label) override;
    std::shared_ptr<const Pipeline> build(const PipelineDesc& desc, Diagnostics& diagnostics) override;
    void dispatch(const Pipeline& pipeline, const Bindings& bindings, const DispatchSize& grid) override;
    void dispatchIndirect(const Pipeline& pipeline, const Bindings& bindings, const Memory& counts,
                          std::size_t offset) override;
    void draw(const Pipeline& pipeline, const Bindings& bindings, const Draw& draw) override;
    Stopwatch& stopwatch() override { return clock_; }

    // Its budgets end long loops, so it has no loop guard.
    void watch(double) override {}
    void stopWatching() override {}
    bool hasStoppedLoop() const override { return false; }
    std::optional<StoppedLoop> takeStoppedLoop() override { return std::nullopt; }

private:
    class ModelMemory;
    struct Launch;

    void launch(const Pipeline& pipeline, const Bindings& bindings, const Groups& groups, bool indirect);
    sim::Workload sample(const Launch& launch, double effort);
    bool runInFull(const std::function<void()>& work);

    sim::Card card_;
    DeviceInfo info_;
    std::unique_ptr<Device> virtualGpu_ = openVirtualGpu();
    DeferredWork deferred_;
    std::size_t made_ = 0;
    bool hasGlsl_ = false;
    ModelClock clock_{card_};
};

} // namespace gpulab
