#pragma once

#include "compiler/instrument/loop_guard.h"
#include "device/cl/api.h"
#include "device/device.h"
#include "device/watchdog.h"

#include <utility>

namespace gpulab::cl {

/// Times commands by their events. Each counts from the end of the one before, launch gap included.
class EventStopwatch final : public Stopwatch {
public:
    void reset() override;
    void skip() override;
    void resume() override { running_ = true; }
    void lap(std::size_t account) override;
    void collect(std::vector<double>& accounts) const override;

    bool running() const { return running_; }
    void add(cl_event event) { laps_.push_back({Handle<cl_event>(event), 0, std::exchange(chained_, true)}); }

private:
    struct Lap {
        Handle<cl_event> event;
        std::size_t account;
        bool chained;
    };
    std::vector<Lap> laps_;
    std::size_t charged_ = 0; ///< Later laps have no account yet.
    bool running_ = false;
    bool chained_ = false;
};

/// An OpenCL device with its context and one in-order queue.
class Device final : public gpulab::Device {
public:
    explicit Device(cl_device_id device);

    const DeviceInfo& info() const override { return info_; }
    Capabilities capabilities() override;

    bool hasFormatOf(const ResourceDesc& desc) const override;
    std::unique_ptr<gpulab::Memory> create(const ResourceDesc& desc, const std::string& label) override;
    std::shared_ptr<const Pipeline> build(const PipelineDesc& desc, Diagnostics& diagnostics) override;
    void dispatch(const Pipeline& pipeline, const Bindings& bindings, const DispatchSize& grid) override;

    Stopwatch& stopwatch() override { return stopwatch_; }
    void finish() override;
    void check(std::string_view action, const Location& where) override;

    void watch(double seconds) override;
    void stopWatching() override;
    bool hasStoppedLoop() const override {
        return static_cast<const volatile GuardMemory&>(guard_).report != 0;
    }
    std::optional<StoppedLoop> takeStoppedLoop() override;

    cl_device_id id() const { return id_; }
    cl_context context() const { return context_.get(); }
    cl_command_queue queue() const { return queue_.get(); }

    /// Runs `enqueue(event)`, where `event` is the last argument of a clEnqueue call.
    template <class Enqueue>
    void submit(std::string_view action, Enqueue enqueue) {
        cl_event event = nullptr;
        cl::check(enqueue(stopwatch_.running() ? &event : nullptr), action);
        if (event)
            stopwatch_.add(event);
    }

private:
    alignas(4096)
        GuardMemory guard_; ///< A CPU device works on it in place; a GPU's kernels keep their own time.
    cl_device_id id_;
    DeviceInfo info_;
    Handle<cl_context> context_;
    Handle<cl_command_queue> queue_;
    Handle<cl_mem> guardBuffer_;
    Watchdog watchdog_;
    EventStopwatch stopwatch_;
    cl_int failure_ = CL_SUCCESS;             ///< Of a `finish`, until it is checked.
    std::map<std::string, std::string> logs_; ///< The compiler's, by text.
};

} // namespace gpulab::cl
