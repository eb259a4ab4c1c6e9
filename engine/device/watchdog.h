#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>

namespace gpulab {

/// Calls `alarm` from its own thread when a deadline passes. The runtime's thread cannot do that itself:
/// it is blocked in the driver while a kernel runs.
class Watchdog {
public:
    explicit Watchdog(std::function<void()> alarm);
    ~Watchdog();

    /// Sets, or moves, the deadline. With `begun`, which the watchdog's thread asks, the seconds count from
    /// when that first holds.
    void arm(double seconds, std::function<bool()> begun = {});
    /// After this, the alarm is not running and will not run.
    void disarm();

private:
    void watch();

    std::function<void()> alarm_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::optional<std::chrono::steady_clock::time_point> deadline_;
    std::chrono::steady_clock::duration limit_{};
    std::function<bool()> begun_; ///< While there is one, the deadline is only that for asking it.
    bool quit_ = false;
    std::thread thread_;
};

} // namespace gpulab
