#include "worker/sweep.h"

namespace gpulab {

Sweep::Sweep(Job job, std::string param, Names values, std::string device, double hangSeconds)
    : job_(std::move(job)), param_(std::move(param)), values_(std::move(values)), device_(std::move(device)),
      hangSeconds_(hangSeconds) {
    job_.kind = job_.card ? Job::Kind::Profile : Job::Kind::Bench;
    job_.load.guard = false;
    job_.load.strict = true;
    startNext();
}

void Sweep::startNext() {
    if (points_.size() == values_.size())
        return cancel();
    if (!worker_)
        worker_.emplace(device_, hangSeconds_);
    job_.load.params[param_] = values_[points_.size()];
    worker_->send(job_);
}

void Sweep::cancel() {
    worker_.reset();
    running_ = false;
}

bool Sweep::poll(double seconds) {
    if (!running_)
        return false;
    Point point{values_[points_.size()]};
    try {
        std::optional<Reply> reply = worker_->receive(seconds);
        if (!reply)
            return false;
        point.result = std::get<JobResult>(std::move(*reply));
    } catch (const Error& error) {
        point.result = {error.fault(), error.diagnostics()};
        worker_.reset();
    }
    if (point.result.fault == Fault::Device)
        worker_.reset();
    points_.push_back(std::move(point));
    try {
        startNext();
    } catch (const Error& error) {
        points_.push_back({values_[points_.size()], {error.fault(), error.diagnostics()}});
        cancel();
    }
    return true;
}

const PassTiming* Sweep::timingOf(const Point& point, const std::string& pass) {
    const Timings& timings = point.result.benchmark.timings;
    const PassTiming* timing = pass.empty() ? &timings.total : findNamed(timings.passes, pass);
    return !point.failed() && timing && timing->hasTime() ? timing : nullptr;
}

bool Sweep::judgedByRate(const std::string& pass) const {
    // Comparing times of different amounts of work would always crown the smallest.
    double fewest = 0;
    double most = 0;
    for (const Point& point : points_)
        if (const PassTiming* timing = timingOf(point, pass)) {
            if (timing->bytes == 0)
                return false;
            fewest = most == 0 ? timing->bytes : std::min(fewest, timing->bytes);
            most = std::max(most, timing->bytes);
        }
    return most > 1.25 * fewest;
}

const Sweep::Point* Sweep::best(const std::string& pass) const {
    const bool byRate = judgedByRate(pass);
    const Point* winner = nullptr;
    const auto cost = [&](const Point& point) {
        return byRate ? -timingOf(point, pass)->bytesPerSecond() : timingOf(point, pass)->ms;
    };
    for (const Point& point : points_)
        if (timingOf(point, pass) && (!winner || cost(point) < cost(*winner)))
            winner = &point;
    return winner;
}

} // namespace gpulab
