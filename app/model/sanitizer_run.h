#pragma once

#include "model/sim_snapshot.h"
#include "worker/sim_run.h"

namespace gpulab {

/// The sanitizer's run in the background, and what it found.
class SanitizerRun {
public:
    explicit SanitizerRun(LessonSession& session) : session_(session) {}

    /// Checks the current frame, in place of any earlier result.
    void start();
    /// Keeps what was found so far.
    void cancel();
    void dismiss();
    /// True if there is something new to draw.
    bool poll();

    bool shown() const { return snapshot_.has_value(); }
    bool running() const { return shown() && (!run_ || run_->running()); }
    std::string step() const { return run_ ? run_->step() : "loading"; }
    double progress() const { return run_ ? run_->progress() : 0; }

    // While `shown`:
    const SimSnapshot& snapshot() const { return *snapshot_; }
    const SimResult& result() const;
    /// Why the run did not get through the frame, if it did not.
    Diagnostics failures() const;
    /// Every pass was checked in full, and nothing was found.
    bool clean() const;

    /// The findings, for the editor. None once they are stale, since their lines may have moved.
    Diagnostics marks() const;

    bool firstNan = false;

private:
    LessonSession& session_;
    std::optional<SimSnapshot> snapshot_;
    std::optional<SimRun> run_;
};

} // namespace gpulab
