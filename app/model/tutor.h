#pragma once

#include "model/lesson_link.h"
#include "model/lesson_session.h"

namespace gpulab {

class CheckRun;
class Progress;

enum class TaskState {
    Open,    ///< Not checked yet.
    Failed,  ///< By the latest check.
    Skipped, ///< The latest check could not judge it here.
    Passed,
    Changed, ///< It passed, and its file has changed since.
};

/// The learner's way through the tasks of an open lesson. Tasks are named by their index.
class Tutor {
public:
    Tutor(LessonSession& session, Progress& progress, const LaunchOptions& options);
    ~Tutor();

    /// After the session's own `poll`. True if there is something new to draw.
    bool poll();
    /// Messages for the user since the last call.
    Diagnostics takeNotices() { return std::exchange(notices_, {}); }

    LessonSession& session() const { return session_; }
    const std::vector<TaskInfo>& tasks() const { return session_.lesson().tasks; }
    /// The one last chosen, or else the first that has not passed. 0 if there are none.
    std::size_t current() const;
    /// Whether the learner has ever chosen, checked or asked about a task.
    bool hasBegun() const;
    /// Also brings the tasks into view, and moves the editor to the task's place.
    void select(std::size_t task);
    TaskState state(std::size_t task) const;
    /// Counts those that have changed since, too.
    std::size_t passedCount() const;
    /// The first task after the current one, going round, that has not passed.
    std::optional<std::size_t> nextOpenTask() const;
    /// In the text as it is now, of the current version. No file if the task names none.
    Location locationOf(std::size_t task) const;
    /// Throws if the link leads nowhere. A source location is in the current version.
    LessonLink resolve(const std::string& link) const;

    std::size_t hintsShown(std::size_t task) const;
    bool hasMoreHints() const;
    void revealHint();

    bool canCheck() const;
    /// Both judge the learner's files with their unsaved text, whichever version is shown. They take the
    /// place of a check that is under way.
    void checkCurrent();
    void checkAll();
    /// Tells whether each starter fails and each solution passes. It leaves the progress as it is.
    void checkAsAuthor();
    void cancel();
    /// Begins the check that is under way again, in a new worker.
    void restart();
    /// Drops the lesson's passes, hints and results.
    void forget();
    /// Null unless a check is under way.
    const CheckRun* run() const { return run_.get(); }
    /// After a pass, tasks that passed before an edit are checked again, unseen. Only their passes count.
    bool aboutToCheck() const { return asked_.has_value(); }
    bool rechecking() const { return recheck_ != nullptr; }
    /// Of the task's latest check since the lesson was opened, or null.
    const TaskResult* result(std::size_t task) const;
    /// Whether the learner has edited a file since that check began.
    bool editedSinceCheck(std::size_t task) const;
    /// Puts the data of the task's failure in place of the live views.
    void showComparison(std::size_t task);

    /// The learner's file that `path` is, or is the solution of.
    std::string learnersFile(const std::string& path) const;
    /// Where that file's solution would be.
    std::string solutionFile(const std::string& path) const;
    /// With unsaved edits. Nothing if the file cannot be read.
    std::optional<std::string> textOf(const std::string& path) const;

    bool showsTasks = false; ///< In place of the lesson's text, where the pane has room for only one.
    bool showsDiff = false;

private:
    using Hashes = std::map<std::string, std::uint64_t>; ///< Of the text, by the learner's file.
    struct Checked {
        TaskResult result;
        Hashes files;
    };

    const std::string& key() const { return session_.request.path; }
    std::string folder() const { return folderOf(key()); }
    std::optional<std::size_t> indexOf(const std::string& id) const;
    std::string shownFile(const std::string& path) const;
    void noticeLoad();
    /// True if a file differs from the last time.
    bool refreshHashes();
    std::string fingerprint(const TaskInfo& task, const Hashes& files) const;
    std::unique_ptr<CheckRun> launch(const Names& ids);
    void start(const Names& ids);
    void record(const TaskResult& result);
    void finish();
    void recheckChanged();
    bool pollRecheck();

    LessonSession& session_;
    Progress& progress_;
    std::string original_;  ///< The shipped lesson's folder, if this is the learner's copy of it.
    std::string firstTask_; ///< The id to start at, until the lesson has loaded.

    Hashes hashes_;
    std::uint64_t hashedLoad_ = 0;
    bool showedSolution_;

    /// A check starts with the next `poll`, which has seen the keys typed just before it was asked for.
    std::optional<Names> asked_;
    std::unique_ptr<CheckRun> run_;
    std::unique_ptr<CheckRun> recheck_; ///< Never at the same time as `run_`.
    Names runIds_;
    bool asAuthor_ = false; ///< Of the check that is asked for or under way.
    Hashes runHashes_;
    std::size_t recorded_ = 0; ///< Of the run's results.
    std::map<std::string, Checked> checked_;
    Diagnostics notices_;
};

} // namespace gpulab
