#pragma once

#include "worker/worker.h"

namespace gpulab {

/// Times a lesson at each value of a param, in a worker of its own. With a card, it predicts instead.
/// A value that fails, even by a crash, does not stop the rest. Destroying the sweep cancels it.
class Sweep {
public:
    struct Point {
        std::string value;
        JobResult result;
        bool failed() const { return result.fault != Fault::None; }
    };

    Sweep(Job job, std::string param, Names values, std::string device, double hangSeconds);

    /// Waits at most that long. True if a point was added.
    bool poll(double seconds);
    void cancel();
    bool running() const { return running_; }

    const std::string& param() const { return param_; }
    const Names& values() const { return values_; }
    const std::vector<Point>& points() const { return points_; }

    /// A point's timing of that pass, or with "" of the whole frame. Null if it did not run.
    static const PassTiming* timingOf(const Point& point, const std::string& pass);
    /// The point with the most traffic per second, if the amount of data varies; else with the least time.
    const Point* best(const std::string& pass) const;
    bool judgedByRate(const std::string& pass) const;

private:
    void startNext();

    Job job_;
    std::string param_;
    Names values_;
    std::string device_;
    double hangSeconds_;
    std::optional<Worker> worker_;
    std::vector<Point> points_;
    bool running_ = true;
};

} // namespace gpulab
