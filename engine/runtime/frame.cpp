#include "runtime/frame.h"

#include "base/clock.h"
#include "base/limits.h"
#include "runtime/debug/simulation.h"
#include "runtime/passes/graph_pass.h"

#include <cmath>
#include <utility>

namespace gpulab {
namespace {

std::string conditionOf(const PassSpec& spec, const Lesson& lesson) {
    // The name of a `let` would say little.
    const NamedValues* let = spec.when ? findNamed(lesson.lets, spec.when->text()) : nullptr;
    const std::string when = spec.when ? " when " + (let ? let->values[0] : *spec.when).text() : "";
    return spec.once ? "only after a load or a reset" + when : spec.when ? "only" + when : "";
}

void listPasses(const Lesson& lesson, const std::vector<PassSpec>& specs, int depth,
                std::vector<PassTiming>& timings) {
    for (const PassSpec& spec : specs) {
        // It is taken back from those that run.
        timings.push_back({.name = spec.name, .depth = depth, .whyNotRun = conditionOf(spec, lesson)});
        if (const auto* loop = std::get_if<LoopSpec>(&spec.kind))
            listPasses(lesson, loop->passes, depth + 1, timings);
    }
}

/// A `once` pass that seeds persistent state follows that state alone: a scratch resource is restored
/// every frame, and must not make the pass wipe the state.
bool isDue(const Pass& pass, const Lesson& lesson) {
    const auto persists = [&](const Resource* each) {
        return findNamed(lesson.resources, each->name())->persist;
    };
    const std::vector<Resource*>& written = pass.writes();
    const bool seedsState = std::any_of(written.begin(), written.end(), persists);
    return std::any_of(written.begin(), written.end(), [&](const Resource* each) {
        return each->fresh() && (!seedsState || persists(each));
    });
}

} // namespace

Frame::Frame(Build& build, Devices& devices, std::vector<Capture>& captures, Simulation* simulation)
    : build_(build), devices_(devices), captures_(captures), simulation_(simulation),
      ran_(build.specs.size()), accounts_(build.specs.size()) {
    for (const GraphPass* graph : build.graphs)
        nodeAccounts_[graph->index()] = std::exchange(accounts_, accounts_ + graph->topology().nodes.size());
    listPasses(build.lesson, build.lesson.passes, 0, timings_);
    for (Device* device : devices.opened())
        device->stopwatch().reset();
    for (Capture& capture : captures) {
        capture.taken = false;
        capture.hostCopy.reset();
    }
}

Frame::~Frame() {
    // After an error, kernels may still be running; the guard must outlast them.
    for (Device* device : devices_.opened()) {
        device->finish();
        device->stopWatching();
    }
    // Taking a report clears it for the next frame.
    for (Device* device : watched_)
        device->takeStoppedLoop();
}

Timings Frame::runAll() {
    scope().iteration = 0;
    // Restoring the resources is not part of the frame's time.
    finishWork();
    const double start = now();
    for (const auto& pass : build_.passes)
        run(*pass);
    finishWork();
    const double wallSeconds = now() - start;
    for (Device* device : devices_.opened()) {
        device->check("running the frame", {build_.lesson.file});
        device->stopWatching();
        checkGuard(*device);
    }
    return collectTimings(wallSeconds);
}

void Frame::run(Pass& pass) {
    const PassSpec& spec = pass.spec();
    PassTiming& timing = timings_[pass.index()];
    if (spec.when && spec.when->evaluate(scope()) == 0)
        return;
    if (spec.once && (timing.runs > 0 || !isDue(pass, build_.lesson)))
        return;
    ran_[pass.index()] = &pass;
    const bool wasOnce = std::exchange(once_, once_ || spec.once);
    if (spec.bytes)
        timing.bytes += spec.bytes->evaluate(scope());

    if (pass.isLoop()) {
        pass.execute(*this);
    } else {
        for (Resource* resource : pass.writes())
            resource->noteWrite(once_);
        Device* device = pass.device() ? pass.device() : &devices_.chosen();
        build_.devices.insert(device);
        timing.launchMs += measured ? devices_.launchCost(*device) : 0;
        timing.whyVirtual = pass.whyVirtual();
        warnOfRoundedGroups(spec);
        bringResources(pass);
        pass.execute(*this);
        if (!spec.bytes)
            timing.bytes += pass.bytesMoved();
        finishRun(pass);
    }
    once_ = wasOnce;
}

void Frame::finishWork() {
    for (Device* device : devices_.opened())
        device->finish();
}

void Frame::skipClocks() {
    for (Device* device : devices_.opened())
        device->stopwatch().skip();
}

void Frame::bringResources(const Pass& pass) {
    for (const Pass::Need& need : pass.needs()) {
        Storage& storage = need.resource->storage();
        if (storage.isAt(pass.homeOf(need)))
            continue;
        // Through the host, and so on the host's clock.
        finishWork();
        const double start = now();
        if (storage.bring(pass.homeOf(need))) {
            finishWork();
            copies_.ms += (now() - start) * 1e3;
            copies_.bytes += static_cast<double>(storage.desc().shape.bytes());
            ++copies_.runs;
        }
        skipClocks();
    }
    for (const Pass::Need& need : pass.needs())
        if (need.writes)
            need.resource->storage().writtenAt(pass.homeOf(need));
}

void Frame::on(Device& device, const Pass& pass, const std::function<void()>& work, bool writes) {
    // Devices may share one chip, so each would slow the other's clock.
    if (Device* before = std::exchange(current_, &device); before && before != &device) {
        before->finish();
        before->stopWatching();
        skipClocks();
    }
    devices_.onActivity(pass.activity(), pass.where());
    watch(pass);
    device.stopwatch().resume();
    locatingErrors(pass.where(), work);
    // Even without writes, a later kernel's stores could overtake this pass's reads.
    device.barrier(writes ? Barrier::Everything : Barrier::Kernels);
    device.stopwatch().lap(pass.index());
    // A crash on a CPU must happen while its pass is the current one. Asking a GPU's driver would stall it.
    if (device.info().software) {
        device.finish();
        device.stopWatching();
        device.check(pass.activity(), pass.where());
    }
    if (device.hasStoppedLoop())
        await(device);
}

bool Frame::simulate(const Launch& launch) {
    current_->barrier(Barrier::Everything);
    await(*current_);
    // The simulator takes far longer than the loop guard allows a driver.
    current_->stopWatching();
    const bool done = simulation_->dispatch(launch);
    devices_.onActivity(launch.pass.activity(), launch.pass.where());
    watch(launch.pass);
    current_->stopwatch().resume();
    return done;
}

void Frame::untimed(const std::function<void()>& work) {
    work();
    current_->stopwatch().skip();
    current_->stopwatch().resume();
}

const Pipeline& Frame::pipelineOf(const Pass& pass, const Kernel& kernel) {
    PlainPipeline* const plain = kernel.plain.get();
    if (!plain)
        return *kernel.pipeline;
    // Elsewhere a hang only costs the worker.
    const bool mayFreezeDisplay = build_.guard && plain->mayWait && devices_.holdsUpDisplay(*kernel.device);
    if (knownToEnd && !mayFreezeDisplay) {
        if (const std::optional<PipelineDesc> desc = std::exchange(plain->unbuilt, std::nullopt)) {
            Diagnostics toldBefore;
            untimed([&] { plain->built = kernel.device->build(*desc, toldBefore); });
            watch(pass);
            hasCompiled = true;
        }
        if (plain->built)
            return *plain->built;
    }
    guarded_ = timings_[pass.index()].guarded = build_.guard;
    return *kernel.pipeline;
}

double Frame::secondsAllowed(const Device& device) const {
    const LoopLimit& limit = build_.loopLimit;
    return devices_.holdsUpDisplay(device) && !limit.freezesDisplay
               ? std::min(limit.seconds, LoopLimit::brief)
               : limit.seconds;
}

void Frame::watch(const Pass& pass) {
    if (pass.hasLoops())
        watched_.insert(current_);
    // On a GPU an earlier pass may still be running, so any pass moves the deadline.
    if (build_.guard && watched_.contains(current_))
        current_->watch(secondsAllowed(*current_));
}

void Frame::warnOfRoundedGroups(const PassSpec& spec) {
    const auto* compute = std::get_if<ComputeSpec>(&spec.kind);
    if (!compute || measured)
        return;
    for (const Expression& count : compute->groups)
        if (count.losesFraction(scope()) &&
            std::ranges::count(build_.frameWarnings, count.where(), &Diagnostic::where) == 0)
            build_.frameWarnings.push_back(
                {Severity::Warning, count.where(),
                 fmt::format("in pass '{}', {:.7g} groups (\"{}\") became {}, so part of the work has no "
                             "thread. Write "
                             "ceil(...) or use \"threads\"; floor(...) says that you mean it",
                             spec.name, count.evaluate(scope()), count.text(),
                             std::floor(count.evaluate(scope())))});
}

void Frame::lap(const Pass& pass, std::optional<std::size_t> node) {
    current_->stopwatch().lap(node ? nodeAccounts_.at(pass.index()) + *node : pass.index());
}

void Frame::await(Device& device) {
    device.finish();
    skipClocks();
    if (device.hasStoppedLoop())
        checkGuard(device);
}

void Frame::noteMistake(const Error& error) {
    // Later mistakes may well follow from the first.
    if (!mistakes_)
        mistakes_ = error;
}

void Frame::finishRun(const Pass& pass) {
    if (++runs_ > limits::passesPerFrame)
        failInput(pass.spec().where,
                  fmt::format("the frame runs more than {} passes", formatCount(limits::passesPerFrame)));
    if (simulation_)
        simulation_->finishRun(pass);
    const auto run = static_cast<int>(timings_[pass.index()].runs++);
    for (Capture& capture : captures_) {
        const Probe& probe = capture.probe;
        if (probe.after != pass.spec().name || (probe.iteration >= 0 && probe.iteration != run))
            continue;
        Storage& source = build_.resources.at(probe.resource)->storage();
        if (!capture.copy || capture.copy->desc() != source.desc())
            capture.copy = source.sibling();
        capture.copy->copyFrom(source);
        capture.taken = true;
        skipClocks();
    }
}

void Frame::runAgainOnVirtualGpu(Pass& pass, const std::string& why) {
    pass.moveToVirtualGpu(devices_, why);
    build_.mixesHomes = true;
    throw RunAgain{};
}

void Frame::checkGuard(Device& device) {
    const std::optional<StoppedLoop> stopped =
        watched_.erase(&device) > 0 ? device.takeStoppedLoop() : std::nullopt;
    if (!stopped || !ran_[stopped->tag % ran_.size()])
        return;
    Pass& pass = *ran_[stopped->tag % ran_.size()];
    const std::vector<Location>& loops = pass.kernel(stopped->tag / ran_.size())->loops;
    const Location where =
        stopped->number >= 1 && stopped->number <= loops.size() ? loops[stopped->number - 1] : pass.where();
    const std::string start = fmt::format("this loop did not end in pass '{}'", pass.spec().name);
    if (device.info().cappedLoops) {
        try {
            runAgainOnVirtualGpu(pass, "its loops pass llvmpipe's cap of 65,535 iterations");
        } catch (const CannotRun& refusal) {
            Diagnostics errors{
                {Severity::Error, where,
                 start +
                     ": it is endless, or it reached llvmpipe's cap of 65,535 iterations, which counts all "
                     "loops of eight neighbouring threads together"}};
            addUnique(errors, refusal.diagnostics());
            throw Error(Fault::Kernel, errors);
        }
    }
    const double seconds = secondsAllowed(device);
    const std::string remedy =
        seconds < build_.loopLimit.seconds
            ? "A display depends on this GPU, so if it is only slow, use --device software or --no-guard"
            : build_.loopLimit.remedy;
    throw Error(Fault::Kernel, where,
                fmt::format("{} within {:.3g} s, so the loop guard stopped it{}{}", start, seconds,
                            remedy.empty() ? "" : ". ", remedy),
                Symptom::LoopStopped);
}

} // namespace gpulab
