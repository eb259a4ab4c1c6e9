#pragma once

#include "worker/worker.h"

namespace gpulab {

/// Sanitizes or inspects a lesson in a worker of its own. Destroying the run ends it at once.
class SimRun {
public:
    /// The job must have a `simulation`.
    SimRun(const Job& job, const std::string& device, double hangSeconds = defaultHangSeconds);

    /// Waits at most that long. True if the progress or the result changed. Errors end up in the result.
    bool poll(double seconds);
    /// The run ends within a second or so, and keeps what it has found.
    void cancel();
    bool running() const { return worker_.has_value(); }

    /// `pass 'blur', run 3: group 120 of 4,096`.
    std::string step() const;
    /// From 0 to 1, within the present dispatch.
    double progress() const;
    /// Grows while the run goes on.
    const SimResult& simulation() const { return *result_.simulation; }
    /// Once it has ended. The diagnostics are the load's and the frame's, without the findings.
    const JobResult& result() const { return result_; }

private:
    void endEarly(const std::string& reason);

    std::optional<Worker> worker_;
    SimProgress progress_;
    JobResult result_;
    std::optional<double> cancelledAt_;
};

} // namespace gpulab
