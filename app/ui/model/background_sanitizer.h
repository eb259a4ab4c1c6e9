#pragma once

#include "ui/model/playground.h"
#include "worker/sim_run.h"

namespace gpulab {

/// Sanitizes a sample of the frame after each load, unasked. It tells of faults only: finding none proves
/// nothing.
class BackgroundSanitizer {
public:
    BackgroundSanitizer(const Playground& playground, const LaunchOptions& options)
        : enabled(options.sanitizesEdits), playground_(playground), device_(options.device) {}

    /// True if the findings have changed.
    bool poll();
    /// Whether it has yet to finish with the latest load.
    bool busy() const { return enabled && (dueAt_ || run_); }
    const Diagnostics& findings() const { return findings_; }

    bool enabled;

private:
    bool isWorthRunning() const;
    void start();

    const Playground& playground_;
    std::string device_;
    std::uint64_t loads_ = 0;
    std::optional<double> dueAt_;
    double startedAt_ = 0;
    std::optional<SimRun> run_;
    Diagnostics findings_;
};

} // namespace gpulab
