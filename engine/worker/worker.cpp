#include "worker/worker.h"

#include "base/clock.h"
#include "base/log.h"
#include "base/platform/platform.h"

namespace gpulab {
namespace {

/// The loop guard has the same limit, and goes first since it can name the line.
constexpr double guardGraceSeconds = 2;

[[noreturn]] void failOnExit(const WorkerExit& exit, const Activity& step) {
    const std::string when = step.what.empty() ? "after a frame" : "while " + step.what;
    if (exit.kind == WorkerExit::Kind::Killed)
        failKernel(step.where, fmt::format("the worker was killed {}. The system does that when it runs out "
                                           "of memory: try smaller resources",
                                           when));
    if (exit.kind == WorkerExit::Kind::Stopped)
        throw Error(step.where.file.empty() ? Fault::Device : Fault::Kernel, step.where,
                    fmt::format("the worker stopped {} ({})", when, exit.cause));
    if (step.where.file.empty() && !step.what.empty())
        failDevice(fmt::format("the driver crashed {} ({})", when, exit.cause));
    const char* cause = step.what.starts_with("compiling") ? "The driver's compiler cannot handle this kernel"
                        : step.what.starts_with("making")  ? "The driver may have run out of memory"
                                                           : nullptr;
    throw Error(Fault::Kernel, step.where,
                fmt::format("the worker crashed {} ({}). {}", when, exit.cause,
                            cause ? cause : "Look for an index past the end of an array"),
                cause ? Symptom::None : Symptom::BadAccess);
}

std::string outcomeOf(const Diagnostics& diagnostics) {
    return diagnostics.empty()
               ? "no problems"
               : fmt::format("{} problem(s), first {}", diagnostics.size(), toString(diagnostics[0]));
}

/// Frames are left out, since a playing lesson has sixty a second.
void logReply(int worker, const std::string& lesson, const Reply& reply) {
    const auto* snapshot = std::get_if<Snapshot>(&reply);
    if (snapshot && snapshot->load)
        logInfo(fmt::format("worker {} loaded {} in {:.0f} ms: {}", worker, lesson, snapshot->loadMs,
                            outcomeOf(snapshot->load->diagnostics)));
    if (const auto* result = std::get_if<JobResult>(&reply))
        logInfo(fmt::format("worker {} finished a job{}: {}", worker, lesson.empty() ? "" : " on " + lesson,
                            outcomeOf(result->diagnostics)));
}

} // namespace

Worker::Worker(const std::string& device, double hangSeconds)
    : channel_(WorkerChannel::startWorker(device)), id_(channel_.workerId()), hangSeconds_(hangSeconds) {
    logDebug(fmt::format("started worker {}, with {} s for each step", id_, hangSeconds));
}

void Worker::send(const Request& request) {
    if (const auto* state = std::get_if<SessionState>(&request))
        lesson_ = state->load.path;
    if (const auto* job = std::get_if<Job>(&request))
        lesson_ = job->load.path;
    channel_.send(encode(request));
}

std::optional<Reply> Worker::receive(double seconds) try {
    if (!channel_.wait(seconds)) {
        const Activity step = channel_.activity();
        // A short timeout is meant for the kernel, and a card takes seconds to open.
        constexpr double secondsToOpen = 30;
        const double grace = step.what.starts_with("running")   ? guardGraceSeconds
                             : step.what.starts_with("opening") ? secondsToOpen
                                                                : 0;
        if (!step.what.empty() && now() - step.since > hangSeconds_ + grace)
            failKernel(step.where,
                       fmt::format("the worker hung while {}, and was stopped after {} s; --timeout allows "
                                   "more, and --device virtual does without the driver",
                                   step.what, hangSeconds_));
        return std::nullopt;
    }
    std::optional<Reply> reply;
    if (channel_.receive([&](std::string_view bytes) { reply = decodeReply(bytes); })) {
        logReply(id_, lesson_, *reply);
        return reply;
    }

    const WorkerExit exit = channel_.reap();
    const Activity step = channel_.activity();
    if (!platform::environment("GPULAB_TRACE").empty())
        fmt::print(stderr, "worker ended ({}) while {}\n", exit.cause, step.what);
    failOnExit(exit, step);
} catch (const Error& error) {
    logWarning(fmt::format("lost worker {}: {}", id_, error.what()));
    throw;
}

JobResult Worker::run(const Job& job) {
    send(job);
    for (;;)
        if (std::optional<Reply> reply = receive(0.1); reply && !std::holds_alternative<SimProgress>(*reply))
            return std::get<JobResult>(std::move(*reply));
}

} // namespace gpulab
