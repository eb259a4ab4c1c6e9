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

/// Predictions only rise or only fall with a figure, so halving finds where the errors balance.
double balancedValue(const sim::CardFigure& figure, const std::function<double(double)>& errorOf) {
    double low = figure.low, high = figure.high;
    const bool rises = errorOf(high) > errorOf(low);
    while (high / low > 1.001) {
        const double middle = std::sqrt(low * high);
        ((errorOf(middle) > 0) == rises ? high : low) = middle;
    }
    if (figure.step == 0)
        return low;
    // A size makes the time change in steps, and lies somewhere on one.
    const double below = std::max(figure.low, std::floor(low / figure.step - 0.01) * figure.step);
    const double above = std::min(figure.high, below + figure.step);
    return std::abs(errorOf(below)) < std::abs(errorOf(above)) ? below : above;
}

void fitFigure(const sim::CardFigure& figure, const Timings& rows, const ModelClock& clock, sim::Card& card) {
    std::map<std::size_t, double> measured;
    for (std::size_t row = 0; row < rows.passes.size(); ++row)
        if (const std::string& name = rows.passes[row].name;
            split(name, ' ')[0] == figure.name && card.measuredMs.contains(name))
            measured[row] = card.measuredMs.at(name);
    if (measured.empty())
        return;
    card.*figure.member = balancedValue(figure, [&, trial = card](double value) mutable {
        trial.*figure.member = value;
        double error = 0;
        for (const auto& [row, ms] : measured)
            error += std::log(clock.profileOf(row, trial).ms.sum() / ms);
        return error;
    });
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
                fitFigure(figure, rows, devices.model()->clock(), card);
            }
    }
    return card;
}

} // namespace gpulab
