#include "runtime/debug/simulation.h"

#include "base/clock.h"
#include "device/virtual/sim_inputs.h"
#include "lesson/pass_language.h"
#include "runtime/debug/simulation_state.h"
#include "runtime/frame.h"

namespace gpulab {
namespace {

constexpr double secondsBetweenReports = 0.05;
constexpr std::size_t mostListedDispatches = 1000;

/// Adds the kernel passes that the params have not turned off.
void addPassesInUse(const std::vector<PassSpec>& specs, const LessonScope& scope,
                    std::vector<const PassSpec*>& found) {
    for (const PassSpec& spec : specs) {
        if (spec.when && scope.isFixed(*spec.when) && spec.when->evaluate(scope) == 0)
            continue;
        if (const auto* loop = std::get_if<LoopSpec>(&spec.kind))
            addPassesInUse(loop->passes, scope, found);
        else if (runsKernels(spec))
            found.push_back(&spec);
    }
}

} // namespace

void Simulation::State::beginFrame(Frame& frame, bool again) {
    if (again) {
        result = atFrameStart_;
        kernels_.clear(); // A pass may have got new ones.
    } else {
        atFrameStart_ = result;
    }
    build_ = &frame.build();
    runs_.clear();
    handled_.clear();
    result.dispatches.clear();
    threadsOnTheWay_ = 0;
    level_.reset();
    if (request.goal == Goal::FindWriter)
        provenance_.emplace(request, *build_);
}

bool Simulation::State::dispatch(const Launch& launch) {
    const std::string& pass = launch.pass.spec().name;
    const Kernel& source = launch.kernel;
    DispatchInfo info{{pass, runs_[pass], launch.node, launch.level}, {}, source.reflection.groupSize};
    std::ranges::copy(launch.groups, info.groups.begin());
    if (launch.draw) {
        info.groups = rasterOf(*launch.draw).tiles();
        info.groupSize = {sim::tileSide, sim::tileSide, 1};
    }
    const sim::LaunchShape shape = launch.grid ? shapeOf(launch.bindings, *launch.grid) : sim::LaunchShape{};
    if (launch.grid)
        info.groupSize = shape.groupSize;
    handled_.insert(&launch.pass);
    const std::uint64_t groups = sim::Dispatch{info.groups}.groupCount();
    if (groups == 0) {
        if (request.goal == Goal::Sanitize)
            result.report.add(sim::Coverage{pass});
        return true;
    }
    if (result.dispatches.size() < mostListedDispatches)
        result.dispatches.push_back(info);
    tick(launch.pass, info.id, 0, groups);
    const Work work{launch, info, kernels_.try_emplace({&source, shape}, source, shape).first->second,
                    groups};
    const bool done = result.cancelled                   ? false
                      : request.goal == Goal::Sanitize   ? sanitize(work)
                      : request.goal == Goal::FindWriter ? findWriter(work)
                                                         : inspect(work);
    stopIfCancelled();
    return done;
}

void Simulation::State::finishRun(const Pass& pass) {
    const PassSpec& spec = pass.spec();
    const bool handled = handled_.erase(&pass) > 0;
    level_.reset();
    if (provenance_)
        provenance_->finishRun(pass, runs_[spec.name],
                               handled || std::holds_alternative<GraphSpec>(spec.kind));
    ++runs_[spec.name];
    const bool draws = std::holds_alternative<DrawSpec>(spec.kind);
    if (request.goal == Goal::Sanitize && runsKernels(spec) && !handled)
        result.report.add(sim::Coverage{.pass = spec.name,
                                        .state = sim::Coverage::State::NotChecked,
                                        .where = pass.where(),
                                        .reason = draws ? "draws with a vertex stage are not simulated"
                                                        : "none of its nodes ran",
                                        .excused = draws});
    stopIfCancelled();
}

void Simulation::State::endFrame() {
    if (provenance_) {
        const Provenance::Origin origin = provenance_->answer();
        result.writer = origin.writer;
        result.dispatch = origin.dispatch;
        result.note = origin.writer ? "" : origin.note;
    } else if (request.goal == Goal::Inspect && !result.inspection && result.note.empty()) {
        result.note =
            fmt::format("This frame has no such dispatch of a kernel in pass '{}'.", request.dispatch.pass);
    }
}

void Simulation::State::endEarly(const std::string& reason) {
    if (request.goal != Goal::Sanitize && !result.inspection && result.note.empty())
        result.note = fmt::format("No answer: {}.", reason);
    if (request.goal != Goal::Sanitize || !build_)
        return;
    std::vector<const PassSpec*> inUse;
    addPassesInUse(build_->lesson.passes, build_->scope, inUse);
    for (const PassSpec* spec : inUse)
        if (spec->name == progress_.dispatch.pass)
            result.report.add({spec->name, sim::Coverage::State::Partial, 0, 0, spec->where, reason});
        else if (std::ranges::count(result.report.coverage, spec->name, &sim::Coverage::pass) == 0)
            result.report.notChecked(spec->name, reason, spec->where);
}

void Simulation::State::add(const Pass& pass, const DispatchId& id, const sim::SanitizerReport& report) {
    handled_.insert(&pass);
    result.report.add(report);
    const bool news = result.foundIn.size() < result.report.findings.size();
    result.foundIn.resize(result.report.findings.size(), id);
    if (news)
        tell(true);
    if (request.endsAtBadAccess &&
        std::ranges::count(report.findings, sim::FindingKind::OutOfBounds, &sim::Finding::kind) > 0)
        throw SimulationEnded{};
}

bool Simulation::State::tick(const Pass& pass, const DispatchId& id, std::uint64_t groupsDone,
                             std::uint64_t groups) {
    const bool newPass = id.pass != progress_.dispatch.pass;
    if (groupsDone == 0 || now() >= nextReport_) {
        progress_ = {id, groupsDone, groups};
        devices_.onActivity(fmt::format("simulating pass '{}'", id.pass), pass.where());
    }
    if (now() >= nextReport_)
        tell(newPass);
    return !result.cancelled;
}

void Simulation::State::tell(bool withResult) {
    nextReport_ = now() + secondsBetweenReports;
    SimProgress progress = progress_;
    if (withResult)
        progress.soFar = result;
    if (listener_ && !listener_(progress))
        result.cancelled = true;
}

void Simulation::State::stopIfCancelled() const {
    if (result.cancelled)
        throw SimulationEnded{};
}

Simulation::Simulation(SimRequest request, Devices& devices, Listener listener)
    : state_(std::make_unique<State>(std::move(request), devices, std::move(listener))) {}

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

bool Simulation::dispatch(const Launch& launch) {
    return state_->dispatch(launch);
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

} // namespace gpulab
