#pragma once

#include "device/gl/handle.h"

#include <vector>

namespace gpulab::gl {

/// Splits the device's time into laps. GPUs use timestamp queries, which do not stall. Software renderers
/// report wrong timestamps, so there each lap finishes the work and reads the host's clock.
class Stopwatch {
public:
    explicit Stopwatch(bool software) : software_(software) {}

    /// Forgets all laps.
    void reset();
    /// The time since the last lap is not counted.
    void skip() { running_ = false; }
    /// Starts a lap unless one is running.
    void resume();
    /// Charges the time since the last lap to `account`.
    void lap(std::size_t account);
    /// Waits for the device, and adds the laps' milliseconds to their accounts.
    void collect(std::vector<double>& accounts) const;

private:
    static constexpr std::size_t nobody = -1;
    struct Mark {
        std::size_t account;
        double hostSeconds;
    };
    void mark(std::size_t account);

    bool software_;
    bool running_ = false;
    std::vector<Mark> marks_;
    std::vector<Query> queries_;
};

} // namespace gpulab::gl
