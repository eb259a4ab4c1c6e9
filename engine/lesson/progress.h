#pragma once

#include "base/platform/platform.h"
#include "base/stored_file.h"

#include <map>

namespace gpulab {

struct TaskProgress {
    bool passed = false;
    int hints = 0;           ///< How many are revealed.
    std::string fingerprint; ///< Of the files that last passed.
    bool skipped = false;    ///< Its last check needed something that the machine lacks.
    bool operator==(const TaskProgress&) const = default;
};

/// How the user left a lesson.
struct LastPlace {
    std::map<std::string, std::string> params;
    Location where; ///< Of the cursor. The file is relative to the lesson's folder.
    bool operator==(const LastPlace&) const = default;
};

struct LessonProgress {
    std::string current;                       ///< A task's id, or empty.
    std::map<std::string, TaskProgress> tasks; ///< By id. May hold tasks that the lesson no longer has.

    LastPlace place;

    TaskProgress task(const std::string& id) const;
    int passedAmong(const Names& ids) const;
};

/// What the learner has done in every lesson. Each change is stored at once, merged with those of other
/// running copies. Nothing here throws: a change that cannot be stored lasts for this run, with a notice.
///
/// A `lesson` is a shipped lesson's name, or the path of a lesson's folder or lesson.json. A shipped lesson
/// and its copy in the workspace are one.
class Progress {
public:
    /// With an empty path, nothing is read or stored.
    explicit Progress(std::string file = "");
    static std::string usersFile();

    /// Cheap enough for every frame.
    LessonProgress of(const std::string& lesson) const;

    void markPassed(const std::string& lesson, const std::string& task, const std::string& fingerprint = "");
    void markSkipped(const std::string& lesson, const std::string& task, bool skipped);
    /// The count never goes down.
    void revealHints(const std::string& lesson, const std::string& task, int count);
    void setCurrent(const std::string& lesson, const std::string& task);
    void setPlace(const std::string& lesson, const LastPlace& place);
    void forget(const std::string& lesson);

    /// Takes what other running copies stored. True if the file had changed. Costs one `stat`.
    bool refresh();
    Diagnostics takeNotices();

private:
    using Change = std::function<void(Json& lessons)>;
    const std::string& keyOf(const std::string& lesson) const;
    void change(Change change);
    void take(Json stored);

    StoredFile file_;
    platform::FileStamp stamp_;
    std::vector<Change> unstored_;
    std::map<std::string, LessonProgress> lessons_;
    mutable std::map<std::string, std::string> keys_;
    Diagnostics notices_;
};

} // namespace gpulab
