#include "model/thread_inspector.h"

namespace gpulab {
namespace {

SimRequest threadRequest(const DispatchId& dispatch, std::uint64_t groupIndex, std::uint32_t lane) {
    return {.goal = SimRequest::Goal::Inspect, .dispatch = dispatch, .groupIndex = groupIndex, .lane = lane};
}

std::vector<std::size_t> visitsOf(const sim::Trace& trace, const Location& where, const std::string& event) {
    const auto wanted = [&](const std::string& each) { return each.starts_with(event); };
    std::vector<std::size_t> visits;
    for (std::size_t i = 0; i < trace.steps.size(); ++i)
        if (sameLine(trace.stacks[trace.steps[i].stack].front().where, where) &&
            (event.empty() || std::ranges::any_of(trace.steps[i].events, wanted)))
            visits.push_back(i);
    return visits;
}

} // namespace

void ThreadInspector::begin(Search search) {
    run_.reset();
    next_ = std::move(search);
}

void ThreadInspector::findWriter(const Probe& probe, std::size_t element) {
    begin(
        {SimSnapshot(session_), {.goal = SimRequest::Goal::FindWriter, .probe = probe, .element = element}});
}

void ThreadInspector::inspect(const SimSnapshot& snapshot, const DispatchId& dispatch, const sim::Act& act,
                              const std::string& element) {
    begin({snapshot,
           threadRequest(dispatch, act.by.groupIndex, act.by.lane),
           {act.where, act.verb + " " + element}});
}

void ThreadInspector::inspectPass(const std::string& pass, const Location& line) {
    begin({SimSnapshot(session_), threadRequest({pass}, 0, 0), {line}});
}

void ThreadInspector::switchTo(const DispatchId& dispatch, std::uint64_t groupIndex, std::uint32_t lane) {
    begin({stale() ? SimSnapshot(session_) : *snapshot_, threadRequest(dispatch, groupIndex, lane), here()});
}

void ThreadInspector::refresh() {
    begin({SimSnapshot(session_), threadRequest(dispatch_.id, trace().thread.groupIndex, trace().thread.lane),
           here()});
}

ThreadInspector::Landing ThreadInspector::here() const {
    const std::vector<std::size_t> visits = visitsOf(trace(), cursor_->where(), "");
    return {cursor_->where(), "",
            static_cast<std::size_t>(std::ranges::find(visits, cursor_->position()) - visits.begin())};
}

void ThreadInspector::cancel() {
    run_.reset();
    next_.reset();
}

void ThreadInspector::close() {
    cancel();
    cursor_.reset();
    snapshot_.reset();
    inspection_ = {};
    dispatches_.clear();
}

bool ThreadInspector::poll() {
    bool news = snapshot_ && snapshot_->update(session_);
    if (!next_ || !next_->snapshot.ready())
        return news;
    try {
        if (!run_)
            run_.emplace(next_->snapshot.jobFor(next_->request), session_.worker.deviceName(),
                         session_.worker.hangSeconds());
    } catch (const Error&) {
        cancel();
        throw;
    }
    news |= run_->poll(0);
    if (!run_->running())
        finish();
    return news;
}

void ThreadInspector::finish() {
    SimResult result = run_->simulation();
    const Diagnostics problems = run_->result().diagnostics;
    Search search = std::move(*next_);
    cancel();
    // A search stops at its dispatch, so the longest list of one frame is the best.
    if ((snapshot_ && stale()) || result.dispatches.size() >= dispatches_.size())
        dispatches_ = std::move(result.dispatches);
    if (const auto& writer = result.writer; writer && search.request.goal == SimRequest::Goal::FindWriter) {
        const sim::Act& act = writer->act;
        begin({search.snapshot,
               threadRequest(result.dispatch.id, act.by.groupIndex, act.by.lane),
               {act.where, act.verb + " " + writer->element, SIZE_MAX},
               writer->writes > 1 ? fmt::format("This thread made the last of {} writes to {}.",
                                                formatCount(writer->writes), writer->element)
                                  : fmt::format("This thread wrote {}.", writer->element)});
    } else if (result.inspection && !result.inspection->trace.steps.empty()) {
        snapshot_ = std::move(search.snapshot);
        inspection_ = std::move(*result.inspection);
        dispatch_ = result.dispatch;
        reason_ = std::move(search.reason);
        ++recordings_;
        land(search.landing);
    } else {
        failure_ = result.inspection ? result.inspection->trace.cut : result.note;
        if (hasErrors(problems))
            failure_ += " " + std::ranges::find(problems, Severity::Error, &Diagnostic::severity)->message;
    }
}

void ThreadInspector::land(const Landing& landing) {
    std::vector<std::size_t> visits = visitsOf(trace(), landing.where, landing.event);
    if (visits.empty())
        visits = visitsOf(trace(), landing.where, "");
    cursor_.emplace(inspection_.trace);
    seek(visits.empty() ? 0 : visits[std::min(landing.visit, visits.size() - 1)]);
}

std::string ThreadInspector::step() const {
    return next_->request.goal == SimRequest::Goal::FindWriter ? "Finding the thread"
                                                               : "Recording the thread";
}

std::optional<Location> ThreadInspector::takeMove() {
    if (!std::exchange(moved_, false) || !shown() || stale() || cursor_->where().line <= 0)
        return std::nullopt;
    return Location{cursor_->where().file, cursor_->where().line};
}

void ThreadInspector::seek(std::size_t step) {
    cursor_->seek(step);
    moved_ = true;
}

void ThreadInspector::stepInto(int direction) {
    const std::size_t position = cursor_->position();
    seek(direction > 0 ? position + 1 : std::max<std::size_t>(position, 1) - 1);
}

void ThreadInspector::resume(int direction) {
    std::vector<Location> breakpoints;
    for (const auto& document : session_.documents.all())
        for (const int line : document->editor().marks().breakpoints)
            breakpoints.push_back({document->path(), line});
    seek(cursor_->until(direction, breakpoints));
}

} // namespace gpulab
