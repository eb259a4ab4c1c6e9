#pragma once

#include "lesson/catalog.h"
#include "lesson/progress.h"

namespace gpulab {

/// How far the learner is with one lesson.
struct LessonStatus {
    std::vector<bool> passed;  ///< For each task.
    std::vector<bool> skipped; ///< Not passed, since this machine cannot check it. It holds nobody back.
    bool begun = false;        ///< A task is passed or skipped, or a hint was read.

    int passedCount() const { return static_cast<int>(std::ranges::count(passed, true)); }
    int skippedCount() const { return static_cast<int>(std::ranges::count(skipped, true)); }
    /// The first that is left to do.
    std::optional<std::size_t> nextTask() const;
    bool finished() const { return !passed.empty() && !nextTask(); }
};

/// The lessons in teaching order, seen through the learner's progress.
class Course {
public:
    Course(std::vector<CatalogEntry> lessons, const Progress& progress)
        : lessons_(std::move(lessons)), progress_(&progress) {}

    const std::vector<CatalogEntry>& lessons() const { return lessons_; }
    std::optional<std::size_t> indexOf(const std::string& name) const;
    LessonStatus status(std::size_t lesson) const;
    std::vector<std::size_t> prerequisites(std::size_t lesson) const;
    /// The titles of the prerequisites that still have tasks to do.
    Names unfinishedPrerequisites(std::size_t lesson) const;
    /// The lesson to do now: the one last worked on, or if that is finished the next that is not.
    /// `recent` is newest first. Nothing once all are finished.
    std::optional<std::size_t> suggested(const Names& recent) const;

    std::string title = "The course";

private:
    bool hasWorkLeft(std::size_t lesson) const { return status(lesson).nextTask().has_value(); }

    std::vector<CatalogEntry> lessons_;
    const Progress* progress_;
};

} // namespace gpulab
