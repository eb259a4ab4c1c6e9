#include "model/lesson_session.h"

#include "base/clock.h"
#include "formats/data_file.h"

namespace gpulab {

LessonSession::LessonSession(const LaunchOptions& options)
    : lesson_{.file = options.load.path, .title = fileNameOf(options.load.path)}, preview_(options.previews),
      request(options.load), playback(options, lesson_, problems), worker(options, notices_) {
    inspection.controls = options.graph;
    documents.boundary = [this] { return boundaryOf(request); };
    documents.divert = [this](const std::string& path, const std::string& text) {
        return files.startSolution(path, text);
    };
    send();
}

bool LessonSession::settled() const {
    const bool measured = stale() || playback.held() || (!editedSinceTimings_ && peaks_);
    return worker.halted() ||
           (!worker.waiting() && !playback.playing() && worker.sent() == wantedState() && measured);
}

SessionState LessonSession::wantedState() const {
    SessionState state{request, files.revision(), playback.resets(), playback.input(), playback.playing()};
    state.held = playback.held();
    state.input.graph = inspection.controls;
    state.input.pixel = pixel;
    state.pinned = pin.files;
    state.pinnedIsSolution = pin.isSolution;
    for (const ViewSettings& view : views)
        state.views.push_back({view.probe, subtracted(view, views), view.selection, view.excerpt});
    if (const std::optional<ViewRequest> records = inspection.wantedRecords())
        state.views.push_back(*records);
    return state;
}

bool LessonSession::poll() {
    const std::uint64_t revision = files.revision();
    // A save that starts a reload shows with its picture; drawing sooner would only delay that.
    bool news = files.poll() && (files.revision() == revision || worker.waiting());
    news |= pollWorker();
    news |= pollPreview();
    playback.advance(!worker.waiting());
    if (!playback.playing() && !worker.waiting() && worker.sent() &&
        worker.sent()->input == wantedState().input)
        playback.sampleWhileStill();
    send();
    return news;
}

void LessonSession::catchUp() {
    const bool wasPaused = std::exchange(playback.paused, true);
    send();
    for (const double end = now() + 2; worker.waiting() && now() < end; poll())
        worker.wait(0.01);
    playback.paused = wasPaused;
}

bool LessonSession::pollWorker() {
    bool news = false;
    try {
        while (std::optional<Reply> reply = worker.receive()) {
            if (auto* snapshot = std::get_if<Snapshot>(&*reply))
                apply(std::move(*snapshot));
            news = !earlyLoad_;
        }
    } catch (const Error& error) {
        workerFailed(error);
        return true;
    }
    // A quick load shows together with its picture, and a slow one by itself.
    if (!earlyLoad_ || !worker.late())
        return news;
    applyLoad();
    return true;
}

bool LessonSession::pollPreview() {
    if (!worker.waiting() || (device_ && !device_->software)) {
        preview_.end();
        return false;
    }
    std::optional<Snapshot> frame = preview_.poll(worker, wantedState().views);
    if (!frame)
        return false;
    if (loads_ == 0 && !earlyLoad_ && frame->load) {
        frame->load->diagnostics.clear();
        earlyLoad_ = std::move(frame->load);
    }
    applyLoad();
    const std::vector<ViewRequest>& asked = preview_.views();
    for (std::size_t i = 0; i < std::min(frame->views.size(), lesson_.views.size()); ++i)
        viewData_[i].apply(i < asked.size() ? asked[i] : ViewRequest{lesson_.views[i].probe},
                           std::move(frame->views[i]), false);
    return true;
}

void LessonSession::send() try {
    // A worker that is still starting reads nothing within a tick, so fresh copies need no reload.
    const std::int64_t readSince = FileWatcher::wallClock() + (device_ ? 0 : FileWatcher::clockTick);
    const bool reads =
        !worker.sent() || worker.sent()->load != request || worker.sent()->revision != files.revision();
    if (!worker.send(wantedState()))
        return;
    // Any later time would hide a save that came before the watcher's first look.
    if (reads)
        files.readSince = readSince;
    sentRecords_ = worker.sent()->views.size() > views.size();
} catch (const Error& error) {
    workerFailed(error);
}

void LessonSession::apply(Snapshot snapshot) {
    if (snapshot.device)
        device_ = snapshot.device;
    if (snapshot.peaks)
        peaks_ = snapshot.peaks;
    if (snapshot.load) {
        earlyLoad_ = std::move(snapshot.load);
        reloadMs_ = snapshot.loadMs;
        editedSinceTimings_ = true;
        pin.ms.reset();
    }
    if (snapshot.pinnedMs)
        pin.ms = snapshot.pinnedMs;
    if (snapshot.printed)
        printed_ = std::move(*snapshot.printed);
    if (snapshot.frameErrors) {
        problems.setRun(snapshot.frameErrors->empty() ? Fault::None : Fault::Kernel, *snapshot.frameErrors,
                        snapshot.symptom, snapshot.graphs.has_value());
        problems.setRunWarnings(std::move(snapshot.frameWarnings));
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
    const std::vector<ViewRequest>& sent = worker.sent()->views;
    if (sentRecords_ && !snapshot.views.empty()) {
        inspection.tableData.apply(sent.back(), std::move(snapshot.views.back()), stale());
        snapshot.views.pop_back();
    }
    for (std::size_t i = 0; i < snapshot.views.size() && i < viewData_.size(); ++i)
        viewData_[i].apply(i < sent.size() ? sent[i] : ViewRequest{lesson_.views[i].probe},
                           std::move(snapshot.views[i]), stale());
}

bool LessonSession::withdrawRefusedInput(const LoadReport& report) {
    if (!inputsBeforeTrial_ || worker.sent()->load.inputs != request.inputs)
        return false;
    auto before = *std::exchange(inputsBeforeTrial_, std::nullopt);
    if (report.fault != Fault::Input || problems.loadFault() == Fault::Input || before == request.inputs)
        return false;
    request.inputs = std::move(before);
    addUnique(notices_, report.diagnostics);
    return true;
}

void LessonSession::applyLoad() {
    if (!earlyLoad_)
        return;
    LoadReport report = *std::exchange(earlyLoad_, std::nullopt);
    if (withdrawRefusedInput(report))
        return;
    problems.setLoad(report);
    files.watched = std::move(report.watched);
    if (!report.lesson) {
        if (documents.all().empty())
            documents.showOnly({request.path});
        return;
    }

    LessonInfo& fresh = *report.lesson;
    if (problems.loadFailed()) {
        // The views still show the last good build, and a broken bare kernel tells nothing of its own.
        fresh.resources = lesson_.resources;
        fresh.continuous = lesson_.continuous;
        fresh.generated = lesson_.generated;
        for (PassInfo& pass : fresh.passes)
            if (const PassInfo* old = findNamed(lesson_.passes, pass.name); old && pass.listings.empty())
                std::tie(pass.listings, pass.reads, pass.writes, pass.byName) =
                    std::tie(old->listings, old->reads, old->writes, old->byName);
        if (fresh.passes.empty()) {
            fresh.params = lesson_.params;
            fresh.views = lesson_.views;
            fresh.passes = lesson_.passes;
        }
    }
    if (fresh.open != lesson_.open)
        documents.showOnly(fresh.open);
    // A view of what the last good build lacks would add a complaint of its own.
    const auto isUnbuilt = [&](const ViewSpec& view) {
        return !findNamed(fresh.resources, view.probe.resource);
    };
    if (problems.loadFailed() && !fresh.resources.empty() && std::ranges::any_of(fresh.views, isUnbuilt))
        fresh.views = lesson_.views;
    if (fresh.views != lesson_.views) {
        views.clear();
        for (const ViewSpec& spec : fresh.views)
            views.push_back(settingsFor(spec));
    }
    lesson_ = std::move(fresh);
    ++loads_;
}

void LessonSession::workerFailed(const Error& error) {
    applyLoad();
    Diagnostics errors = error.diagnostics();
    const bool deviceLost = error.fault() == Fault::Device && device_;
    // A loss that names no pass, as after the machine slept, is no kernel's doing.
    worker.fail(deviceLost && errors[0].where.file.empty());
    if (!worker.halted())
        return notices_.push_back(
            {Severity::Warning, {}, "The lesson starts afresh, because " + errors[0].message});
    if (deviceLost)
        errors[0].message += ". Reset, or any edit, runs the lesson again";
    problems.setRun(error.fault(), errors, error.symptom());
    // A crash in the very first compile leaves no other clue as to what to show and watch.
    for (const std::string& file : {request.path, errors[0].where.file})
        if (!contains(files.watched, file) && isFile(file))
            files.watched.push_back(file);
    if (documents.all().empty())
        documents.showOnly(files.watched);
}

void LessonSession::stop() {
    if (const std::optional<Activity> slow = worker.slowActivity())
        workerFailed(Error(Fault::Kernel, slow->where, "you stopped the worker while it was " + slow->what));
}

void LessonSession::switchDevice(const std::string& name) {
    applyLoad();
    worker.switchTo(name);
    device_.reset();
    timings_ = {};
    peaks_.reset();
    problems.setRun(Fault::None, {}, Symptom::None);
    if (lesson_.persists && !playback.held())
        playback.reset();
    send();
}

void LessonSession::letRun(bool on) {
    request.loopLimit =
        on ? LoopLimit{worker.hangSeconds(), true, "If it is only slow, start gpulab with a longer --timeout"}
           : LoopLimit{};
}

std::shared_ptr<const FrameStart> LessonSession::frameStart() {
    const auto start = std::make_shared<FrameStart>(worker.sent()->input);
    if (lesson_.persists && !stale() && !playback.held())
        worker.askStart(start);
    return start;
}

void LessonSession::useAsInput(const std::string& file, const std::string& resourceName) {
    const ResourceInfo* target = resource(resourceName);
    const bool wantsTexture = isImageFile(file);
    for (const ResourceInfo& each : lesson_.resources)
        if ((!target || !target->lastWriter.empty()) && each.lastWriter.empty() &&
            each.isTexture == wantsTexture)
            target = &each;
    if (!target)
        failInput({file}, "this lesson has no input for it; drop it on the view that should take it");
    if (!inputsBeforeTrial_)
        inputsBeforeTrial_ = request.inputs;
    request.inputs[target->name] = file;
    notices_.push_back(
        {Severity::Note, {}, fmt::format("{} now starts from {}", target->name, fileNameOf(file))});
}

bool LessonSession::hasGraph() const {
    return inspection.graph() || std::ranges::any_of(lesson_.passes, &PassInfo::isGraph);
}

Diagnostics LessonSession::diagnostics() const {
    Diagnostics all = problems.all();
    files.explainDeletions(all);
    return all;
}

} // namespace gpulab
