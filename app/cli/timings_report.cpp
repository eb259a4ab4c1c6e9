#include "cli/timings_report.h"

#include "base/files.h"

#include <fmt/format.h>

#include <algorithm>

namespace gpulab {
namespace {

using OptionalCard = std::optional<sim::Card>;

void printHeading(const char* first, std::size_t width, const OptionalCard& card) {
    fmt::print("{:<{}} {:>6} {:>10} {:>22} {:>12} {:>8}\n", first, width, "runs",
               card ? "predicted" : "median", card ? "limit" : "10th - 90th percentile", "traffic",
               "of peak");
}

std::string rowName(const PassTiming& pass) {
    return std::string(2 * pass.depth, ' ') + pass.name + (pass.whyVirtual.empty() ? "" : " *");
}

void printRow(const std::string& name, const PassTiming& pass, std::size_t nameWidth, const Peaks& peaks) {
    if (!pass.hasTime())
        return fmt::print("{:<{}} {:>6} {:>10}\n", name, nameWidth, pass.runs, "unknown");
    const double rate = pass.bytesPerSecond(), share = peaks.shareOf(pass);
    fmt::print("{:<{}} {:>6} {:>10} {:>22} {:>12} {:>8}{}\n", name, nameWidth, pass.runs,
               formatMilliseconds(pass.ms),
               !pass.profile ? formatMilliseconds(pass.lowMs) + " - " + formatMilliseconds(pass.highMs)
               : pass.ms > 0 ? nameOf(pass.profile->limit())
                             : "",
               rate > 0 ? formatRate(rate) : "", share > 0 ? fmt::format("{:.1f}%", 100 * share) : "",
               !pass.profile && pass.isMostlyLaunch() ? "  mostly launch cost"
               : peaks.arithmeticBinds(pass)          ? " of arithmetic"
                                                      : "");
}

void printCauses(const PassTiming& pass) {
    constexpr std::size_t mostLines = 3;
    fmt::print("\n{}: {}.\n", pass.name, explainWithLine(*pass.profile));
    const std::vector<sim::Profile::Line> lines = pass.profile->costliestLines();
    for (const sim::Profile::Line& line : std::span(lines).first(std::min(lines.size(), mostLines)))
        if (line.ms.sum() >= 0.05 * pass.ms)
            fmt::print("{:>6.0f}%  {}:{}  {}\n", 100 * line.ms.sum() / pass.ms, fileNameOf(line.where.file),
                       line.where.line, nameOf(line.ms.largest()));
}

void printHeatMap(const Sweep& sweep, const std::string& pass) {
    const Sweep::Axis& across = sweep.axes()[0];
    const Sweep::Axis& down = sweep.axes()[1];
    fmt::print("\nTimes worse than the best, darker for worse; {} across, {} down\n{:10}", across.param,
               down.param, "");
    for (const std::string& value : across.values)
        fmt::print(" {:>9}", value);
    for (std::size_t i = 0; i < sweep.points().size(); ++i) {
        const Sweep::Point& point = sweep.points()[i];
        if (i % across.values.size() == 0)
            fmt::print("\n{:>10}", point.values[1]);
        const std::optional<double> times = sweep.shortfall(point, pass);
        const char* shade = !times || *times < 1.1 ? "  "
                            : *times < 1.5         ? "░░"
                            : *times < 2           ? "▒▒"
                            : *times < 4           ? "▓▓"
                                                   : "██";
        fmt::print(" {}{:>7}", shade, times ? fmt::format("{:.2f}", *times) : "-");
    }
    fmt::print("\n\n");
}

} // namespace

void printTimings(const Benchmark& benchmark, const OptionalCard& card) {
    const std::vector<PassTiming>& passes = benchmark.timings.passes;
    const std::string peaks = fmt::format("{} and {}", formatRate(benchmark.peaks.bytes),
                                          formatOperationRate(benchmark.peaks.operations));
    fmt::print("{}{}\n",
               card ? fmt::format("Times {}; peaks {}", labelOf(*card), peaks)
                    : fmt::format("{}: measured peaks {}; {} repeats", benchmark.device, peaks,
                                  benchmark.timings.repeats),
               benchmark.settings.empty() ? "" : "; " + benchmark.settings);
    if (!benchmark.openClDevice.empty() && !card)
        fmt::print("OpenCL passes: {}\n", benchmark.openClDevice);
    std::size_t width = 5;
    for (const PassTiming& pass : passes)
        width = std::max(width, rowName(pass).size());
    printHeading("pass", width, card);
    for (const PassTiming& pass : passes)
        if (pass.runs > 0)
            printRow(rowName(pass), pass, width, benchmark.peaks);
    printRow("total", benchmark.timings.total, width, benchmark.peaks);
    for (const PassTiming& pass : passes)
        if (pass.profile && !hasChildren(benchmark.timings, pass) && (pass.ms > 0 || !pass.hasTime()))
            printCauses(pass);
    for (const Diagnostic& note : virtualGpuNotes(benchmark.timings))
        fmt::print("* {}.\n", note.message);
    if (benchmark.software)
        fmt::print("These times are the CPU's. 'gpulab profile' predicts a GPU's.\n");
}

void printSweep(const Sweep& sweep, const std::string& pass, const OptionalCard& card) {
    const Sweep::Point* best = sweep.best(pass);
    fmt::print("{}; {}\n", card ? "Times " + labelOf(*card) : best->result.benchmark.device,
               pass.empty() ? "the whole frame" : "pass " + pass);
    std::size_t width = 0;
    for (const Sweep::Point& point : sweep.points())
        width = std::max(width, sweep.nameOf(point).size());
    printHeading("value", width, card);
    for (const Sweep::Point& point : sweep.points()) {
        const std::string name = sweep.nameOf(point);
        if (const PassTiming* timing = Sweep::timingOf(point, pass))
            printRow(name, *timing, width, point.result.benchmark.peaks);
        else
            fmt::print("{:<{}} {}\n", name, width,
                       point.failed() ? "failed"
                       : card         ? "no prediction"
                                      : "did not run");
    }
    if (sweep.axes().size() > 1)
        printHeatMap(sweep, pass);
    fmt::print("best: {} ({})\n", sweep.nameOf(*best),
               sweep.judgedByRate(pass) ? "the most traffic per second" : "the least time");
}

} // namespace gpulab
