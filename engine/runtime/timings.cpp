#include "runtime/timings.h"

#include "device/device_info.h"

#include <cmath>

namespace gpulab {
namespace {

void setSpread(PassTiming& timing, const std::vector<double>& samples) {
    timing.ms = percentile(samples, 0.5);
    timing.lowMs = percentile(samples, 0.1);
    timing.highMs = percentile(samples, 0.9);
}

double rounded(double value) {
    return parseNumber(fmt::format("{:.5g}", value)).value_or(0);
}

Json toJson(const PassTiming& pass, const Peaks& peaks) {
    Json json = Json::object();
    json.set("name", pass.name).set("depth", pass.depth).set("runs", pass.runs);
    if (pass.profile)
        addJson(*pass.profile, json);
    else
        json.set("median_ms", rounded(pass.ms))
            .set("p10_ms", rounded(pass.lowMs))
            .set("p90_ms", rounded(pass.highMs));
    json.set("bytes", pass.bytes).set("gb_per_s", rounded(pass.bytesPerSecond() / 1e9));
    if (pass.operations > 0)
        json.set("operations", std::round(pass.operations));
    if (pass.isNode)
        json.set("node", true);
    if (!pass.whyVirtual.empty())
        json.set("device", virtualDeviceName).set("why_virtual", pass.whyVirtual);
    if (pass.isMostlyLaunch())
        json.set("mostly_launch_cost", true);
    if (!pass.whyNotRun.empty())
        json.set("why_not_run", pass.whyNotRun);
    if (peaks.bytes > 0)
        json.set("share_of_peak", rounded(peaks.shareOf(pass)))
            .set("peak", peaks.arithmeticBinds(pass) ? "arithmetic" : "bandwidth");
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

double percentile(std::vector<double> values, double share) {
    std::sort(values.begin(), values.end());
    return values[static_cast<std::size_t>(share * static_cast<double>(values.size() - 1) + 0.499)];
}

std::string formatOperationRate(double perSecond) {
    std::size_t thousands = 0;
    for (; perSecond >= 999.5 && thousands < 5; ++thousands)
        perSecond /= 1000;
    return fmt::format("{:.3g} {}op/s", perSecond, std::array{"", "k", "M", "G", "T", "P"}.at(thousands));
}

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

const PassTiming* counterpartOf(const Timings& own, const PassTiming& row, const Timings& others) {
    // Only nodes of different graphs share names, and both lists have them in one order.
    auto namesakes =
        std::count_if(own.passes.data(), &row, [&](const PassTiming& each) { return each.name == row.name; });
    for (const PassTiming& other : others.passes)
        if (other.name == row.name && namesakes-- == 0)
            return other.runs > 0 ? &other : nullptr;
    return nullptr;
}

bool hasChildren(const Timings& timings, const PassTiming& row) {
    return &row != &timings.passes.back() && (&row + 1)->depth > row.depth;
}

void takeOperations(Timings& measured, const Timings& predicted) {
    for (PassTiming& row : measured.passes)
        if (const PassTiming* counted = counterpartOf(measured, row, predicted);
            counted && counted->runs == row.runs)
            row.operations = counted->operations;
    measured.total.operations = predicted.total.operations;
}

Json toJson(const Timings& timings, const Peaks& peaks) {
    Json passes = Json::array();
    for (const PassTiming& pass : timings.passes)
        passes.add(toJson(pass, peaks));
    Json json = Json::object();
    json.set("repeats", timings.repeats)
        .set("guarded", timings.guarded)
        .set("wall_ms", rounded(timings.wallMs));
    return json.set("total", toJson(timings.total, peaks)).set("passes", passes);
}

Json toJson(const Benchmark& benchmark, const std::optional<sim::Card>& card) {
    Json json = Json::object();
    if (card)
        json.set("gpu", card->name)
            .set("usual_error", card->usualError > 0 ? Json(card->usualError) : Json());
    json.set("device", benchmark.device).set("settings", benchmark.settings);
    json.set("peak_gb_per_s", rounded(benchmark.peaks.bytes / 1e9))
        .set("peak_operations_per_s", rounded(benchmark.peaks.operations));
    if (!card)
        json.set("software", benchmark.software)
            .set("peak_read_gb_per_s", rounded(benchmark.peakReadRate / 1e9));
    if (!card && !benchmark.openClDevice.empty())
        json.set("opencl_device", benchmark.openClDevice);
    for (const Json& member : toJson(benchmark.timings, benchmark.peaks).items)
        if (!card || isOneOf(member.name, {"total", "passes"}))
            json.set(member.name, member);
    return json;
}

Benchmark parseBenchmark(const Json& json) {
    Benchmark benchmark{json.require("device").string(),
                        json.boolAt("software"),
                        json.stringAt("settings"),
                        json.numberAt("peak_read_gb_per_s") * 1e9,
                        {json.numberAt("peak_gb_per_s") * 1e9}};
    for (const Json& pass : json.require("passes").list())
        benchmark.timings.passes.push_back(parsePass(pass));
    benchmark.timings.total = parsePass(json.require("total"));
    return benchmark;
}

} // namespace gpulab
