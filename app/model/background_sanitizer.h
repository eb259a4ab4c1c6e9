#pragma once

#include "model/lesson_session.h"
#include "worker/sim_run.h"

namespace gpulab {

/// Sanitizes a sample of the frame after each load, unasked. It tells of faults only: finding none proves
/// nothing.
class BackgroundSanitizer {
public:
    BackgroundSanitizer(const LessonSession& session, const LaunchOptions& options)
        : enabled(options.sanitizesEdits), session_(session) {}

    /// True if the findings have changed.
    bool poll();
    /// Whether it has yet to finish with the latest load.
    bool busy() const { return enabled && (dueAt_ || run_); }
    const Diagnostics& findings() const { return findings_; }

    bool enabled;

private:
    bool isWorthRunning() const;
    void start();

    const LessonSession& session_;
    std::uint64_t loads_ = 0;
    std::optional<double> dueAt_;
    double startedAt_ = 0;
    std::optional<SimRun> run_;
    Diagnostics findings_;
};

} // namespace gpulab
