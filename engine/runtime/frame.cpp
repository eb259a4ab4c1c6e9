#include "runtime/frame.h"

#include "base/clock.h"
#include "base/limits.h"
#include "runtime/passes/graph_pass.h"
#include "runtime/simulation/simulation.h"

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

Frame::Frame(Build& build, Device& device, std::vector<Capture>& captures, Simulation* simulation)
    : build_(build), device_(device), captures_(captures), simulation_(simulation),
      queue_(build.usesOpenCl ? device.openCl() : nullptr), ran_(build.specs.size()),
      accounts_(build.specs.size()) {
    for (const GraphPass* graph : build.graphs)
        nodeAccounts_[graph->index()] = std::exchange(accounts_, accounts_ + graph->topology().nodes.size());
    listPasses(build.lesson.passes, 0, timings_);
    device.stopwatch().reset();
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
    checkGuard(guard.report, guard.pass, device_.info().cappedLoops);
    if (queue_ && guarded_) {
        device_.stopWatching();
        const GuardMemory report = queue_->takeGuardReport();
        openClReportTaken_ = true;
        checkGuard(report.report, report.pass, false);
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
            copies_.bytes += static_cast<double>(storage.form().shape.bytes());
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
    if (guarded_)
        onGl ? device_.watchGl() : device_.watchOpenCl();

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
    if (guarded_)
        device_.watchGl();
    device_.stopwatch().resume();
    return done;
}

void Frame::untimed(const std::function<void()>& work) {
    work();
    device_.stopwatch().skip();
    device_.stopwatch().resume();
}

bool Frame::mayStall(const Pass& pass) const {
    constexpr std::size_t firstRuns = 16;
    return !measured && timings_[pass.index()].runs < firstRuns;
}

void Frame::lap(const Pass& pass, std::optional<std::size_t> node) {
    device_.stopwatch().lap(node ? nodeAccounts_.at(pass.index()) + *node : pass.index());
}

void Frame::awaitGl() {
    glFinish();
    skipClocks();
    const volatile GuardMemory& guard = device_.guard().memory();
    checkGuard(guard.report, guard.pass, device_.info().cappedLoops);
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
        if (!capture.copy || capture.copy->form() != source.form())
            capture.copy = source.sibling();
        capture.copy->copyFrom(source);
        capture.taken = true;
        skipClocks();
    }
}

void Frame::checkGuard(std::uint32_t report, std::uint32_t tag, bool capped) const {
    if (report == 0 || !ran_[tag % ran_.size()])
        return;
    const Pass& pass = *ran_[tag % ran_.size()];
    failKernel(
        pass.loopPlace(report & 0xffff, tag / ran_.size()),
        capped
            ? fmt::format(
                  "this loop did not end in pass '{}': it is endless, or it reached llvmpipe's cap of 65,535 "
                  "iterations, which counts all loops of eight neighbouring threads together",
                  pass.spec().name)
            : fmt::format(
                  "this loop did not end in pass '{}', so the loop guard stopped it after a second. If it "
                  "is only slow, turn the guard off (Run menu, or --no-guard)",
                  pass.spec().name));
}

} // namespace gpulab
