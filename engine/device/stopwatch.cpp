#include "device/stopwatch.h"

#include "base/clock.h"

#include <utility>

namespace gpulab {

void TimestampStopwatch::reset() {
    accounts_.clear();
    running_ = false;
}

void TimestampStopwatch::resume() {
    if (!running_)
        lap(nobody);
}

void TimestampStopwatch::lap(std::size_t account) {
    stamp(accounts_.size());
    accounts_.push_back(std::exchange(running_, true) ? account : nobody);
}

void TimestampStopwatch::collect(std::vector<double>& accounts) const {
    for (std::size_t i = 0; i < accounts_.size(); ++i)
        if (accounts_[i] != nobody)
            accounts[accounts_[i]] += secondsBetween(i - 1, i) * 1e3;
}

void HostStopwatch::stamp(std::size_t index) {
    finish_();
    times_.resize(index);
    times_.push_back(now());
}

} // namespace gpulab
