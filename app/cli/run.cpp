#include "cli/commands.h"
#include "cli/run_report.h"
#include "worker/bad_access.h"
#include "worker/sim_run.h"

namespace gpulab {
namespace {

/// The findings go first, since they may be the cause of a crash.
JobResult runSanitized(const Job& job, const Options& options) {
    SimRun run(job, options.device, options.timeout);
    while (run.running())
        run.poll(0.1);
    JobResult result = run.result();
    const sim::SanitizerReport& report = run.simulation().report;
    if (result.fault != Fault::None && run.simulation().dispatches.empty() && report.findings.empty()) {
        result.simulation.reset();
        return result;
    }
    const Diagnostics found = sim::toDiagnostics(report);
    result.diagnostics.insert(result.diagnostics.begin(), found.begin(), found.end());
    if (!report.findings.empty())
        result.fault = std::max(result.fault, Fault::Kernel);
    else if (result.fault == Fault::None && report.fallsShort())
        result.fault = Fault::Unchecked;
    return result;
}

void printCoverage(const sim::SanitizerReport& report) {
    for (const sim::Coverage& pass : report.coverage)
        if (pass.state == sim::Coverage::State::Complete)
            fmt::print(stderr, "pass '{}': {}\n", pass.pass, toString(pass));
    fmt::print(stderr, "sanitizer: {}\n", summary(report));
}

} // namespace

Fault runCommand(const Options& options) {
    JobResult result;
    try {
        Job job = jobOf(Job::Kind::Run, options);
        if (options.json && !job.simulation)
            job.kind = Job::Kind::TimedRun;
        result =
            job.simulation ? runSanitized(job, options) : runAndExplain(job, options.device, options.timeout);
    } catch (const Error& error) {
        result = {error.fault(), error.diagnostics()};
    }
    fmt::print(stderr, "{}", result.kernelOutput);
    printDiagnostics(result.diagnostics);
    if (result.simulation)
        printCoverage(result.simulation->report);
    for (const std::string& line : result.printed)
        fmt::print("{}\n", line);
    if (options.json)
        printJson(runReport(result, options.frames));
    return result.fault;
}

} // namespace gpulab
