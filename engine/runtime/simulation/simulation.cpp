#include "runtime/simulation/simulation.h"

#include "base/clock.h"
#include "lesson/pass_language.h"
#include "runtime/frame.h"
#include "runtime/simulation/host_inputs.h"
#include "runtime/simulation/provenance.h"
#include "runtime/simulation/simulated_kernel.h"
#include "sim/check/history.h"
#include "sim/check/sanitizer.h"
#include "sim/inspect/inspect.h"

#include <set>

namespace gpulab {
namespace {

using Goal = SimRequest::Goal;

constexpr double secondsBetweenReports = 0.05;
constexpr std::size_t mostListedDispatches = 1000;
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
    return launch.bindings.kernel().prints && !launch.records &&
           std::ranges::all_of(report.findings, [](const sim::Finding& finding) {
               return finding.kind == sim::FindingKind::Race || finding.kind == sim::FindingKind::Nan;
           });
}

/// Whether two runs on a driver may well differ.
bool dependsOnOrder(const Launch& launch) {
    const Reflection& reflection = launch.bindings.kernel().reflection;
    const auto isAtomic = [](const auto& each) { return each.access.atomic; };
    return launch.records || std::ranges::any_of(reflection.blocks, isAtomic) ||
           std::ranges::any_of(reflection.images, isAtomic);
}

} // namespace

class Simulation::State {
public:
    State(SimRequest asked, Device& device, Listener listener)
        : request(std::move(asked)), device_(device), listener_(std::move(listener)) {}

    void beginFrame(Frame& frame, bool again) {
        if (again)
            result = atFrameStart_;
        else
            atFrameStart_ = result;
        build_ = &frame.build();
        runs_.clear();
        handled_.clear();
        result.dispatches.clear();
        threadsOnTheWay_ = 0;
        level_.reset();
        if (request.goal == Goal::FindWriter)
            provenance_.emplace(request, *build_);
    }

    bool dispatch(const Launch& launch, Frame& frame) {
        const std::string& pass = launch.pass.spec().name;
        const Kernel& source = launch.bindings.kernel();
        const DispatchInfo info{
            {pass, runs_[pass], launch.node, launch.level}, launch.groups, source.reflection.groupSize};
        handled_.insert(&launch.pass);
        const std::uint64_t groups = sim::Dispatch{launch.groups}.groupCount();
        if (groups == 0) {
            if (request.goal == Goal::Sanitize)
                result.report.add(sim::Coverage{pass});
            return true;
        }
        if (result.dispatches.size() < mostListedDispatches)
            result.dispatches.push_back(info);
        tick(launch.pass, info.id, 0, groups);
        const Work work{launch, info, kernels_.try_emplace(&source, source).first->second, frame.scope(),
                        groups};
        const bool done = result.cancelled                   ? false
                          : request.goal == Goal::Sanitize   ? sanitize(work)
                          : request.goal == Goal::FindWriter ? findWriter(work)
                                                             : inspect(work);
        stopIfCancelled();
        return done;
    }

    void finishRun(const Pass& pass) {
        const PassSpec& spec = pass.spec();
        const bool handled = handled_.erase(&pass) > 0;
        level_.reset();
        if (provenance_)
            provenance_->finishRun(pass, runs_[spec.name],
                                   handled || std::holds_alternative<GraphSpec>(spec.kind));
        ++runs_[spec.name];
        if (request.goal == Goal::Sanitize && runsKernels(spec) && !handled)
            result.report.notChecked(spec.name,
                                     std::holds_alternative<DrawSpec>(spec.kind)
                                         ? "draw passes are not simulated"
                                     : std::holds_alternative<GraphSpec>(spec.kind) ? "none of its nodes ran"
                                                                                    : "OpenCL needs Oclgrind",
                                     pass.where());
        stopIfCancelled();
    }

    void endFrame() {
        if (provenance_) {
            const Provenance::Origin origin = provenance_->answer();
            result.writer = origin.writer;
            result.dispatch = origin.dispatch;
            result.note = origin.writer ? "" : origin.note;
        } else if (request.goal == Goal::Inspect && !result.inspection && result.note.empty()) {
            result.note =
                fmt::format("This frame has no such dispatch of a GLSL or HLSL kernel in pass '{}'.",
                            request.dispatch.pass);
        }
    }

    void endEarly(const std::string& reason) {
        if (request.goal != Goal::Sanitize && !result.inspection && result.note.empty())
            result.note = fmt::format("No answer: {}.", reason);
        if (request.goal != Goal::Sanitize || !build_)
            return;
        for (const PassSpec* spec : build_->specs)
            if (spec->name == progress_.dispatch.pass)
                result.report.add({spec->name, sim::Coverage::State::Partial, 0, 0, spec->where, reason});
            else if (runsKernels(*spec) &&
                     std::ranges::count(result.report.coverage, spec->name, &sim::Coverage::pass) == 0)
                result.report.notChecked(spec->name, reason, spec->where);
    }

    void add(const Pass& pass, const DispatchId& id, const sim::SanitizerReport& report) {
        handled_.insert(&pass);
        result.report.add(report);
        const bool news = result.foundIn.size() < result.report.findings.size();
        result.foundIn.resize(result.report.findings.size(), id);
        if (news)
            tell(true);
    }

    DispatchId idOf(const Pass& pass) { return {pass.spec().name, runs_[pass.spec().name]}; }

    bool tick(const Pass& pass, const DispatchId& id, std::uint64_t groupsDone, std::uint64_t groups) {
        const bool newPass = id.pass != progress_.dispatch.pass;
        if (groupsDone == 0 || now() >= nextReport_) {
            progress_ = {id, groupsDone, groups};
            device_.onActivity(fmt::format("simulating pass '{}'", id.pass), pass.where());
        }
        if (now() >= nextReport_)
            tell(newPass);
        return !result.cancelled;
    }

    const SimRequest request;
    SimResult result;

private:
    struct Work {
        const Launch& launch;
        const DispatchInfo& info;
        const SimulatedKernel& kernel;
        const LessonScope& scope;
        std::uint64_t groups;
    };
    using Runner = std::function<sim::Outcome(const sim::Subject&, HostInputs&)>;

    void tell(bool withResult) {
        nextReport_ = now() + secondsBetweenReports;
        SimProgress progress = progress_;
        if (withResult)
            progress.soFar = result;
        if (listener_ && !listener_(progress))
            result.cancelled = true;
    }

    void stopIfCancelled() const {
        if (result.cancelled)
            throw SimulationEnded{};
    }

    /// Gives the runner fresh copies of the inputs. If it ran every group and `keep` is set, they go back.
    sim::Outcome run(const Work& work, bool keep, const Runner& runner) {
        if (const std::optional<Diagnostic>& refusal = work.kernel.decoded().unsupported)
            return {.ending = sim::Ending::Unsupported, .where = refusal->where, .message = refusal->message};
        HostInputs inputs(work.launch.bindings, work.kernel.decoded(), work.scope);
        inputs.dispatch.groups = work.launch.groups;
        if (device_.info().subgroupSize > 0)
            inputs.dispatch.subgroupSize = device_.info().subgroupSize;
        inputs.dispatch.progress = [&](std::uint64_t done, std::uint64_t all) {
            return tick(work.launch.pass, work.info.id, done, all);
        };
        if (work.launch.records)
            work.launch.records->start = inputs.arena();
        sim::Outcome outcome =
            runner(work.kernel.subject(inputs.dispatch, work.info.id.pass, work.launch.records), inputs);
        if (keep && outcome.groupsDone == work.groups)
            inputs.upload();
        return outcome;
    }

    bool sanitize(const Work& work) {
        const bool hasNan =
            std::ranges::count(result.report.findings, sim::FindingKind::Nan, &sim::Finding::kind) > 0;
        sim::SanitizerReport report;
        bool standsIn = false;
        const sim::Outcome outcome = run(work, false, [&](const sim::Subject& subject, HostInputs& inputs) {
            inputs.dispatch.onlyGroups = sampleOfGroups(work.groups, request.mostGroups);
            sim::SanitizeOptions options{.firstNan = request.firstNan && !hasNan, .node = work.info.id.node};
            if (work.launch.records) {
                options.level = &historyOf(work.info.id.level);
                options.resources = inputs.resourceNames();
            }
            sim::Outcome ran = sim::sanitize(subject, report, options);
            standsIn = ran.groupsDone == work.groups && !needsDriver(work.launch, report);
            if (standsIn)
                inputs.upload();
            return ran;
        });
        if (report.coverage.empty())
            report.add({work.info.id.pass, sim::Coverage::State::Unsupported, 0, work.groups, outcome.where,
                        outcome.message});
        if (result.cancelled)
            report.coverage[0].reason = "the run was cancelled";
        for (sim::Finding& finding : report.findings)
            work.kernel.explain(finding);
        add(work.launch.pass, work.info.id, report);
        return standsIn;
    }

    sim::History& historyOf(int level) {
        if (!level_ || level != levelNumber_)
            level_.emplace();
        levelNumber_ = level;
        return *level_;
    }

    bool findWriter(const Work& work) {
        const std::vector<Resource*> watched = provenance_->watchedIn(work.launch.pass);
        if (watched.empty())
            return passOver(work);
        sim::Outcome outcome;
        for (Resource* resource : watched) {
            std::optional<sim::Writer> writer;
            outcome =
                run(work, resource == watched.back(), [&](const sim::Subject& subject, HostInputs& inputs) {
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

    bool inspect(const Work& work) {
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

    /// A dispatch that only leads to the one of interest. Simulating it gives the same inputs there each
    /// time, and survives a kernel that would crash the driver.
    bool passOver(const Work& work) {
        threadsOnTheWay_ += work.groups * work.kernel.decoded().threads();
        if (threadsOnTheWay_ > mostThreadsOnTheWay && !dependsOnOrder(work.launch))
            return false;
        return run(work, true, [](const sim::Subject& subject, HostInputs&) {
                   return sim::simulate(subject.kernel, subject.dispatch);
               }).groupsDone == work.groups;
    }

    Device& device_;
    Listener listener_;
    const Build* build_ = nullptr;
    std::map<const Kernel*, SimulatedKernel> kernels_;
    SimResult atFrameStart_;
    std::map<std::string, int> runs_; ///< Finished in this frame, by pass.
    std::set<const Pass*> handled_;   ///< In their present run.
    std::uint64_t threadsOnTheWay_ = 0;
    std::optional<Provenance> provenance_;
    std::optional<sim::History> level_; ///< Of the graph that is running.
    int levelNumber_ = 0;
    SimProgress progress_;
    double nextReport_ = 0;
};

Simulation::Simulation(SimRequest request, Device& device, Listener listener)
    : state_(std::make_unique<State>(std::move(request), device, std::move(listener))) {}

Simulation::~Simulation() = default;

const SimRequest& Simulation::request() const {
    return state_->request;
}

const SimResult& Simulation::result() const {
    return state_->result;
}

void Simulation::beginFrame(Frame& frame, bool again) {
    state_->beginFrame(frame, again);
}

bool Simulation::dispatch(const Launch& launch, Frame& frame) {
    return state_->dispatch(launch, frame);
}

void Simulation::finishRun(const Pass& pass) {
    state_->finishRun(pass);
}

void Simulation::endFrame() {
    state_->endFrame();
}

void Simulation::endEarly(const std::string& reason) {
    state_->endEarly(reason);
}

void Simulation::add(const Pass& pass, const sim::SanitizerReport& report) {
    state_->add(pass, state_->idOf(pass), report);
}

bool Simulation::tick(const Pass& pass, std::uint64_t groupsDone, std::uint64_t groups) {
    return state_->tick(pass, state_->idOf(pass), groupsDone, groups);
}

} // namespace gpulab
