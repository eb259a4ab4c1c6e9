#include "ui/model/playground.h"

#include "base/clock.h"

#include <thread>

namespace gpulab {
namespace {

constexpr double typingPauseSeconds = 0.15;
/// A quick load shows together with its picture; after this long, it shows by itself.
constexpr double noticeableSeconds = 0.3;
/// An edit does not wait for one step of the old text for longer than this.
constexpr double patienceSeconds = 3;

bool sameWork(const SessionState& a, const SessionState& b) {
    return a.load == b.load && a.revision == b.revision && a.resets == b.resets;
}

} // namespace

Playground::Playground(const LaunchOptions& options)
    : request(options.load), deviceName_(options.device), hangSeconds_(options.hangSeconds),
      startTime_(options.time),
      holding_(options.held), input_{.time = options.time}, lesson_{.file = request.path,
                                                                    .title = fileNameOf(request.path)} {
    inspection.controls = options.graph;
    documents.boundary = [this] { return boundary(); };
    send();
}

bool Playground::playing() const {
    return lesson_.continuous && !paused && !unseen && !holding_ && !stale() &&
           (!lastFrame || input_.frame < *lastFrame);
}

bool Playground::settled() const {
    if (halted_)
        return true;
    const bool measured = stale() || holding_ || (!editedSinceTimings_ && peakRate_ != 0);
    return !awaiting_ && !playing() && sent_ == wantedState() && measured;
}

SessionState Playground::wantedState() const {
    SessionState state{request, revision_, resets_, input_, playing()};
    state.held = holding_;
    state.input.graph = inspection.controls;
    state.input.pixel = pixel;
    for (const ViewSettings& view : views)
        state.views.push_back({view.probe, subtracted(view, views), view.selection, view.excerpt});
    if (const std::optional<ViewRequest> records = inspection.wantedRecords())
        state.views.push_back(*records);
    return state;
}

bool Playground::poll() {
    if (documents.update())
        typedAt_ = now();
    const std::uint64_t revision = revision_;
    // A save that starts a reload shows with its picture; drawing sooner would only delay that.
    bool news = pollFiles() && (revision_ == revision || awaiting_);
    if (typedAt_ && now() - *typedAt_ >= typingPauseSeconds) {
        typedAt_.reset();
        request.unsaved = documents.overrides();
    }
    news |= pollWorker();
    if (playing() && !awaiting_ && (lastFrame || now() - frameAt_ >= 1 / framesPerSecond))
        nextFrame(lastFrame || now() - frameAt_ > 2 ? 1 / framesPerSecond : now() - frameAt_);
    if (!playing())
        frameAt_ = now();
    if (!playing() && !awaiting_ && sent_ && sent_->input == wantedState().input)
        sampleWhileStill();
    send();
    return news;
}

void Playground::waitForWorker(double seconds) {
    if (worker_)
        worker_->wait(seconds);
    else
        std::this_thread::sleep_for(std::chrono::duration<double>(seconds));
}

void Playground::catchUp() {
    const bool wasPaused = std::exchange(paused, true);
    send();
    for (const double end = now() + 2; waiting() && now() < end; poll())
        waitForWorker(0.01);
    paused = wasPaused;
}

bool Playground::pollWorker() {
    bool news = false;
    try {
        for (std::optional<Reply> reply; worker_ && (reply = worker_->receive(0));) {
            if (auto* snapshot = std::get_if<Snapshot>(&*reply))
                apply(std::move(*snapshot));
            else
                apply(std::get<JobResult>(*reply));
            news = !earlyLoad_;
        }
    } catch (const Error& error) {
        workerFailed(error);
        return true;
    }
    if (earlyLoad_ && now() - sentAt_ > noticeableSeconds) {
        applyLoad();
        return true;
    }
    return news;
}

void Playground::send() {
    SessionState wanted = wantedState();
    const bool newWork = !sent_ || !sameWork(wanted, *sent_);
    if (const auto slow = newWork ? slowActivity() : std::nullopt;
        slow && now() - slow->since > patienceSeconds) {
        dismissWorker();
    }
    if (awaiting_ || (halted_ ? !newWork : worker_ && sent_ == wanted))
        return;
    try {
        if (!worker_)
            worker_.emplace(deviceName_, hangSeconds_);
        restarted_ &= !newWork;
        sent_ = std::move(wanted);
        sentRecords_ = sent_->views.size() > views.size();
        // A worker that is still starting reads nothing within a tick, so fresh copies need no reload.
        readSince_ = FileWatcher::wallClock() + (device_ ? 0 : FileWatcher::clockTick);
        worker_->send(*sent_);
        awaiting_ = true;
        halted_ = false;
        sentAt_ = now();
    } catch (const Error& error) {
        sent_ = wantedState();
        workerFailed(error);
    }
}

void Playground::apply(Snapshot snapshot) {
    if (snapshot.device)
        device_ = snapshot.device;
    if (snapshot.peakRate)
        peakRate_ = *snapshot.peakRate > 0 ? *snapshot.peakRate : -1;
    if (snapshot.load) {
        earlyLoad_ = std::move(snapshot.load);
        reloadMs_ = snapshot.loadMs;
        editedSinceTimings_ = true;
    }
    if (snapshot.printed)
        printed_ = std::move(*snapshot.printed);
    if (snapshot.frameErrors) {
        runDiagnostics_ = *snapshot.frameErrors;
        runWarnings_ = std::move(snapshot.frameWarnings);
        symptom_ = snapshot.symptom;
        frameRanToEnd_ = snapshot.graphs.has_value();
        runFault_ = runDiagnostics_.empty() ? Fault::None : Fault::Kernel;
    }
    if (snapshot.graphs)
        inspection.update(std::move(*snapshot.graphs));
    if (snapshot.captures)
        captures_ = std::move(*snapshot.captures);
    if (snapshot.timings)
        timings_.add(*snapshot.timings, std::exchange(editedSinceTimings_, false));
    if (!snapshot.answer)
        return;
    applyLoad();
    awaiting_ = false;
    if (sentRecords_ && !snapshot.views.empty()) {
        inspection.tableData.apply(sent_->views.back(), std::move(snapshot.views.back()), stale());
        snapshot.views.pop_back();
    }
    for (std::size_t i = 0; i < snapshot.views.size() && i < viewData_.size(); ++i)
        viewData_[i].apply(i < sent_->views.size() ? sent_->views[i] : ViewRequest{lesson_.views[i].probe},
                           std::move(snapshot.views[i]), stale());
}

std::shared_ptr<const FrameStart> Playground::frameStart() {
    const auto start = std::make_shared<FrameStart>((sent_ ? *sent_ : wantedState()).input);
    if (worker_ && lesson_.persists && !stale() && !holding_) {
        worker_->send(AskStart{});
        start->pending = true;
        askedStarts_.push_back(start);
    }
    return start;
}

void Playground::apply(const JobResult& result) {
    if (!askedStarts_.empty() && result.fault != Fault::Device && (result.start || exporting_.empty())) {
        askedStarts_.front()->state = result.start;
        askedStarts_.front()->pending = false;
        askedStarts_.erase(askedStarts_.begin());
        return;
    }
    if (exporting_.empty() || result.fault == Fault::Device)
        throw Error(result.fault, result.diagnostics);
    notices_.push_back(result.diagnostics.empty()
                           ? Diagnostic{Severity::Note, {}, "Saved " + exporting_.front()}
                           : result.diagnostics[0]);
    exporting_.erase(exporting_.begin());
}

void Playground::dismissWorker() {
    worker_.reset();
    awaiting_ = false;
    for (const auto& start : std::exchange(askedStarts_, {}))
        start->pending = false;
    for (const std::string& file : std::exchange(exporting_, {}))
        notices_.push_back({Severity::Error, {file}, "it was not saved, because the worker stopped"});
}

void Playground::workerFailed(const Error& error) {
    applyLoad();
    dismissWorker();
    // A loss that names no pass, as after the machine slept, is no kernel's doing.
    if (error.fault() == Fault::Device && error.diagnostics()[0].where.file.empty() && device_ &&
        !std::exchange(restarted_, true)) {
        notices_.push_back(
            {Severity::Warning, {}, "The lesson starts afresh, because " + error.diagnostics()[0].message});
        return;
    }
    halted_ = true;
    frameRanToEnd_ = false;
    runFault_ = error.fault();
    symptom_ = error.symptom();
    runDiagnostics_ = error.diagnostics();
    if (runFault_ == Fault::Device && device_)
        runDiagnostics_[0].message += ". Reset, or any edit, runs the lesson again";
    // A crash in the very first compile leaves no other clue as to what to show and watch.
    for (const std::string& file : {request.path, runDiagnostics_[0].where.file})
        if (!contains(watched_, file) && isFile(file))
            watched_.push_back(file);
    if (documents.all().empty())
        documents.showOnly(watched_);
}

void Playground::stop() {
    if (const std::optional<Activity> slow = slowActivity())
        workerFailed(Error(Fault::Kernel, slow->where, "you stopped the worker while it was " + slow->what));
}

bool Playground::hasGraph() const {
    return inspection.graph() || std::ranges::any_of(lesson_.passes, &PassInfo::isGraph);
}

Diagnostics Playground::diagnostics() const {
    Diagnostics all = runDiagnostics_;
    addUnique(all, loadDiagnostics_);
    if (!loadFailed())
        addUnique(all, runWarnings_);
    explainDeletions(all);
    return all;
}

std::optional<Activity> Playground::slowActivity() const {
    if (!worker_ || !awaiting_ || now() - sentAt_ < noticeableSeconds)
        return std::nullopt;
    Activity activity = worker_->activity();
    return activity.what.empty() ? std::nullopt : std::optional(activity);
}

} // namespace gpulab
