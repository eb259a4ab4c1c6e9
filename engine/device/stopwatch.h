#pragma once

#include <functional>
#include <vector>

namespace gpulab {

/// Splits a device's time into laps.
class Stopwatch {
public:
    virtual ~Stopwatch() = default;

    /// Forgets all laps.
    virtual void reset() = 0;
    /// The time since the last lap is not counted.
    virtual void skip() = 0;
    /// Starts a lap unless one is running.
    virtual void resume() = 0;
    /// Charges the time since the last lap to `account`.
    virtual void lap(std::size_t account) = 0;
    /// Once the device has finished, adds the laps' milliseconds to their accounts.
    virtual void collect(std::vector<double>& accounts) const = 0;
};

/// One that marks moments between commands.
class TimestampStopwatch : public Stopwatch {
public:
    void reset() override;
    void skip() override { running_ = false; }
    void resume() override;
    void lap(std::size_t account) override;
    void collect(std::vector<double>& accounts) const override;

private:
    virtual void stamp(std::size_t index) = 0;
    virtual double secondsBetween(std::size_t first, std::size_t second) const = 0;

    static constexpr std::size_t nobody = -1;
    bool running_ = false;
    std::vector<std::size_t> accounts_; ///< By stamp.
};

/// Finishes the work, and reads the host's clock.
class HostStopwatch final : public TimestampStopwatch {
public:
    explicit HostStopwatch(std::function<void()> finish = [] {}) : finish_(std::move(finish)) {}

private:
    void stamp(std::size_t index) override;
    double secondsBetween(std::size_t first, std::size_t second) const override {
        return times_[second] - times_[first];
    }

    std::function<void()> finish_;
    std::vector<double> times_;
};

} // namespace gpulab
