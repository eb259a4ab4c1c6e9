#pragma once

#include "base/json.h"
#include "sim/cost/card.h"
#include "sim/cost/profile.h"

namespace gpulab {

struct PassTiming {
    std::string name;
    int depth = 0;        ///< A loop's time includes that of the deeper passes after it.
    std::size_t runs = 0; ///< In one frame; a loop's iterations. 0 if the pass did not run.
    double ms = 0;        ///< Summed over those runs; the median if frames were repeated.
    double lowMs = 0;     ///< The 10th and 90th percentile of the repeats.
    double highMs = 0;
    double bytes = 0;       ///< Read plus written; 0 if unknown.
    bool isNode = false;    ///< A node of the graph pass above it, and no pass of its own.
    bool guarded = false;   ///< Its kernel, or one inside it, ran with the loop guard.
    std::string whyVirtual; ///< Empty unless it went to the virtual GPU because the driver cannot run it.

    double launchMs = 0;   ///< Of `ms`, what empty kernels would take too. Known for repeated frames.
    std::string whyNotRun; ///< Its own condition, if `runs` is 0.

    std::optional<sim::Profile> profile; ///< If its time is a prediction.
    double operations = 0;               ///< As a profile counts them; 0 if unknown.

    /// Then its time says little about its code.
    bool isMostlyLaunch() const { return launchMs > 0 && 2 * launchMs >= ms; }
    double bytesPerSecond() const { return ms > 0 ? bytes / ms * 1e3 : 0; }
    double operationsPerSecond() const { return ms > 0 ? operations / ms * 1e3 : 0; }
    bool hasTime() const { return runs > 0 && (!profile || profile->isKnown()); }
};

/// What a device can do in a second; 0 if unknown.
struct Peaks {
    double bytes = 0;
    double operations = 0;

    /// Whether the pass comes closer to the peak of arithmetic than to that of memory.
    bool arithmeticBinds(const PassTiming& pass) const {
        return operations > 0 && pass.operations * bytes > pass.bytes * operations;
    }
    /// Of the peak that binds; 0 if unknown.
    double shareOf(const PassTiming& pass) const {
        return arithmeticBinds(pass) ? pass.operationsPerSecond() / operations
               : bytes > 0           ? pass.bytesPerSecond() / bytes
                                     : 0;
    }
};

struct Timings {
    std::vector<PassTiming> passes;
    PassTiming total;
    double wallMs = 0; ///< The host's clock around the same work.
    std::size_t repeats = 1;
    bool guarded = false; ///< A kernel ran with the loop guard, which costs time.
};

double percentile(std::vector<double> values, double share);
std::string formatOperationRate(double perSecond); ///< 29.0 Top/s

/// Whether the next row lies inside this one.
bool hasChildren(const Timings& timings, const PassTiming& row);

/// A note for each outermost pass that went to the virtual GPU by itself.
Diagnostics virtualGpuNotes(const Timings& timings);

/// Medians and spreads of frames of one build.
Timings summarise(const std::vector<Timings>& frames);

/// A benchmark's result, as `bench --json` prints it and a lesson's "recorded" file holds it.
struct Benchmark {
    std::string device;
    bool software = false;
    std::string settings; ///< What was changed from the lesson's defaults, as `n=1024 op=min`.
    double peakReadRate = 0;
    Peaks peaks;
    Timings timings;
    std::string openClDevice;
};

/// The row of other timings of the same lesson that stands for the same pass or node.
const PassTiming* counterpartOf(const Timings& own, const PassTiming& row, const Timings& others);
/// Gives measured rows the operations that a prediction has counted.
void takeOperations(Timings& measured, const Timings& predicted);

Json toJson(const Timings& timings, const Peaks& peaks = {});
/// With a card, the times are predictions for it.
Json toJson(const Benchmark& benchmark, const std::optional<sim::Card>& card = {});
Benchmark parseBenchmark(const Json& json);

} // namespace gpulab
