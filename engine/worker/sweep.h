#pragma once

#include "worker/worker.h"

namespace gpulab {

/// Times a lesson at each value of a param, or each pair of values of two, in a worker of its own. With a
/// card, it predicts instead. A value that fails, even by a crash, does not stop the rest. Destroying the
/// sweep cancels it.
class Sweep {
public:
    struct Axis {
        std::string param;
        Names values;
    };
    struct Point {
        Names values; ///< One for each axis.
        JobResult result;
        bool failed() const { return result.fault != Fault::None; }
    };

    /// With two axes, the first changes faster.
    Sweep(Job job, std::vector<Axis> axes, std::string device, double hangSeconds);

    /// Waits at most that long. True if a point was added.
    bool poll(double seconds);
    void cancel();
    bool running() const { return running_; }

    const std::vector<Axis>& axes() const { return axes_; }
    std::size_t size() const {
        return axes_[0].values.size() * (axes_.size() > 1 ? axes_[1].values.size() : 1);
    }
    /// As "width=16 height=8".
    std::string nameOf(const Point& point) const;
    const std::vector<Point>& points() const { return points_; }

    /// A point's timing of that pass, or with "" of the whole frame. Null if it did not run.
    static const PassTiming* timingOf(const Point& point, const std::string& pass);
    /// The point with the most traffic per second, if the amount of data varies; else with the least time.
    const Point* best(const std::string& pass) const;
    bool judgedByRate(const std::string& pass) const;
    /// How many times worse than the best a point is, by the same measure. Nothing if it has no time.
    std::optional<double> shortfall(const Point& point, const std::string& pass) const;

private:
    Names nextValues() const;
    void startNext();

    Job job_;
    std::vector<Axis> axes_;
    std::string device_;
    double hangSeconds_;
    std::optional<Worker> worker_;
    std::vector<Point> points_;
    bool running_ = true;
};

} // namespace gpulab
