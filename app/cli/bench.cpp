#include "cli/commands.h"

namespace gpulab {
namespace {

void printRow(const PassTiming& pass, std::size_t nameWidth, double peakRate) {
    const std::string name = std::string(2 * pass.depth, ' ') + pass.name;
    const double rate = pass.bytesPerSecond();
    fmt::print("{:<{}} {:>6} {:>10} {:>22} {:>12} {:>8}\n", name, nameWidth, pass.runs,
               formatMilliseconds(pass.ms),
               formatMilliseconds(pass.lowMs) + " - " + formatMilliseconds(pass.highMs),
               rate > 0 ? formatRate(rate) : "",
               rate > 0 && peakRate > 0 ? fmt::format("{:.1f}%", 100 * rate / peakRate) : "");
}

void printTable(const Benchmark& benchmark) {
    const Timings& timings = benchmark.timings;
    fmt::print("{}: measured peak {}; {} repeats{}\n", benchmark.device, formatRate(benchmark.peakRate),
               timings.repeats, benchmark.settings.empty() ? "" : "; " + benchmark.settings);
    std::size_t width = 5;
    for (const PassTiming& pass : timings.passes)
        width = std::max(width, 2 * pass.depth + pass.name.size());
    fmt::print("{:<{}} {:>6} {:>10} {:>22} {:>12} {:>8}\n", "pass", width, "runs", "median",
               "10th - 90th percentile", "traffic", "of peak");
    for (const PassTiming& pass : timings.passes)
        if (pass.runs > 0)
            printRow(pass, width, benchmark.peakRate);
    printRow(timings.total, width, benchmark.peakRate);
    if (benchmark.software)
        fmt::print("This is a software renderer: what speeds up a GPU often slows it down.\n");
}

} // namespace

Fault benchCommand(const Options& options) {
    Job job = jobOf(Job::Kind::Bench, options);
    job.load.guard = false;
    const auto [param, list] = options.sweep.empty() ? std::pair<std::string, std::string>{}
                                                     : splitAssignment(options.sweep, "--sweep PARAM=A,B,C");

    Worker worker(options.device, options.timeout);
    Json runs = Json::array();
    std::string best;
    double bestMs = 0;
    for (const std::string& value : split(list, ',')) {
        if (!param.empty())
            job.load.params[param] = value;
        const JobResult result = worker.run(job);
        printDiagnostics(result.diagnostics);
        if (result.fault != Fault::None)
            return result.fault;
        for (const std::string& line : result.printed)
            fmt::print("{}\n", line);
        if (!options.json)
            printTable(result.benchmark);
        runs.add(toJson(result.benchmark));
        if (best.empty() || result.benchmark.timings.total.ms < bestMs) {
            best = value;
            bestMs = result.benchmark.timings.total.ms;
        }
        if (!param.empty())
            runs.items.back().set("value", value);
    }
    if (options.json)
        fmt::print("{}\n",
                   (param.empty() ? runs.items[0]
                                  : Json::object().set("param", param).set("best", best).set("runs", runs))
                       .dump(false));
    else if (!param.empty())
        fmt::print("best: {}={} ({})\n", param, best, formatMilliseconds(bestMs));
    return Fault::None;
}

} // namespace gpulab
