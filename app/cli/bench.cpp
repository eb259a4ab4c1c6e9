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
                                : toJson(point.result.benchmark, job.card));
        runs.items.back().set("value", point.value);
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
                      .set("param", param)
                      .set("best", best ? Json(best->value) : Json())
                      .set("judged_by", sweep.judgedByRate(options.pass) ? "rate" : "time")
                      .set("runs", runs));
    else if (best)
        printSweep(sweep, options.pass, job.card);
    return fault;
}

Fault timeJob(Job job, const Options& options) {
    job.load.guard = false;
    if (!options.sweep.empty())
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
