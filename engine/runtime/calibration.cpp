#include "runtime/calibration.h"

#include "base/paths.h"
#include "device/model/model_gpu.h"
#include "runtime/runtime.h"

#include <fmt/format.h>

#include <cmath>

namespace gpulab {
namespace {

/// The sample depends a little on the card, so it is taken again after each fit.
constexpr int samplings = 3, sweeps = 3;

void runMicrobenchmarks(Runtime& runtime) {
    const LoadReport report = runtime.load({.path = shippedPath("shaders/microbenchmarks"), .guard = false});
    if (report.fault != Fault::None)
        throw Error(report.fault, report.diagnostics);
    runtime.advance({});
}

/// The value from `start / reach` to `start * reach` with the least error. Of equals, the middle one.
double bestValue(double start, double reach, double step, const std::function<double(double)>& errorOf) {
    constexpr int tries = 8;
    std::vector<double> best;
    double least = INFINITY;
    for (int i = -tries; i <= tries; ++i) {
        const double near = start * std::pow(reach, static_cast<double>(i) / tries);
        const double value = step > 0 ? std::max(1.0, std::round(near / step)) * step : near,
                     error = errorOf(value);
        if (error < least - 1e-9) {
            least = error;
            best.clear();
        }
        if (error < least + 1e-9)
            best.push_back(value);
    }
    return best.empty() || contains(best, start) ? start : best[best.size() / 2];
}

void fitFigure(const sim::CardFigure& figure, double reach, const Timings& rows, const ModelClock& clock,
               sim::Card& card) {
    const auto errorOf = [&](double value) {
        sim::Card trial = card;
        trial.*figure.member = value;
        double error = trial.overlap < 1 || trial.overlap > 16 ? INFINITY : 0;
        for (std::size_t row = 0; row < rows.passes.size(); ++row)
            if (const auto measured = card.measuredMs.find(rows.passes[row].name);
                measured != card.measuredMs.end() &&
                contains(split(split(measured->first, ' ')[0], '+'), figure.name))
                error += std::pow(std::log(clock.profileOf(row, trial).ms.sum() / measured->second), 2);
        return error;
    };
    for (; reach > 1.005; reach = std::pow(reach, 0.2))
        card.*figure.member = bestValue(card.*figure.member, reach, figure.step, errorOf);
}

} // namespace

sim::Card measureCard(Devices& devices) {
    const DeviceInfo& device = devices.info();
    if (device.software)
        failInput({}, fmt::format(
                          "calibration needs a GPU, and {} runs on the CPU. 'gpulab info' lists the devices",
                          device.name));
    Runtime runtime(devices);
    runMicrobenchmarks(runtime);
    runtime.measure({1, 20, 1});
    sim::Card card{.device = device.name.substr(0, device.name.find('/'))};
    const Timings timings = *runtime.measure({3, 41, 20});
    for (const PassTiming& pass : timings.passes)
        if (pass.runs > 0 && pass.ms > 0 && pass.whyVirtual.empty())
            card.measuredMs[pass.name] = pass.ms;
    if (device.units > 0) {
        card.units = device.units;
        card.measuredMs.erase("units");
    }
    return card;
}

sim::Card fitCard(const sim::Card& measured,
                  const std::function<void(const std::string&, const Location&)>& tell) {
    sim::Card card{.device = measured.device, .units = measured.units, .measuredMs = measured.measuredMs};
    for (int sampling = 0; sampling < samplings; ++sampling) {
        Devices devices(card, "");
        devices.onActivity = tell;

        Runtime runtime(devices);
        runMicrobenchmarks(runtime);
        const Timings rows = *runtime.measure({});
        for (int sweep = 0; sweep < sweeps; ++sweep)
            for (const sim::CardFigure& figure : sim::cardFigures()) {
                tell(fmt::format("fitting '{}'", figure.name), {});
                fitFigure(figure, sampling + sweep == 0 ? 32 : 2, rows, devices.model()->clock(), card);
            }
    }
    return card;
}

} // namespace gpulab
