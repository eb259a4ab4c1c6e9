#include "worker/sim_run.h"

#include "base/clock.h"

#include <utility>

namespace gpulab {
namespace {

/// A worker that is inside the driver cannot hear a cancel.
constexpr double cancelGraceSeconds = 1;

} // namespace

SimRun::SimRun(const Job& job, const std::string& device, double hangSeconds) {
    result_.simulation.emplace();
    worker_.emplace(device, hangSeconds).send(job);
}

void SimRun::cancel() {
    if (!running() || cancelledAt_)
        return;
    cancelledAt_ = now();
    worker_->send(Cancel{});
}

void SimRun::endEarly(const std::string& reason) {
    worker_.reset();
    const std::string& pass = progress_.dispatch.pass;
    result_.simulation->note = fmt::format("No answer: {}.", reason);
    result_.simulation->report.add(sim::Coverage{
        .pass = pass.empty() ? "any" : pass, .state = sim::Coverage::State::Partial, .reason = reason});
}

bool SimRun::poll(double seconds) {
    bool changed = false;
    try {
        while (running()) {
            std::optional<Reply> reply = worker_->receive(changed ? 0 : seconds);
            if (!reply)
                break;
            changed = true;
            if (auto* progress = std::get_if<SimProgress>(&*reply)) {
                if (progress->soFar)
                    result_.simulation = std::exchange(progress->soFar, std::nullopt);
                progress_ = std::move(*progress);
                continue;
            }
            std::optional<SimResult> soFar = std::move(result_.simulation);
            result_ = std::get<JobResult>(std::move(*reply));
            worker_.reset();
            if (!result_.simulation) {
                result_.simulation = std::move(soFar);
                endEarly("the lesson did not run to its end");
            }
        }
    } catch (const Error& error) {
        result_.fault = error.fault();
        result_.diagnostics = error.diagnostics();
        endEarly("the lesson did not run to its end");
        return true;
    }
    if (!running() || !cancelledAt_ || now() - *cancelledAt_ < cancelGraceSeconds)
        return changed;
    result_.simulation->cancelled = true;
    endEarly("the run was cancelled");
    return true;
}

std::string SimRun::step() const {
    const DispatchId& id = progress_.dispatch;
    if (id.pass.empty())
        return "loading";
    return fmt::format("pass '{}'{}{}: group {} of {}", id.pass,
                       id.run > 0 ? fmt::format(", run {}", id.run + 1) : "",
                       id.node.empty() ? "" : ", node " + id.node, formatCount(progress_.groupsDone),
                       formatCount(progress_.groups));
}

double SimRun::progress() const {
    return static_cast<double>(progress_.groupsDone) /
           static_cast<double>(std::max<std::uint64_t>(progress_.groups, 1));
}

} // namespace gpulab
