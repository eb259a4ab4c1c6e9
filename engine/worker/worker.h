#pragma once

#include "protocol/messages.h"
#include "worker/process.h"

namespace gpulab {

/// How long one step, such as one pass, may take before the worker counts as hung.
constexpr double defaultHangSeconds = 30;

/// A worker process, seen from outside. Once it has thrown, it is of no more use; start another.
class Worker {
public:
    explicit Worker(const std::string& device, double hangSeconds = defaultHangSeconds);

    void send(const Request& request) { link_.send(encode(request)); }
    /// Waits at most that long for a reply. Throws an Error that names the pass if the worker crashed or
    /// hung.
    std::optional<Reply> receive(double seconds);
    void wait(double seconds) const { link_.wait(seconds); }
    JobResult run(const Job& job);
    Activity activity() const { return link_.activity(); }

private:
    Link link_;
    double hangSeconds_;
};

/// The worker's `main`.
int serveParent(const std::string& device);

} // namespace gpulab
