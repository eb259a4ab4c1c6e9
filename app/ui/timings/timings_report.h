#pragma once

#include "model/profiler.h"

namespace gpulab {

/// What the Timings pane has to show in one frame.
struct TimingsReport {
    const LessonSession& session;
    const Profiler& profiler;
    Benchmark leading;

    bool isPredicted() const { return profiler.lead() == Profiler::Lead::Prediction; }
    /// The same row of other timings, if it ran there.
    const PassTiming* in(const Timings* others, const PassTiming& row) const {
        return others ? counterpartOf(leading.timings, row, *others) : nullptr;
    }
    const sim::Profile* profileOf(const PassTiming& row) const {
        const PassTiming* predicted = in(profiler.prediction(), row);
        return predicted ? &*predicted->profile : nullptr;
    }
};

} // namespace gpulab
