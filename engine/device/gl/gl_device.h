#pragma once

#include "compiler/instrument/loop_guard.h"
#include "device/device.h"
#include "device/gl/context.h"
#include "device/gl/handle.h"
#include "device/watchdog.h"

namespace gpulab::gl {

class Device final : public gpulab::Device {
public:
    explicit Device(const std::string& wanted);

    const DeviceInfo& info() const override { return context_.info(); }
    Capabilities capabilities() override;

    std::unique_ptr<gpulab::Memory> create(const ResourceDesc& desc, const std::string& label) override;
    std::shared_ptr<const Pipeline> build(const PipelineDesc& desc, Diagnostics& diagnostics) override;
    Diagnostics compileAlone(const StageSource& stage) override;

    void dispatch(const Pipeline& pipeline, const Bindings& bindings, const DispatchSize& grid) override;
    void dispatchIndirect(const Pipeline& pipeline, const Bindings& bindings, const gpulab::Memory& counts,
                          std::size_t offset) override;
    void barrier(Barrier barrier) override;
    // In drawing.cpp:
    void draw(const Pipeline& pipeline, const Bindings& bindings, const Draw& draw) override;
    std::unique_ptr<PrimitiveCounter> createCounter() override;

    Stopwatch& stopwatch() override { return *stopwatch_; }
    void finish() override { glFinish(); }
    void check(std::string_view action, const Location& where) override { checkErrors(action, where); }

    void watch(double seconds) override;
    void stopWatching() override;
    bool hasStoppedLoop() const override { return guard_->report != 0; }
    std::optional<StoppedLoop> takeStoppedLoop() override;

private:
    void bind(const Pipeline& pipeline, const Bindings& bindings);
    GLuint samplerFor(const gpulab::Sampler& wanted);
    void attach(const Draw& draw);
    void setAttributes(const Draw& draw);

    Context context_;
    std::unique_ptr<Stopwatch> stopwatch_;
    Buffer guardBuffer_;
    volatile GuardMemory* guard_; ///< Mapped, so that the host can raise the flag while a kernel runs.
    double watchedOnCpu_ = 0;     ///< The seconds allowed, while they count.
    Watchdog watchdog_;
    std::map<gpulab::Sampler, Sampler> samplers_;
    Framebuffer framebuffer_;
    VertexArray vertexArray_;
    std::size_t attachedTargets_ = 0;
    std::vector<int> enabledAttributes_;
    std::optional<bool> flushesDenormals_;
};

} // namespace gpulab::gl
