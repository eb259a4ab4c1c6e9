#include "cli/commands.h"
#include "lesson/sweep_values.h"
#include "worker/bad_access.h"
#include "worker/sweep.h"

namespace gpulab {
namespace {

void printHeading(const char* first, std::size_t width) {
    fmt::print("{:<{}} {:>6} {:>10} {:>22} {:>12} {:>8}\n", first, width, "runs", "median",
               "10th - 90th percentile", "traffic", "of peak");
}

void printRow(const PassTiming& pass, std::size_t nameWidth, double peakRate) {
    const std::string name =
        std::string(2 * pass.depth, ' ') + pass.name + (pass.whyVirtual.empty() ? "" : " *");
    const double rate = pass.bytesPerSecond();
    fmt::print("{:<{}} {:>6} {:>10} {:>22} {:>12} {:>8}{}\n", name, nameWidth, pass.runs,
               formatMilliseconds(pass.ms),
               formatMilliseconds(pass.lowMs) + " - " + formatMilliseconds(pass.highMs),
               rate > 0 ? formatRate(rate) : "",
               rate > 0 && peakRate > 0 ? fmt::format("{:.1f}%", 100 * rate / peakRate) : "",
               pass.isMostlyLaunch() ? "  mostly launch cost" : "");
}

void printTable(const Benchmark& benchmark) {
    const Timings& timings = benchmark.timings;
    fmt::print("{}: measured peak {}; {} repeats{}\n", benchmark.device, formatRate(benchmark.peakRate),
               timings.repeats, benchmark.settings.empty() ? "" : "; " + benchmark.settings);
    if (!benchmark.openClDevice.empty())
        fmt::print("OpenCL passes: {}\n", benchmark.openClDevice);
    std::size_t width = 5;
    for (const PassTiming& pass : timings.passes)
        width = std::max(width, 2 * pass.depth + pass.name.size() + (pass.whyVirtual.empty() ? 0 : 2));
    printHeading("pass", width);
    for (const PassTiming& pass : timings.passes)
        if (pass.runs > 0)
            printRow(pass, width, benchmark.peakRate);
    printRow(timings.total, width, benchmark.peakRate);
    for (const Diagnostic& note : virtualGpuNotes(timings))
        fmt::print("* {}.\n", note.message);
    if (benchmark.software)
        fmt::print("This is a software renderer: what speeds up a GPU often slows it down.\n");
}

void printOutputs(const JobResult& result) {
    fmt::print(stderr, "{}", result.kernelOutput);
    printDiagnostics(result.diagnostics);
    for (const std::string& line : result.printed)
        fmt::print("{}\n", line);
}

void printSweep(const Sweep& sweep, const std::string& pass) {
    const Sweep::Point* best = sweep.best(pass);
    fmt::print("{}; {}\n", best->result.benchmark.device, pass.empty() ? "the whole frame" : "pass " + pass);
    std::size_t width = 0;
    for (const std::string& value : sweep.values())
        width = std::max(width, sweep.param().size() + 1 + value.size());
    printHeading("value", width);
    for (const Sweep::Point& point : sweep.points()) {
        const std::string name = sweep.param() + "=" + point.value;
        if (const PassTiming* timing = Sweep::timingOf(point, pass))
            printRow({name, 0, timing->runs, timing->ms, timing->lowMs, timing->highMs, timing->bytes}, width,
                     point.result.benchmark.peakRate);
        else
            fmt::print("{:<{}} {}\n", name, width, point.failed() ? "failed" : "did not run");
    }
    fmt::print("best: {}={} ({})\n", sweep.param(), best->value,
               sweep.judgedByRate(pass) ? "the most traffic per second" : "the least time");
}

Fault runSweep(const Job& job, const Options& options) {
    const auto [param, list] = splitAssignment(options.sweep, "--sweep PARAM=A,B,C");
    Sweep sweep(job, param, sweepValues(list), options.device, options.timeout);
    Fault fault = Fault::None;
    Json runs = Json::array();

    while (sweep.running()) {
        if (!sweep.poll(0.1))
            continue;
        const Sweep::Point& point = sweep.points().back();
        fmt::print(stderr, "[{}/{}] {}={}\n", sweep.points().size(), sweep.values().size(), param,
                   point.value);
        printOutputs(point.result);
        fault = std::max(fault, point.result.fault);
        runs.add(point.failed() ? Json::object().set("diagnostics", toJson(point.result.diagnostics))
                                : toJson(point.result.benchmark));
        runs.items.back().set("value", point.value);
    }
    const Sweep::Point* best = sweep.best(options.pass);
    if (!best && fault == Fault::None)
        failInput({}, fmt::format("no pass '{}' ran{}", options.pass,
                                  suggestion(options.pass,
                                             namesOf(sweep.points()[0].result.benchmark.timings.passes))));
    if (options.json)
        printJson(Json::object()
                      .set("param", param)
                      .set("best", best ? Json(best->value) : Json())
                      .set("judged_by", sweep.judgedByRate(options.pass) ? "rate" : "time")
                      .set("runs", runs));
    else if (best)
        printSweep(sweep, options.pass);
    return fault;
}

} // namespace

Fault benchCommand(const Options& options) {
    Job job = jobOf(Job::Kind::Bench, options);
    job.load.guard = false;
    if (!options.sweep.empty())
        return runSweep(job, options);
    const JobResult result = runAndExplain(job, options.device, options.timeout);
    printOutputs(result);
    if (result.fault == Fault::None && options.json)
        printJson(toJson(result.benchmark));
    else if (result.fault == Fault::None)
        printTable(result.benchmark);
    return result.fault;
}

} // namespace gpulab
