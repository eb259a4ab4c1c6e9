#include "runtime/frame.h"

#include "base/clock.h"
#include "base/limits.h"
#include "runtime/debug/simulation.h"
#include "runtime/passes/graph_pass.h"

#include <cmath>

namespace gpulab {
namespace {

void listPasses(const std::vector<PassSpec>& specs, int depth, std::vector<PassTiming>& timings) {
    for (const PassSpec& spec : specs) {
        timings.push_back({spec.name, depth});
        if (const auto* loop = std::get_if<LoopSpec>(&spec.kind))
            listPasses(loop->passes, depth + 1, timings);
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

Frame::Frame(Build& build, Devices& device, std::vector<Capture>& captures, Simulation* simulation)
    : build_(build), device_(device), captures_(captures), simulation_(simulation),
      queue_(build.usesOpenCl ? device.openCl() : nullptr), ran_(build.specs.size()),
      accounts_(build.specs.size()) {
    for (const GraphPass* graph : build.graphs)
        nodeAccounts_[graph->index()] = std::exchange(accounts_, accounts_ + graph->topology().nodes.size());
    listPasses(build.lesson.passes, 0, timings_);
    device.stopwatch().reset();
    if (queue_)
        queue_->setLoopLimit(secondsAllowed(true));
    for (Capture& capture : captures) {
        capture.taken = false;
        capture.hostCopy.reset();
    }
}

Frame::~Frame() {
    // After an error, kernels may still be running; the guard must outlast them.
    glFinish();
    if (queue_)
        cl::api().clFinish(queue_->get());
    device_.stopWatching();
    if (queue_) {
        queue_->resetLaps();
        // Taking the report clears it for the next frame.
        if (guarded_ && !openClReportTaken_)
            queue_->takeGuardReport();
    }
    device_.guard().memory().report = 0;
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
    gl::checkErrors("running the frame", {build_.lesson.file});
    const volatile GuardMemory& guard = device_.guard().memory();
    checkGuard(guard.report, guard.pass, false);
    if (queue_ && guarded_) {
        device_.stopWatching();
        const GuardMemory report = queue_->takeGuardReport();
        openClReportTaken_ = true;
        checkGuard(report.report, report.pass, true);
    }
    return collectTimings(wallSeconds);
}

void Frame::run(Pass& pass) {
    const PassSpec& spec = pass.spec();
    if (spec.when && spec.when->evaluate(scope()) == 0)
        return;
    if (spec.once && (timings_[pass.index()].runs > 0 || !isDue(pass, build_.lesson)))
        return;
    ran_[pass.index()] = &pass;
    const bool wasOnce = std::exchange(once_, once_ || spec.once);
    PassTiming& timing = timings_[pass.index()];
    if (spec.bytes)
        timing.bytes += spec.bytes->evaluate(scope());

    if (pass.isLoop()) {
        pass.execute(*this);
    } else {
        for (Resource* resource : pass.writes())
            resource->noteWrite(once_);
        guarded_ |= pass.guarded();
        timing.guarded = pass.guarded();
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
    glFinish();
    if (queue_)
        queue_->finish("running the frame");
}

void Frame::skipClocks() {
    device_.stopwatch().skip();
    if (queue_)
        queue_->skip();
}

void Frame::bringResources(const Pass& pass) {
    for (const Pass::Need& need : pass.needs()) {
        Storage& storage = need.resource->storage();
        if (storage.isAt(need.place))
            continue;
        // Through the host, and so on the host's clock.
        finishWork();
        const double start = now();
        if (storage.bring(need.place)) {
            finishWork();
            copies_.ms += (now() - start) * 1e3;
            copies_.bytes += static_cast<double>(storage.desc().shape.bytes());
            ++copies_.runs;
        }
        skipClocks();
    }
    for (const Pass::Need& need : pass.needs())
        if (need.writes)
            need.resource->storage().writtenAt(need.place);
}

void Frame::on(Place place, const Pass& pass, const std::function<void()>& work) {
    const bool onGl = place == Place::Gl;
    // The two sides share one chip, so each would slow the other's clock.
    if (std::exchange(lastOnGl_, onGl).value_or(onGl) != onGl) {
        finishWork();
        device_.stopWatching();
        skipClocks();
    }
    device_.onActivity(pass.activity(), pass.where());
    watch(place);

    if (!onGl) {
        // A resource may still lie where the build before this one left it.
        queue_ = device_.openCl();
        queue_->charge(pass.index());
        work();
        queue_->charge(std::nullopt);
        // A crash on a CPU device must happen while its pass is the current one.
        if (!queue_->info().gpu) {
            queue_->finish(pass.activity());
            device_.stopWatching();
        }
        return;
    }
    device_.stopwatch().resume();
    work();
    // Without it, a later kernel's stores could overtake this pass's reads.
    if (!pass.endsWithBarrier())
        glMemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT | GL_SHADER_STORAGE_BARRIER_BIT);
    device_.stopwatch().lap(pass.index());
    // Asking a GPU's driver after every pass would stall its thread.
    if (device_.info().software)
        gl::checkErrors(pass.activity(), pass.where());
    if (device_.guard().memory().report != 0)
        awaitGl();
}

bool Frame::simulate(const Launch& launch) {
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    awaitGl();
    // The simulator takes far longer than the loop guard allows a driver.
    device_.stopWatching();
    const bool done = simulation_->dispatch(launch, *this);
    device_.onActivity(launch.pass.activity(), launch.pass.where());
    watch(Place::Gl);
    device_.stopwatch().resume();
    return done;
}

void Frame::untimed(const std::function<void()>& work) {
    work();
    device_.stopwatch().skip();
    device_.stopwatch().resume();
}

double Frame::secondsAllowed(bool openCl) const {
    const LoopLimit& limit = build_.loopLimit;
    return device_.holdsUpDisplay(openCl) && !limit.freezesDisplay ? std::min(limit.seconds, LoopLimit::brief)
                                                                   : limit.seconds;
}

void Frame::watch(Place place) {
    if (guarded_)
        device_.watch(place != Place::Gl, secondsAllowed(place != Place::Gl));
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
    device_.stopwatch().lap(node ? nodeAccounts_.at(pass.index()) + *node : pass.index());
}

void Frame::awaitGl() {
    glFinish();
    skipClocks();
    const volatile GuardMemory& guard = device_.guard().memory();
    checkGuard(guard.report, guard.pass, false);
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

void Frame::checkGuard(std::uint32_t report, std::uint32_t tag, bool openCl) const {
    if (report == 0 || !ran_[tag % ran_.size()])
        return;
    const Pass& pass = *ran_[tag % ran_.size()];
    const Location where = pass.loopLocation(report & 0xffff, tag / ran_.size());
    const std::string start = fmt::format("this loop did not end in pass '{}'", pass.spec().name);
    if (!openCl && device_.info().cappedLoops)
        throw Error(
            Fault::Kernel, where,
            start + ": it is endless, or it reached llvmpipe's cap of 65,535 iterations, which counts all "
                    "loops of eight neighbouring threads together");
    const double seconds = secondsAllowed(openCl);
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
