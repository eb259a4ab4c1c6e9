#include "worker/session.h"

#include "base/clock.h"
#include "runtime/devices.h"

namespace gpulab {
namespace {

/// A copy of a larger persistent resource each frame would slow the playing.
constexpr std::size_t rewindableWhilePlaying = std::size_t{100} << 20;

constexpr RepeatBudget glimpse{2, 9, 0.004};

std::vector<Probe> probesOf(const std::vector<ViewRequest>& views) {
    std::vector<Probe> probes;
    for (const ViewRequest& view : views) {
        probes.push_back(view.probe);
        if (view.minus)
            probes.push_back(*view.minus);
    }
    std::erase_if(probes, [](const Probe& probe) { return probe.after == pinnedMoment; });
    return probes;
}

} // namespace

Session::Session(Devices& devices) : devices_(devices), runtime_(devices) {}

Snapshot Session::update(const SessionState& state, const std::function<void(const Snapshot&)>& announce) {
    const bool reload = !state_ || state.load != state_->load || state.revision != state_->revision ||
                        state.pinned != state_->pinned;
    const bool reset = state_ && state.resets != state_->resets;
    std::vector<ViewRequest> views = state.views;
    devices_.checkNotLost("it was idle");
    if (reload) {
        const double start = now();
        Snapshot loaded{.device = devices_.info(), .load = runtime_.load(state.load)};
        loaded.loadMs = (now() - start) * 1e3;
        // On a lost device, a load fails for reasons that are not the lesson's.
        devices_.checkNotLost("loading the lesson");
        announce(loaded);
        inputs_ = loaded.load->watched;
        current_ = loaded.load->fault == Fault::None;
        needsTimings_ = false;
        // Until the window has seen the lesson, it shows the lesson's own views.
        if (views.empty() && loaded.load->lesson)
            for (const ViewSpec& view : loaded.load->lesson->views)
                views.push_back(
                    {.probe = view.probe,
                     .selection = {.layer = view.layer, .axis = view.axis, .projects = view.projects},
                     .excerpt = {.image = view.mode.value_or(ViewMode::Image) == ViewMode::Image}});
    }

    Snapshot snapshot{.answer = true};
    if (runtime_.loaded()) {
        const bool isTimingDue = state.playing && !devices_.info().software && now() >= nextTiming_;
        runtime_.setRewindable(true, state.playing && !isTimingDue ? rewindableWhilePlaying : SIZE_MAX);
        const bool newProbe = runtime_.setProbes(probesOf(views));
        if (reset)
            runtime_.reset();
        if (state.held) {
            healthy_ = needsTimings_ = false;
        } else if (current_ && (reload || reset || held_ || state.input != input_)) {
            const bool next = reset || state.input.frame != input_.frame;
            runPinned(state, reload, reset);
            runFrame(state.input, snapshot,
                     [&] { return next ? runtime_.advance(state.input) : runtime_.repeat(state.input); });
            // The first frame of a build also pays for the driver's late compiling.
            if (reload || !state.playing)
                snapshot.timings.reset();
            else if (snapshot.timings && snapshot.timings->guarded && !devices_.info().software)
                isTimingDue ? timeWhilePlaying(snapshot) : snapshot.timings.reset();
            needsTimings_ = snapshot.frameErrors == Diagnostics{} && !snapshot.timings;
            if (state.playing && now() >= nextPinnedTiming_)
                timePinned(snapshot);
        } else if (newProbe && healthy_) {
            runFrame(input_, snapshot, [&] { return runtime_.repeat(input_); });
            snapshot.timings.reset();
        }
    }
    if (snapshot.frameErrors)
        snapshot.printed = runtime_.takePrinted();
    playing_ = state.playing;
    held_ = state.held;
    updateViews(views, snapshot);
    state_ = state;
    return snapshot;
}

void Session::runFrame(const FrameInput& input, Snapshot& snapshot, const std::function<Timings()>& run) {
    input_ = input;
    const double start = now();
    try {
        snapshot.timings = run();
        snapshot.frameErrors.emplace();
    } catch (const Error& error) {
        if (error.fault() == Fault::Device)
            throw;
        snapshot.frameErrors = error.diagnostics();
        snapshot.symptom = error.symptom();
    }
    snapshot.frameWarnings = runtime_.frameWarnings();
    healthy_ = runtime_.frameIsComplete();
    if (healthy_) {
        snapshot.graphs = runtime_.graphs();
        snapshot.captures = runtime_.captureReports();
    }
    snapshot.frameMs = (now() - start) * 1e3;
}

void Session::runPinned(const SessionState& state, bool reload, bool reset) try {
    if (state.pinned.empty())
        return pinned_.reset();
    if (reload || !pinned_) {
        LoadRequest request = state.load;
        request.unsaved = state.pinned;
        request.solution = state.pinnedIsSolution;
        if (!pinned_)
            pinned_.emplace(devices_).setRewindable(true);
        if (const LoadReport report = pinned_->load(request); report.fault != Fault::None)
            throw Error(report.fault, report.diagnostics);
        pinnedProblem_.clear();
    }
    if (!pinnedProblem_.empty())
        return;
    if (reset)
        pinned_->reset();
    reset || state.input.frame != input_.frame ? pinned_->advance(state.input) : pinned_->repeat(state.input);
} catch (const Error& error) {
    if (error.fault() == Fault::Device)
        throw;
    pinnedProblem_ = "The pinned version does not run: " + error.diagnostics()[0].message;
}

void Session::timePinned(Snapshot& snapshot) {
    if (!pinned_ || !pinnedProblem_.empty() || !healthy_ || !snapshot.timings)
        return;
    const double start = now();
    snapshot.pinnedMs = {pinned_->measure(playing_ ? glimpse : shortBurst)->total.ms,
                         snapshot.timings->total.ms};
    nextPinnedTiming_ = now() + std::max(0.5, 9 * (now() - start));
}

void Session::timeWhilePlaying(Snapshot& snapshot) {

    const double start = now();
    runFrame(input_, snapshot, [&] { return *runtime_.measure(glimpse); });
    // At most a tenth of the time goes into this.
    nextTiming_ = now() + std::max(0.5, 9 * (now() - start));
}

std::shared_ptr<const Data> Session::read(const Probe& probe) {
    for (const auto& [shownProbe, data] : shown_)
        if (shownProbe == probe)
            return data;
    if (!healthy_)
        failInput({}, held_ ? "Paused: nothing has run yet." : "Nothing has run yet: see Problems.");
    if (probe.after != pinnedMoment)
        return runtime_.read(probe);
    if (!pinned_ || !pinnedProblem_.empty())
        failInput({}, pinned_ ? pinnedProblem_ : "No version is pinned.");
    return pinned_->read({probe.resource});
}

void Session::updateViews(const std::vector<ViewRequest>& views, Snapshot& snapshot) {
    // Holding the old copies until the end lets unchanged resources keep theirs.
    const auto old = snapshot.frameErrors && healthy_ ? std::exchange(shown_, {}) : decltype(shown_){};
    decltype(shown_) used;
    const auto take = [&](const Probe& probe) { return used.emplace_back(probe, read(probe)).second; };
    contents_.resize(views.size());
    for (std::size_t i = 0; i < views.size(); ++i) {
        const ViewRequest& view = views[i];
        try {
            const auto source = take(view.probe);
            if (source->shape.count == 0)
                failInput({}, "No records went along this edge.");
            snapshot.views.push_back(contents_[i].update(source, view.minus ? take(*view.minus) : nullptr,
                                                         view.selection, view.excerpt));
        } catch (const Error& error) {
            if (error.fault() == Fault::Device)
                throw;
            contents_[i] = {};
            snapshot.views.push_back({error.diagnostics()[0].message});
        }
    }
    shown_ = std::move(used);
}

std::optional<Snapshot> Session::idle(const std::function<bool()>& interrupted) {
    Snapshot snapshot;
    if (!needsTimings_) {
        needsPeak_ = false;
        snapshot.peaks = devices_.peakRate().best();
        return snapshot;
    }
    std::optional<Timings> timings;
    runFrame(input_, snapshot,
             [&] { return (timings = runtime_.measure(shortBurst, interrupted)).value_or(Timings{}); });
    if (snapshot.frameErrors == Diagnostics{} && !timings)
        return std::nullopt;
    needsTimings_ = false;
    timePinned(snapshot);
    return snapshot;
}

} // namespace gpulab
