#include "runtime/frame.h"

#include "base/clock.h"
#include "base/limits.h"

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

Frame::Frame(Build& build, Device& device, std::vector<Capture>& captures)
    : build_(build), device_(device), captures_(captures), ran_(build.specs.size()) {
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
    device_.watchdog().disarm();
    volatile GuardMemory& guard = device_.guard().memory();
    guard.stop = 0;
    guard.report = 0;
}

Timings Frame::runAll() {
    scope().iteration = 0;
    // Restoring the resources is not part of the frame's time.
    glFinish();
    const double start = now();
    for (const auto& pass : build_.passes)
        run(*pass);
    glFinish();
    const double wallSeconds = now() - start;
    gl::checkErrors("running the frame", {build_.lesson.file});
    checkGuard();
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
        timed(pass, [&] { pass.execute(*this); });
        if (!spec.bytes)
            timing.bytes += pass.bytesMoved();
        finishRun(pass);
    }
    once_ = wasOnce;
}

void Frame::timed(const Pass& pass, const std::function<void()>& work) {
    device_.onActivity(pass.activity(), pass.where());
    if (guarded_ && !device_.info().cappedLoops)
        device_.watchdog().arm(loopLimitSeconds);
    device_.stopwatch().resume();
    work();
    device_.stopwatch().lap(pass.index());
    // Asking a GPU's driver after every pass would stall its thread.
    if (device_.info().software)
        gl::checkErrors(pass.activity(), pass.where());
    if (device_.guard().memory().report != 0) {
        glFinish();
        checkGuard();
    }
}

void Frame::untimed(const std::function<void()>& work) {
    work();
    device_.stopwatch().skip();
    device_.stopwatch().resume();
}

void Frame::finishRun(const Pass& pass) {
    if (++runs_ > limits::passesPerFrame)
        failInput(pass.spec().where,
                  fmt::format("the frame runs more than {} passes", formatCount(limits::passesPerFrame)));
    const auto run = static_cast<int>(timings_[pass.index()].runs++);
    for (Capture& capture : captures_) {
        const Probe& probe = capture.probe;
        if (probe.after != pass.spec().name || (probe.iteration >= 0 && probe.iteration != run))
            continue;
        Storage& source = build_.resources.at(probe.resource)->storage();
        if (!capture.copy || capture.copy->form() != source.form())
            capture.copy.emplace(source.form());
        capture.copy->copyFrom(source);
        capture.taken = true;
        device_.stopwatch().skip();
    }
}

void Frame::checkGuard() const {
    const volatile GuardMemory& guard = device_.guard().memory();
    const std::uint32_t report = guard.report;
    const std::uint32_t index = guard.pass;
    if (report == 0 || index >= ran_.size() || !ran_[index])
        return;
    const Pass& pass = *ran_[index];
    failKernel(
        pass.loopPlace(report & 0xffff),
        device_.info().cappedLoops
            ? fmt::format(
                  "this loop did not end in pass '{}': it is endless, or it reached llvmpipe's cap of 65,535 "
                  "iterations, which counts all loops of eight neighbouring threads together",
                  pass.spec().name)
            : fmt::format(
                  "this loop did not end in pass '{}', so the loop guard stopped it after a second. If it "
                  "is only slow, turn the guard off (Run menu, or --no-guard)",
                  pass.spec().name));
}

Timings Frame::collectTimings(double wallSeconds) {
    std::vector<double> own(timings_.size());
    device_.stopwatch().collect(own);
    Timings result{timings_, {"total", 0, 1}, wallSeconds * 1e3, 1, guarded_};
    // Backwards, so that a loop's passes are complete before the loop is.
    for (std::size_t i = own.size(); i-- > 0;) {
        PassTiming& pass = result.passes[i];
        pass.ms = own[i];
        for (std::size_t inner = i + 1; inner < own.size() && result.passes[inner].depth > pass.depth;
             ++inner)
            if (result.passes[inner].depth == pass.depth + 1) {
                pass.ms += result.passes[inner].ms;
                pass.bytes += build_.specs[i]->bytes ? 0 : result.passes[inner].bytes;
            }
        pass.lowMs = pass.highMs = pass.ms;
        result.total.ms += own[i];
    }
    result.total.lowMs = result.total.highMs = result.total.ms;
    return result;
}

} // namespace gpulab
