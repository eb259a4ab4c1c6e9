#pragma once

#include "lesson/task.h"
#include "runtime/check/check_request.h"

namespace gpulab {

/// The two lessons that a check runs.
struct Submission {
    /// Throws if the folder or its lesson.json cannot be read.
    explicit Submission(const CheckRequest& request);

    /// Throws if there is none with that id.
    const TaskSpec& task(const std::string& id) const;
    /// Throws if the solution would run the task's own starter, and so mark that right.
    void requireSolved(const TaskInfo& task) const;

    Lesson yours; ///< Its folder and kernels are the learner's; its file, data and tasks the original's.
    Lesson solution;
    bool hasSolution = false;
    std::string answers; ///< In a students' edition, the folder of its `Answers`.
};

} // namespace gpulab
