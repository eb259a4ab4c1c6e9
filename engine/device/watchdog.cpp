#include "device/watchdog.h"

namespace gpulab {

using Clock = std::chrono::steady_clock;

constexpr Clock::duration askingInterval = std::chrono::milliseconds(25);

Watchdog::Watchdog(std::function<void()> alarm) : alarm_(std::move(alarm)), thread_([this] { watch(); }) {}

Watchdog::~Watchdog() {
    {
        const std::lock_guard lock(mutex_);
        quit_ = true;
    }
    changed_.notify_one();
    thread_.join();
}

void Watchdog::arm(double seconds, std::function<bool()> begun) {
    const std::lock_guard lock(mutex_);
    limit_ = std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
    begun_ = std::move(begun);
    const auto deadline = Clock::now() + (begun_ ? askingInterval : limit_);
    // A later deadline needs no wake-up: the thread finds it when the old one passes.
    if (!deadline_ || deadline < *deadline_)
        changed_.notify_one();
    deadline_ = deadline;
}

void Watchdog::disarm() {
    const std::lock_guard lock(mutex_);
    deadline_.reset();
}

void Watchdog::watch() {
    std::unique_lock lock(mutex_);
    while (!quit_) {
        if (!deadline_) {
            changed_.wait(lock);
        } else if (const Clock::time_point deadline = *deadline_; Clock::now() < deadline) {
            changed_.wait_until(lock, deadline);
        } else if (begun_) {
            if (begun_())
                begun_ = nullptr;
            deadline_ = Clock::now() + (begun_ ? askingInterval : limit_);
        } else {
            deadline_.reset();
            alarm_();
        }
    }
}

} // namespace gpulab
