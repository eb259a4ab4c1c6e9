#include "model/background_job.h"

#include "base/clock.h"

#include <utility>

namespace gpulab {
namespace {

constexpr double idleWorkerSeconds = 20;

} // namespace

void BackgroundJob::start(const Job& job, const std::string& device) {
    cancel();
    running_ = true;
    try {
        if (std::exchange(device_, device) != device || !worker_)
            worker_.emplace(device);
        worker_->send(job);
    } catch (const Error& error) {
        failure_ = {error.fault(), error.diagnostics()};
    }
}

void BackgroundJob::cancel() {
    if (std::exchange(running_, false))
        worker_.reset();
    failure_.reset();
}

std::optional<JobResult> BackgroundJob::poll() {
    if (!running_ && now() - endedAt_ > idleWorkerSeconds)
        worker_.reset();
    std::optional<JobResult> result = std::exchange(failure_, std::nullopt);
    try {
        if (std::optional<Reply> reply = running_ && !result ? worker_->receive(0) : std::nullopt)
            result = std::get<JobResult>(std::move(*reply));
    } catch (const Error& error) {
        result = {error.fault(), error.diagnostics()};
    }
    if (!result)
        return result;
    if (result->fault != Fault::None)
        worker_.reset();
    running_ = false;
    endedAt_ = now();
    return result;
}

} // namespace gpulab
