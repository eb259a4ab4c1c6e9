#include "runtime/timings.h"

#include "device/device_info.h"

#include <cmath>

namespace gpulab {
namespace {

double percentile(std::vector<double> values, double share) {
    std::sort(values.begin(), values.end());
    return values[static_cast<std::size_t>(share * static_cast<double>(values.size() - 1) + 0.499)];
}

void setSpread(PassTiming& timing, const std::vector<double>& samples) {
    timing.ms = percentile(samples, 0.5);
    timing.lowMs = percentile(samples, 0.1);
    timing.highMs = percentile(samples, 0.9);
}

double rounded(double value) {
    return parseNumber(fmt::format("{:.5g}", value)).value_or(0);
}

Json toJson(const PassTiming& pass, double peakRate) {
    Json json = Json::object();
    json.set("name", pass.name)
        .set("depth", pass.depth)
        .set("runs", pass.runs)
        .set("median_ms", rounded(pass.ms));
    json.set("p10_ms", rounded(pass.lowMs)).set("p90_ms", rounded(pass.highMs)).set("bytes", pass.bytes);
    json.set("gb_per_s", rounded(pass.bytesPerSecond() / 1e9));
    if (pass.isNode)
        json.set("node", true);
    if (!pass.whyVirtual.empty())
        json.set("device", virtualDeviceName).set("why_virtual", pass.whyVirtual);
    if (pass.isMostlyLaunch())
        json.set("mostly_launch_cost", true);
    if (!pass.whyNotRun.empty())
        json.set("why_not_run", pass.whyNotRun);
    if (peakRate > 0)
        json.set("share_of_peak", rounded(pass.bytesPerSecond() / peakRate));
    return json;
}

PassTiming parsePass(const Json& json) {
    return {json.require("name").string(),
            static_cast<int>(std::clamp(json.numberAt("depth"), 0.0, 99.0)),
            static_cast<std::size_t>(std::clamp(json.numberAt("runs", 1), 0.0, 1e9)),
            json.require("median_ms").asNumber(),
            json.numberAt("p10_ms"),
            json.numberAt("p90_ms"),
            json.numberAt("bytes"),
            json.boolAt("node")};
}

} // namespace

Diagnostics virtualGpuNotes(const Timings& timings) {
    Diagnostics notes;
    int told = INT32_MAX; // The depth of the loop that has spoken for its passes.
    for (const PassTiming& pass : timings.passes) {
        told = pass.depth > told ? told : INT32_MAX;
        if (pass.whyVirtual.empty() || pass.depth > told)
            continue;
        told = pass.depth;
        notes.push_back(
            {Severity::Note,
             {},
             fmt::format("pass '{}' ran on the virtual GPU, since {}", pass.name, pass.whyVirtual)});
    }
    return notes;
}

Timings summarise(const std::vector<Timings>& frames) {
    const auto samples = [&](auto&& pick) {
        std::vector<double> values(frames.size());
        std::transform(frames.begin(), frames.end(), values.begin(), pick);
        return values;
    };
    Timings summary = frames.back();
    summary.repeats = frames.size();
    for (std::size_t i = 0; i < summary.passes.size(); ++i)
        setSpread(summary.passes[i], samples([&](const Timings& frame) { return frame.passes[i].ms; }));
    setSpread(summary.total, samples([](const Timings& frame) { return frame.total.ms; }));
    summary.wallMs = percentile(samples([](const Timings& frame) { return frame.wallMs; }), 0.5);
    return summary;
}

Json toJson(const Timings& timings, double peakRate) {
    Json passes = Json::array();
    for (const PassTiming& pass : timings.passes)
        passes.add(toJson(pass, peakRate));
    Json json = Json::object();
    json.set("repeats", timings.repeats)
        .set("guarded", timings.guarded)
        .set("wall_ms", rounded(timings.wallMs));
    return json.set("total", toJson(timings.total, peakRate)).set("passes", passes);
}

Json toJson(const Benchmark& benchmark) {
    Json json = Json::object();
    json.set("device", benchmark.device)
        .set("software", benchmark.software)
        .set("settings", benchmark.settings);
    if (!benchmark.openClDevice.empty())
        json.set("opencl_device", benchmark.openClDevice);
    json.set("peak_gb_per_s", rounded(benchmark.peakRate / 1e9))
        .set("peak_read_gb_per_s", rounded(benchmark.peakReadRate / 1e9));
    for (const Json& member : toJson(benchmark.timings, benchmark.peakRate).items)
        json.set(member.name, member);
    return json;
}

Benchmark parseBenchmark(const Json& json) {
    Benchmark benchmark{json.require("device").string(), json.boolAt("software"), json.stringAt("settings"),
                        json.numberAt("peak_read_gb_per_s") * 1e9, json.numberAt("peak_gb_per_s") * 1e9};
    for (const Json& pass : json.require("passes").list())
        benchmark.timings.passes.push_back(parsePass(pass));
    benchmark.timings.total = parsePass(json.require("total"));
    return benchmark;
}

} // namespace gpulab
