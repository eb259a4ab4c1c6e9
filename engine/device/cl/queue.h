#pragma once

#include "compiler/instrument/loop_guard.h"
#include "device/cl/api.h"
#include "device/cl/device_info.h"

#include <utility>

namespace gpulab::cl {

/// An OpenCL device with its context and one in-order queue, whose commands can be timed.
class Queue {
public:
    /// The device whose name holds `wanted`; for "software", a CPU; otherwise a GPU, a discrete one first.
    /// Null if there is no device at all.
    static std::unique_ptr<Queue> open(const std::string& wanted);

    const OpenClInfo& info() const { return info_; }
    /// Those that every kernel gets on this device.
    Defines macros() const;
    /// The compiler's messages for a text, which it sees only once.
    const std::string& compilerLog(const std::string& text);
    cl_device_id device() const { return device_; }
    cl_context context() const { return context_.get(); }
    cl_command_queue get() const { return queue_.get(); }
    void finish(std::string_view action) const { check(api().clFinish(get()), action); }

    /// Runs `enqueue(event)`, where `event` is the last argument of a clEnqueue call.
    template <class Enqueue>
    void submit(std::string_view action, Enqueue enqueue) {
        cl_event event = nullptr;
        check(enqueue(account_ ? &event : nullptr), action);
        if (account_)
            laps_.push_back({Handle<cl_event>(event), *account_, std::exchange(chained_, true)});
    }
    /// Whose time the next commands are. Each counts from the end of the one before, launch gap included.
    void charge(std::optional<std::size_t> account) { account_ = account; }
    /// Other work came between, so the next command counts from its own start.
    void skip() { chained_ = false; }
    void resetLaps();
    /// After `finish`, adds the laps' milliseconds to their accounts.
    void collect(std::vector<double>& accounts) const;

    cl_mem guardBuffer() const { return guardBuffer_.get(); }
    /// For a GPU, between frames.
    void setLoopLimit(double seconds);
    /// Safe from any thread. A CPU device sees the flag at once; a GPU's kernels keep their own time.
    void raiseStopFlag() { static_cast<volatile GuardMemory&>(guard_).stop = 1; }
    /// Likewise, and only of a CPU device: whether a thread has run long since `lowerFlags`.
    bool isLooping() const { return static_cast<const volatile GuardMemory&>(guard_).looping != 0; }
    /// Between two kernels.
    void lowerFlags() { guard_.stop = guard_.looping = 0; }
    /// Waits for the queue, and clears the guard's memory for the next frame.
    GuardMemory takeGuardReport();

private:
    explicit Queue(cl_device_id device);

    struct Lap {
        Handle<cl_event> event;
        std::size_t account;
        bool chained;
    };

    alignas(4096) GuardMemory guard_;
    cl_device_id device_;
    OpenClInfo info_;
    Handle<cl_context> context_;
    Handle<cl_command_queue> queue_;
    Handle<cl_mem> guardBuffer_;
    std::map<std::string, std::string> logs_;
    std::vector<Lap> laps_;
    std::optional<std::size_t> account_;
    bool chained_ = false;
};

} // namespace gpulab::cl
