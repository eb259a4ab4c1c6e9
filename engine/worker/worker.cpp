#include "worker/worker.h"

#include "base/clock.h"

namespace gpulab {

Worker::Worker(const std::string& device, double hangSeconds)
    : link_(Link::startWorker(device)), hangSeconds_(hangSeconds) {}

std::optional<Reply> Worker::receive(double seconds) {
    if (!link_.wait(seconds)) {
        const Activity step = link_.activity();
        if (!step.what.empty() && now() - step.since > hangSeconds_)
            failKernel(
                step.where,
                fmt::format("the worker hung while {}, and was stopped after {} s; --timeout allows more",
                            step.what, hangSeconds_));
        return std::nullopt;
    }
    std::optional<Reply> reply;
    if (link_.receive([&](std::string_view bytes) { reply = decodeReply(bytes); }))
        return reply;

    const std::string cause = link_.reap();
    const Activity step = link_.activity();
    if (step.where.file.empty() && !step.what.empty())
        failDevice(fmt::format("the driver crashed while {} ({})", step.what, cause));
    const char* hint = cause == "Killed" ? "The system may have run out of memory"
                       : step.what.starts_with("compiling")
                           ? "The driver's compiler cannot handle this kernel"
                           : "Look for an index past the end of an array";
    failKernel(step.where,
               fmt::format("the worker crashed {} ({}). {}",
                           step.what.empty() ? "after a frame" : "while " + step.what, cause, hint));
}

JobResult Worker::run(const Job& job) {
    send(job);
    for (;;)
        if (std::optional<Reply> reply = receive(0.1); reply && !std::holds_alternative<SimProgress>(*reply))
            return std::get<JobResult>(std::move(*reply));
}

} // namespace gpulab
