#include "worker/worker.h"

#include "base/clock.h"
#include "base/platform.h"

namespace gpulab {
namespace {

[[noreturn]] void failOnEnding(const Ending& ending, const Activity& step) {
    const std::string when = step.what.empty() ? "after a frame" : "while " + step.what;
    if (ending.kind == Ending::Kind::Killed)
        failKernel(step.where, fmt::format("the worker was killed {}. The system does that when it runs out "
                                           "of memory: try smaller resources",
                                           when));
    if (ending.kind == Ending::Kind::Stopped)
        throw Error(step.where.file.empty() ? Fault::Device : Fault::Kernel, step.where,
                    fmt::format("the worker stopped {} ({})", when, ending.cause));
    if (step.where.file.empty() && !step.what.empty())
        failDevice(fmt::format("the driver crashed {} ({})", when, ending.cause));
    failKernel(step.where,
               fmt::format("the worker crashed {} ({}). {}", when, ending.cause,
                           step.what.starts_with("compiling")
                               ? "The driver's compiler cannot handle this kernel"
                           : step.what.starts_with("making") ? "The driver may have run out of memory"
                                                             : "Look for an index past the end of an array"));
}

} // namespace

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

    const Ending ending = link_.reap();
    const Activity step = link_.activity();
    if (!platform::environment("GPULAB_TRACE").empty())
        fmt::print(stderr, "worker ended ({}) while {}\n", ending.cause, step.what);
    failOnEnding(ending, step);
}

JobResult Worker::run(const Job& job) {
    send(job);
    for (;;)
        if (std::optional<Reply> reply = receive(0.1); reply && !std::holds_alternative<SimProgress>(*reply))
            return std::get<JobResult>(std::move(*reply));
}

} // namespace gpulab
