#pragma once

#include "runtime/timings.h"

#include <deque>
#include <map>

namespace gpulab {

/// A sentence on a pass that has a `whyVirtual`.
std::string virtualGpuNote(const PassTiming& pass);

/// Timings as they come in, steadied for display, with each pass's past.
class TimingHistory {
public:
    static constexpr std::size_t length = 48;

    /// `afterEdit` makes what was shown so far the baseline.
    void add(const Timings& timings, bool afterEdit);

    const std::optional<Timings>& shown() const { return shown_; }
    const PassTiming* find(const std::string& pass) const;
    /// The pass, or if it takes no time, as a swap does, the loop around it. Null if there is no time to
    /// tell.
    const PassTiming* findWork(const std::string& pass) const;
    const PassTiming* findNode(const std::string& pass, const std::string& node) const;
    /// The time now over the time before the last edit, minus 1.
    std::optional<double> change(const PassTiming& pass) const;
    /// Whether that change is over 10%, and larger than the spread of either measurement.
    bool changeIsClear(const PassTiming& pass) const;
    const std::deque<float>& past(const std::string& pass) const { return past_.at(pass); }

private:
    std::optional<Timings> shown_;
    std::optional<Timings> baseline_;
    std::vector<Timings> pending_;
    double shownAt_ = 0;
    std::map<std::string, std::deque<float>> past_;
};

} // namespace gpulab
