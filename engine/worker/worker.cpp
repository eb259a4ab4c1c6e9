#include "worker/worker.h"

#include "base/clock.h"
#include "base/platform.h"

namespace gpulab {
namespace {

/// The loop guard has the same limit, and goes first since it can name the line.
constexpr double guardGraceSeconds = 2;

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
    const char* cause = step.what.starts_with("compiling") ? "The driver's compiler cannot handle this kernel"
                        : step.what.starts_with("making")  ? "The driver may have run out of memory"
                                                           : nullptr;
    throw Error(Fault::Kernel, step.where,
                fmt::format("the worker crashed {} ({}). {}", when, ending.cause,
                            cause ? cause : "Look for an index past the end of an array"),
                cause ? Symptom::None : Symptom::BadAccess);
}

} // namespace

Worker::Worker(const std::string& device, double hangSeconds)
    : link_(Link::startWorker(device)), hangSeconds_(hangSeconds) {}

std::optional<Reply> Worker::receive(double seconds) {
    if (!link_.wait(seconds)) {
        const Activity step = link_.activity();
        const double grace = step.what.starts_with("running") ? guardGraceSeconds : 0;
        if (!step.what.empty() && now() - step.since > hangSeconds_ + grace)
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
