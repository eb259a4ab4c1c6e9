#include "model/timing_history.h"

#include "base/clock.h"

#include <cmath>

namespace gpulab {

std::string virtualGpuNote(const PassTiming& pass) {
    return fmt::format("'{}' ran on the virtual GPU, so its time is the CPU's: {}", pass.name,
                       pass.whyVirtual);
}

void TimingHistory::add(const Timings& timings, bool afterEdit) {
    const bool reshaped = !shown_ || namesOf(shown_->passes) != namesOf(timings.passes);
    if (afterEdit)
        baseline_ = shown_;
    if (afterEdit || reshaped || timings.repeats > 1)
        pending_.clear();
    pending_.push_back(timings);
    // Figures that change 60 times a second cannot be read.
    constexpr double refreshSeconds = 0.4;
    if (!afterEdit && !reshaped && timings.repeats == 1 && now() - shownAt_ < refreshSeconds)
        return;
    shown_ = pending_.size() == 1 ? timings : summarise(pending_);
    shownAt_ = now();
    pending_.clear();

    std::erase_if(past_, [&](const auto& entry) { return !findNamed(timings.passes, entry.first); });
    for (const PassTiming& pass : shown_->passes) {
        std::deque<float>& past = past_[pass.name];
        past.push_back(static_cast<float>(pass.ms));
        if (past.size() > length)
            past.pop_front();
    }
}

const PassTiming* TimingHistory::find(const std::string& pass) const {
    return shown_ ? findNamed(shown_->passes, pass) : nullptr;
}

const PassTiming* TimingHistory::findWork(const std::string& pass) const {
    constexpr double leastShownMs = 0.0005;
    const PassTiming* row = find(pass);
    if (!row || row->runs == 0)
        return nullptr;
    while (row->ms < leastShownMs) {
        const int depth = row->depth;
        if (depth == 0)
            return nullptr;
        while (row->depth >= depth)
            --row;
    }
    return row;
}

const PassTiming* TimingHistory::findNode(const std::string& pass, const std::string& node) const {
    bool inside = false;
    if (shown_)
        for (const PassTiming& row : shown_->passes) {
            if (!row.isNode)
                inside = row.name == pass;
            else if (inside && row.name == node)
                return &row;
        }
    return nullptr;
}

std::optional<double> TimingHistory::change(const PassTiming& pass) const {
    const PassTiming* before = baseline_ ? findNamed(baseline_->passes, pass.name) : nullptr;
    return before && before->ms > 0 ? std::optional(pass.ms / before->ms - 1) : std::nullopt;
}

bool TimingHistory::changeIsClear(const PassTiming& pass) const {
    const PassTiming* before = baseline_ ? findNamed(baseline_->passes, pass.name) : nullptr;
    return before &&
           std::abs(pass.ms - before->ms) >
               std::max({before->ms / 10, before->highMs - before->lowMs, pass.highMs - pass.lowMs});
}

} // namespace gpulab
