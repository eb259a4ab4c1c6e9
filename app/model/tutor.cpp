#include "model/tutor.h"

#include "base/paths.h"
#include "lesson/progress.h"
#include "lesson/workspace.h"
#include "worker/check_run.h"

namespace gpulab {
namespace {

std::string originalFolderOf(const std::string& lessonFile) {
    const std::optional<Original> original = originalOf(lessonFile);
    return original && !isShipped(lessonFile) ? original->folder : "";
}

/// A run whose next step cannot start ends there, with what it has judged so far.
bool pollOrEnd(CheckRun& run, Diagnostics& notices) {
    try {
        return run.poll(0);
    } catch (const Error& error) {
        addUnique(notices, error.diagnostics());
        run.cancel();
        return true;
    }
}

} // namespace

Tutor::Tutor(LessonSession& session, Progress& progress, const LaunchOptions& options)
    : session_(session), progress_(progress), original_(originalFolderOf(key())), firstTask_(options.task),
      showedSolution_(session.request.solution) {
    showsTasks = hasBegun();
}

Tutor::~Tutor() = default;

bool Tutor::poll() {
    if (std::exchange(hashedLoad_, session_.loads()) != session_.loads())
        noticeLoad();
    if (std::exchange(showedSolution_, session_.request.solution) != session_.request.solution)
        session_.comparison.reset();
    bool news = asked_.has_value();
    if (const std::optional<Names> ids = std::exchange(asked_, std::nullopt))
        start(*ids);
    if (!run_)
        return pollRecheck() || news;
    news |= pollOrEnd(*run_, notices_) || !run_->running();
    while (recorded_ < run_->results().size())
        record(run_->results()[recorded_++]);
    if (!run_->running())
        finish();
    return news;
}

void Tutor::noticeLoad() {
    // The learner wants to see what an edit does.
    if (refreshHashes())
        session_.comparison.reset();
    const std::string id = std::exchange(firstTask_, "");
    if (const std::optional<std::size_t> task = indexOf(id))
        select(*task);
    else if (!id.empty())
        notices_.push_back({Severity::Warning, {}, fmt::format("the lesson has no task '{}'", id)});
}

std::optional<std::size_t> Tutor::indexOf(const std::string& id) const {
    const auto found = std::ranges::find(tasks(), id, &TaskInfo::id);
    return found == tasks().end() ? std::nullopt : std::optional<std::size_t>(found - tasks().begin());
}

std::size_t Tutor::current() const {
    const LessonProgress done = progress_.of(key());
    if (const std::optional<std::size_t> chosen = indexOf(done.current))
        return *chosen;
    for (std::size_t i = 0; i < tasks().size(); ++i)
        if (const TaskProgress task = done.task(tasks()[i].id); !task.passed && !task.skipped)
            return i;
    return 0;
}

bool Tutor::hasBegun() const {
    return !progress_.of(key()).current.empty();
}

void Tutor::select(std::size_t task) {
    if (task != current())
        session_.comparison.reset();
    progress_.setCurrent(key(), tasks().at(task).id);
    showsTasks = true;
    if (const Location where = locationOf(task); textOf(where.file)) {
        CodeEditor& editor = session_.documents.open(where.file).editor();
        where.line > 0 ? editor.goTo(where.line, 0) : editor.focus();
    }
}

TaskState Tutor::state(std::size_t task) const {
    const TaskResult* latest = result(task);
    if (latest && latest->verdict == Verdict::Failed)
        return TaskState::Failed;
    const TaskProgress done = progress_.of(key()).task(tasks()[task].id);
    if (!done.passed)
        return latest || done.skipped ? TaskState::Skipped : TaskState::Open;
    return done.fingerprint == fingerprint(tasks()[task], hashes_) ? TaskState::Passed : TaskState::Changed;
}

std::size_t Tutor::passedCount() const {
    std::size_t count = 0;
    for (std::size_t i = 0; i < tasks().size(); ++i)
        count += state(i) >= TaskState::Passed;
    return count;
}

std::optional<std::size_t> Tutor::nextOpenTask() const {
    for (std::size_t step = 1; step < tasks().size(); ++step)
        if (const std::size_t task = (current() + step) % tasks().size(); state(task) <= TaskState::Failed)
            return task;
    return std::nullopt;
}

std::size_t Tutor::hintsShown(std::size_t task) const {
    return std::min<std::size_t>(progress_.of(key()).task(tasks()[task].id).hints,
                                 tasks()[task].hints.size());
}

bool Tutor::hasMoreHints() const {
    return !tasks().empty() && hintsShown(current()) < tasks()[current()].hints.size();
}

void Tutor::revealHint() {
    if (!hasMoreHints())
        return;
    const std::size_t task = current();
    progress_.setCurrent(key(), tasks()[task].id);
    progress_.revealHints(key(), tasks()[task].id, static_cast<int>(hintsShown(task)) + 1);
    showsTasks = true;
}

bool Tutor::canCheck() const {
    return !tasks().empty() && !session_.playback.held();
}

void Tutor::checkAsAuthor() {
    checkAll();
    asAuthor_ = true;
}

void Tutor::checkCurrent() {
    asAuthor_ = false;
    if (canCheck())
        asked_ = Names{tasks()[current()].id};
}

void Tutor::checkAll() {
    asAuthor_ = false;
    if (canCheck())
        asked_ = Names{};
}

void Tutor::cancel() {
    asked_.reset();
    run_.reset();
}

void Tutor::restart() {
    if (run_ && !asked_)
        asked_ = runIds_;
    recheck_.reset();
}

void Tutor::forget() {
    cancel();
    recheck_.reset();
    checked_.clear();
    session_.comparison.reset();
    progress_.forget(key());
}

std::unique_ptr<CheckRun> Tutor::launch(const Names& ids) {
    refreshHashes();
    runHashes_ = hashes_;
    recorded_ = 0;
    try {
        return std::make_unique<CheckRun>(CheckRequest{key(), original_, session_.documents.overrides(),
                                                       false, session_.request.profile,
                                                       session_.request.allowed, 0, 0, asAuthor_},
                                          ids, session_.worker.deviceName(), session_.worker.hangSeconds());
    } catch (const Error& error) {
        addUnique(notices_, error.diagnostics());
        return nullptr;
    }
}

void Tutor::start(const Names& ids) {
    if (tasks().empty())
        return;
    // A task that passes stays the current one until the learner moves on.
    progress_.setCurrent(key(), tasks()[current()].id);
    showsTasks = true;
    recheck_.reset();
    run_.reset();
    run_ = launch(ids);
    runIds_ = ids;
}

void Tutor::record(const TaskResult& result) {
    if (asAuthor_)
        return notices_.push_back(
            {result.verdict == Verdict::Passed ? Severity::Note : Severity::Warning,
             {},
             result.verdict == Verdict::Passed
                 ? fmt::format("Task '{}' is sound: its starter fails and its solution passes", result.id)
                 : fmt::format("Task '{}': {}", result.id, result.message)});
    checked_[result.id] = {result, runHashes_};
    if (result.verdict != Verdict::Broken)
        progress_.markSkipped(key(), result.id, result.verdict == Verdict::NotChecked);
    if (const std::optional<std::size_t> task = indexOf(result.id); task && result.verdict == Verdict::Passed)
        progress_.markPassed(key(), result.id, fingerprint(tasks()[*task], runHashes_));
}

void Tutor::finish() {
    const std::unique_ptr<CheckRun> run = std::move(run_);
    const std::vector<TaskResult>& results = run->results();
    session_.comparison.reset();
    const auto failure = std::ranges::find(results, Verdict::Failed, &TaskResult::verdict);
    const std::optional<std::size_t> failed = failure == results.end() ? std::nullopt : indexOf(failure->id);
    if (failed && results.size() > 1)
        progress_.setCurrent(key(), failure->id);
    if (failed && failed == current() && !editedSinceCheck(*failed))
        showComparison(*failed);
    if (results.size() == 1 && !failed && !asAuthor_)
        recheckChanged();
}

void Tutor::recheckChanged() {
    Names ids;
    for (std::size_t task = 0; task < tasks().size(); ++task)
        if (state(task) == TaskState::Changed && task != current())
            ids.push_back(tasks()[task].id);
    if (!ids.empty())
        recheck_ = launch(ids);
}

bool Tutor::pollRecheck() {
    if (!recheck_)
        return false;
    pollOrEnd(*recheck_, notices_);
    const std::size_t before = recorded_;
    for (; recorded_ < recheck_->results().size(); ++recorded_)
        if (const TaskResult& result = recheck_->results()[recorded_]; result.verdict == Verdict::Passed)
            record(result);
    if (!recheck_->running())
        recheck_.reset();
    return recorded_ != before;
}

const TaskResult* Tutor::result(std::size_t task) const {
    const auto found = checked_.find(tasks()[task].id);
    return found == checked_.end() ? nullptr : &found->second.result;
}

bool Tutor::editedSinceCheck(std::size_t task) const {
    const auto found = checked_.find(tasks()[task].id);
    return found != checked_.end() && std::ranges::any_of(found->second.files, [&](const auto& file) {
               return hashes_.at(file.first) != file.second;
           });
}

void Tutor::showComparison(std::size_t task) {
    const TaskResult* failure = result(task);
    if (!failure || !failure->evidence || failure->evidence->yours.shape.count == 0)
        return;
    const auto live = std::ranges::find_if(session_.views, [&](const ViewSettings& view) {
        return view.probe.resource == failure->evidence->probe.resource;
    });
    session_.comparison.emplace(failure->evidence, failure->message,
                                live == session_.views.end() ? nullptr : &*live);
}

} // namespace gpulab
