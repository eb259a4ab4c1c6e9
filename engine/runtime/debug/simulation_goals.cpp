#include "compiler/instrument/print_code.h"
#include "device/virtual/sim_inputs.h"
#include "runtime/build/build.h"
#include "runtime/debug/host_inputs.h"
#include "runtime/debug/simulation_state.h"
#include "runtime/devices.h"
#include "sim/check/sanitizer.h"
#include "sim/inspect/inspect.h"

// What the simulator does with one dispatch, for each goal.
namespace gpulab {
namespace {

/// On the way to an inspected dispatch, so many threads are simulated before the faster driver takes over.
constexpr std::uint64_t mostThreadsOnTheWay = 1 << 19;

/// Faults gather at the edges and between neighbours, so this takes pairs from the first group to the last.
std::vector<std::uint64_t> sampleOfGroups(std::uint64_t groups, std::uint64_t most) {
    if (most == 0 || most >= groups)
        return {};
    std::vector<std::uint64_t> sample;
    sample.reserve(most);
    const std::uint64_t lastPair = (most - 1) / 2;
    for (std::uint64_t i = 0; i < most; ++i)
        sample.push_back(i + (lastPair == 0 ? 0 : (groups - most) * (i / 2) / lastPair));
    return sample;
}

/// Only the driver prints and asserts. It gets no kernel that could crash it, and no node, whose records
/// would all count as written.
bool needsDriver(const Launch& launch, const sim::SanitizerReport& report) {
    return launch.kernel.prints && !launch.records &&
           std::ranges::all_of(report.findings, [](const sim::Finding& finding) {
               return finding.kind == sim::FindingKind::Race || finding.kind == sim::FindingKind::Nan;
           });
}

/// Whether two runs on a driver may well differ.
bool dependsOnOrder(const Launch& launch) {
    const Reflection& reflection = launch.kernel.reflection;
    const auto isAtomic = [](const auto& each) { return each.access.atomic; };
    return launch.records || launch.grid || std::ranges::any_of(reflection.blocks, isAtomic) ||
           std::ranges::any_of(reflection.images, isAtomic);
}

} // namespace

sim::Outcome Simulation::State::run(const Work& work, bool keep, const Runner& runner) {
    if (const std::optional<Diagnostic>& refusal = work.kernel.decoded().unsupported)
        return {.ending = sim::Ending::Unsupported, .where = refusal->where, .message = refusal->message};
    HostInputs inputs(work.launch, work.kernel.decoded());
    if (request.impatient)
        inputs.dispatch.stepBudget /= 16;
    if (const int size = work.launch.kernel.device->info().subgroupSize; size > 0)
        inputs.dispatch.subgroupSize = work.launch.kernel.waveSizes.nearest(size);
    inputs.dispatch.progress = [&](std::uint64_t done, std::uint64_t all) {
        return tick(work.launch.pass, work.info.id, done, all);
    };
    if (work.launch.records)
        work.launch.records->start = inputs.arena();
    sim::Subject subject = work.kernel.subject(inputs.dispatch, work.info.id.pass, work.launch.records);
    if (const auto* draw = std::get_if<DrawSpec>(&work.launch.pass.spec().kind))
        for (std::size_t i = 0; i < draw->targets.size(); ++i)
            subject.names[sim::targetName(i)] = draw->targets[i].text;
    sim::Outcome outcome = runner(subject, inputs);
    if (keep && outcome.groupsDone == work.groups)
        inputs.upload(work.kernel.decoded());
    return outcome;
}

bool Simulation::State::sanitize(const Work& work) {
    const bool hasNan =
        std::ranges::count(result.report.findings, sim::FindingKind::Nan, &sim::Finding::kind) > 0;
    sim::SanitizerReport report;
    bool standsIn = false;
    const sim::Outcome outcome = run(work, false, [&](const sim::Subject& subject, HostInputs& inputs) {
        inputs.dispatch.onlyGroups =
            sampleOfGroups(work.groups, request.groupsToCheck(subject.kernel.threads()));
        if (work.launch.grid && work.launch.grid->prints && inputs.dispatch.onlyGroups.empty())
            inputs.dispatch.print = printFromKernel;
        sim::SanitizeOptions options{.firstNan = request.firstNan && !hasNan, .node = work.info.id.node};
        if (work.launch.records) {
            options.level = &historyOf(work.info.id.level);
            for (const auto& [name, resource] : build_->resources)
                if (const std::span<const char> bytes = inputs.bytesOf(*resource); !bytes.empty())
                    options.resources[bytes.data()] = name;
        }
        sim::Outcome ran = sim::sanitize(subject, report, options);
        standsIn = ran.groupsDone == work.groups && !needsDriver(work.launch, report);
        if (standsIn)
            inputs.upload(work.kernel.decoded());
        return ran;
    });
    if (report.coverage.empty())
        report.add({work.info.id.pass, sim::Coverage::State::Unsupported, 0, work.groups, outcome.where,
                    outcome.message});
    if (const auto& calls = work.launch.kernel.prints;
        standsIn && calls && calls->asserts && report.complete()) {
        report.coverage[0].state = sim::Coverage::State::Partial;
        report.coverage[0].reason = "its asserts were left out; they work in a run without the sanitizer";
    }
    // With a reason, more is missing than the groups that the user left out.
    report.coverage[0].excused =
        (outcome.ending == sim::Ending::Finished && report.coverage[0].reason.empty()) ||
        (work.launch.draw && outcome.ending == sim::Ending::Unsupported);
    if (result.cancelled)
        report.coverage[0].reason = "the run was cancelled";
    for (sim::Finding& finding : report.findings)
        work.kernel.explain(finding);
    add(work.launch.pass, work.info.id, report);
    return standsIn;
}

sim::History& Simulation::State::historyOf(int level) {
    if (!level_ || level != levelNumber_)
        level_.emplace();
    levelNumber_ = level;
    return *level_;
}

bool Simulation::State::findWriter(const Work& work) {
    const std::vector<Resource*> watched = provenance_->watchedIn(work.launch.pass);
    if (watched.empty())
        return passOver(work);
    sim::Outcome outcome;
    for (Resource* resource : watched) {
        std::optional<sim::Writer> writer;
        outcome = run(work, resource == watched.back(), [&](const sim::Subject& subject, HostInputs& inputs) {
            const std::span<const char> whole = inputs.bytesOf(*resource);
            return whole.empty() ? sim::simulate(subject.kernel, subject.dispatch)
                                 : sim::findLastWriter(subject, provenance_->partOf(whole), writer);
        });
        if (outcome.groupsDone < work.groups)
            provenance_->set(resource, {.note = fmt::format("Pass '{}' may have written it last, but the "
                                                            "simulator cannot run it: {}.",
                                                            work.info.id.pass, outcome.message)});
        else if (writer)
            provenance_->set(resource, {writer, work.info});
    }
    return outcome.groupsDone == work.groups;
}

bool Simulation::State::inspect(const Work& work) {
    if (work.info.id != request.dispatch)
        return passOver(work);
    result.dispatch = work.info;
    // A graph may yet start again with larger queues, and only its last attempt counts.
    const bool mayRepeat = !build_->graphs.empty();
    if (mayRepeat && request.groupIndex >= work.groups)
        return passOver(work);
    const sim::Outcome outcome = run(work, false, [&](const sim::Subject& subject, HostInputs&) {
        sim::Inspection inspection;
        sim::Outcome ran = sim::inspectThread(subject, request.groupIndex, request.lane, inspection);
        result.inspection = std::move(inspection);
        return ran;
    });
    if (!result.inspection)
        result.note = fmt::format("The simulator cannot run this kernel: {}.", outcome.message);
    if (!mayRepeat)
        throw SimulationEnded{};
    tell(true);
    return passOver(work);
}

bool Simulation::State::passOver(const Work& work) {
    threadsOnTheWay_ += work.groups * work.kernel.decoded().threads();
    if (threadsOnTheWay_ > mostThreadsOnTheWay && !dependsOnOrder(work.launch))
        return false;
    return run(work, true, [](const sim::Subject& subject, HostInputs&) {
               return sim::simulate(subject.kernel, subject.dispatch);
           }).groupsDone == work.groups;
}

} // namespace gpulab
