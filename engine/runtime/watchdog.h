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

    /// Sets, or moves, the deadline.
    void arm(double seconds);
    /// After this, the alarm is not running and will not run.
    void disarm();

private:
    void watch();

    std::function<void()> alarm_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::optional<std::chrono::steady_clock::time_point> deadline_;
    bool quit_ = false;
    std::thread thread_;
};

} // namespace gpulab
