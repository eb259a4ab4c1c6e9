#include "cli/commands.h"
#include "cli/timings_report.h"
#include "lesson/sweep_values.h"
#include "worker/bad_access.h"
#include "worker/sweep.h"

namespace gpulab {
namespace {

void printOutputs(const JobResult& result) {
    fmt::print(stderr, "{}", result.kernelOutput);
    printDiagnostics(result.diagnostics);
    for (const std::string& line : result.printed)
        fmt::print("{}\n", line);
}

Fault runSweep(const Job& job, const Options& options) {
    std::vector<Sweep::Axis> axes;
    for (const std::string& flag : options.sweeps) {
        const auto [param, list] = splitAssignment(flag, "--sweep PARAM=A,B,C");
        axes.push_back({param, sweepValues(list)});
    }
    Sweep sweep(job, axes, options.device, options.timeout);
    const auto oneOrPair = [](const Names& texts) {
        return texts.size() == 1 ? Json(texts[0]) : Json::arrayOf(texts);
    };
    Fault fault = Fault::None;
    Json runs = Json::array();

    while (sweep.running()) {
        if (!sweep.poll(0.1))
            continue;
        const Sweep::Point& point = sweep.points().back();
        fmt::print(stderr, "[{}/{}] {}\n", sweep.points().size(), sweep.size(), sweep.nameOf(point));
        printOutputs(point.result);
        fault = std::max(fault, point.result.fault);
        runs.add(point.failed() ? Json::object().set("diagnostics", toJson(point.result.diagnostics))
                                : toJson(point.result.benchmark, job.card));
        runs.items.back().set("value", oneOrPair(point.values));
    }
    const Sweep::Point* best = sweep.best(options.pass);
    if (!best && fault == Fault::None && job.card)
        failInput({},
                  fmt::format("there is no prediction for {} at any of these values; 'gpulab profile' "
                              "without --sweep says why",
                              options.pass.empty() ? "the whole frame" : "a pass '" + options.pass + "'"));
    if (!best && fault == Fault::None)
        failInput({}, fmt::format("no pass '{}' ran{}", options.pass,
                                  suggestion(options.pass,
                                             namesOf(sweep.points()[0].result.benchmark.timings.passes))));
    if (options.json)
        printJson(Json::object()
                      .set("param",
                           axes.size() == 1 ? Json(axes[0].param) : oneOrPair({axes[0].param, axes[1].param}))
                      .set("best", best ? oneOrPair(best->values) : Json())
                      .set("judged_by", sweep.judgedByRate(options.pass) ? "rate" : "time")
                      .set("runs", runs));
    else if (best)
        printSweep(sweep, options.pass, job.card);
    return fault;
}

Fault timeJob(Job job, const Options& options) {
    job.load.guard = false;
    if (!options.sweeps.empty())
        return runSweep(job, options);
    const JobResult result = runAndExplain(job, options.device, options.timeout);
    printOutputs(result);
    if (result.fault == Fault::None && options.json)
        printJson(toJson(result.benchmark, job.card));
    else if (result.fault == Fault::None)
        printTimings(result.benchmark, job.card);
    return result.fault;
}

} // namespace

Fault benchCommand(const Options& options) {
    return timeJob(jobOf(Job::Kind::Bench, options), options);
}

Fault profileCommand(const Options& options) {
    Job job = jobOf(Job::Kind::Profile, options);
    job.card = sim::loadCard(options.gpu.empty() ? sim::defaultCardName : options.gpu);
    return timeJob(job, options);
}

} // namespace gpulab
