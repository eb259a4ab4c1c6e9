#include "worker/bad_access.h"

#include "base/clock.h"
#include "worker/sim_run.h"

namespace gpulab {
namespace {

Diagnostics findBadAccess(Job job, const std::string& device, double seconds) {
    job.kind = Job::Kind::Run;
    job.load.guard = true;
    job.outputs.clear();
    const double end = now() + seconds;
    sim::SanitizerReport found;
    // A sample has the first and last groups, where most such faults are, and takes a moment.
    for (const std::uint64_t threads : {1U, 1U << 14, 0U}) {
        job.simulation = SimRequest{.endsAtBadAccess = true, .impatient = true, .mostThreads = threads};
        SimRun run(job, device, seconds);
        for (; run.running(); run.poll(0.1))
            if (now() > end)
                run.cancel();
        std::ranges::copy_if(run.simulation().report.findings, std::back_inserter(found.findings),
                             [](const sim::Finding& each) {
                                 return each.kind == sim::FindingKind::OutOfBounds ||
                                        each.kind == sim::FindingKind::BadPointer ||
                                        each.kind == sim::FindingKind::Assertion;
                             });
        if (!found.findings.empty() || now() > end)
            break;
    }
    if (found.findings.empty())
        return {{Severity::Note,
                 {},
                 "the sanitizer found no bad index in as much as it could check; try a smaller input"}};
    return sim::toDiagnostics(found);
}

} // namespace

JobResult runAndExplain(const Job& job, const std::string& device, double hangSeconds) {
    JobResult result;
    try {
        result = Worker(device, hangSeconds).run(job);
    } catch (const Error& error) {
        result = {.fault = error.fault(), .diagnostics = error.diagnostics(), .symptom = error.symptom()};
    }
    if (result.symptom == Symptom::BadAccess) {
        const Diagnostics found = findBadAccess(job, device, hangSeconds);
        result.diagnostics.insert(hasErrors(found) ? result.diagnostics.begin() : result.diagnostics.end(),
                                  found.begin(), found.end());
    }
    return result;
}

} // namespace gpulab
