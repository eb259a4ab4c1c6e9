#pragma once

#include "worker/worker.h"

namespace gpulab {

/// Runs one job at a time beside the live worker. Its own worker stays a while, with what it has compiled.
class BackgroundJob {
public:
    /// Drops a job that is under way.
    void start(const Job& job, const std::string& device);
    void cancel();
    /// The result, once. A crash or a hang is one too.
    std::optional<JobResult> poll();
    bool running() const { return running_; }

private:
    std::optional<Worker> worker_;
    std::optional<JobResult> failure_;
    std::string device_;
    bool running_ = false;
    double endedAt_ = 0;
};

} // namespace gpulab
