#include "worker/sweep.h"
#include "base/limits.h"

#include <fmt/format.h>

namespace gpulab {

Sweep::Sweep(Job job, std::vector<Axis> axes, std::string device, double hangSeconds)
    : job_(std::move(job)), axes_(std::move(axes)), device_(std::move(device)), hangSeconds_(hangSeconds) {
    if (axes_.size() > 2 || (axes_.size() == 2 && axes_[0].param == axes_[1].param))
        failInput({}, "a sweep takes one param, or two different ones");
    if (size() > limits::sweepValues)
        failInput({}, fmt::format("a sweep may have at most {} runs, and this has {}",
                                  formatCount(limits::sweepValues), formatCount(size())));
    job_.kind = job_.card ? Job::Kind::Profile : Job::Kind::Bench;
    job_.load.guard = false;
    job_.load.strict = true;
    startNext();
}

Names Sweep::nextValues() const {
    Names values;
    std::size_t index = points_.size();
    for (const Axis& axis : axes_)
        values.push_back(axis.values[std::exchange(index, index / axis.values.size()) % axis.values.size()]);
    return values;
}

std::string Sweep::nameOf(const Point& point) const {
    Names parts;
    for (std::size_t i = 0; i < axes_.size(); ++i)
        parts.push_back(axes_[i].param + "=" + point.values[i]);
    return join(parts, " ");
}

void Sweep::startNext() {
    if (points_.size() == size())
        return cancel();
    if (!worker_)
        worker_.emplace(device_, hangSeconds_);
    for (std::size_t i = 0; i < axes_.size(); ++i)
        job_.load.params[axes_[i].param] = nextValues()[i];
    worker_->send(job_);
}

void Sweep::cancel() {
    worker_.reset();
    running_ = false;
}

bool Sweep::poll(double seconds) {
    if (!running_)
        return false;
    Point point{nextValues()};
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
        points_.push_back({nextValues(), {error.fault(), error.diagnostics()}});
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

std::optional<double> Sweep::shortfall(const Point& point, const std::string& pass) const {
    const PassTiming* timing = timingOf(point, pass);
    if (!timing || timing->ms <= 0)
        return std::nullopt;
    const PassTiming& winner = *timingOf(*best(pass), pass);
    return judgedByRate(pass) ? winner.bytesPerSecond() / timing->bytesPerSecond() : timing->ms / winner.ms;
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
