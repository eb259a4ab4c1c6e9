#pragma once

#include "base/platform/worker_channel.h"
#include "protocol/messages.h"

namespace gpulab {

/// How long one step, such as one pass, may take before the worker counts as hung.
constexpr double defaultHangSeconds = 30;

/// A worker process, seen from outside. Once it has thrown, it is of no more use; start another.
class Worker {
public:
    explicit Worker(const std::string& device, double hangSeconds = defaultHangSeconds);

    void send(const Request& request);
    /// Waits at most that long for a reply. Throws an Error that names the pass if the worker crashed or
    /// hung.
    std::optional<Reply> receive(double seconds);
    void wait(double seconds) const { channel_.wait(seconds); }
    JobResult run(const Job& job);
    Activity activity() const { return channel_.activity(); }

private:
    WorkerChannel channel_;
    int id_;
    double hangSeconds_;
    std::string lesson_; ///< For the log.
};

/// The worker's `main`.
int serveParent(const std::string& device);

} // namespace gpulab
