#pragma once

#include "device/gl/context.h"
#include "device/gl/guard_buffer.h"
#include "device/gl/peak_rate.h"
#include "device/gl/stopwatch.h"
#include "device/watchdog.h"
#include "runtime/build/kernel_library.h"

#include <atomic>

namespace gpulab {

/// The device, and what outlives any one lesson on it.
class Devices {
public:
    explicit Devices(const std::string& wanted = "");

    const DeviceInfo& info() const { return context_.info(); }
    KernelLibrary& kernels() { return kernels_; }
    gl::Stopwatch& stopwatch() { return stopwatch_; }
    gl::GuardBuffer& guard() { return guard_; }
    /// Starts the loop guard's clock anew, for work that is about to go to GL or to OpenCL.
    void watch(bool openCl, double seconds);
    /// Once no kernel runs: stops that clock, and takes back its order to stop.
    void stopWatching();
    /// Throws if the GL context is lost. `action` continues "while ...".
    static void checkNotLost(std::string_view action, const Location& where = {});
    /// Opened on first use; null if there is no OpenCL device.
    cl::Queue* openCl();
    /// Whether long work on that side would freeze a screen.
    bool holdsUpDisplay(bool openCl);
    /// These two are measured on first use.
    bool flushesDenormals();
    const gl::PeakRate& peakRate();

    /// Told of each step before it starts, so that a crash or a hang can be laid at its door.
    std::function<void(const std::string& activity, const Location& where)> onActivity = [](auto&&, auto&&) {
    };

private:
    gl::Context context_;
    std::string wanted_;
    std::optional<std::unique_ptr<cl::Queue>> openCl_;
    std::atomic<cl::Queue*> watchedQueue_ = nullptr; ///< For the watchdog's thread.
    KernelLibrary kernels_;
    gl::Stopwatch stopwatch_;
    gl::GuardBuffer guard_;
    Watchdog watchdog_;
    std::optional<gl::PeakRate> peakRate_;
    std::optional<bool> flushesDenormals_;
};

} // namespace gpulab
