#pragma once

#include "worker/worker.h"

namespace gpulab {

/// Checks tasks one after another, in a worker of its own. A task that fails, even by a crash or a hang,
/// does not stop the rest. Destroying the run cancels it.
class CheckRun {
public:
    /// No `ids` means every task. Throws if lesson.json cannot be read, or has no such task.
    /// Starting a worker takes longer than a small check, so one may be borrowed from `spare`, and left
    /// there.
    CheckRun(CheckRequest request, const Names& ids, std::string device,
             double hangSeconds = defaultHangSeconds, std::unique_ptr<Worker>* spare = nullptr);

    /// Waits at most that long. True if the progress changed.
    bool poll(double seconds);
    void cancel();
    bool running() const { return running_; }

    /// The lesson.json whose checks are used.
    const std::string& lessonFile() const { return lessonFile_; }
    /// Of the tasks that are finished, in the lesson's order.
    const std::vector<TaskResult>& results() const { return results_; }
    /// The id of the task under way; empty if there is none.
    std::string currentTask() const;
    /// "case 2 of 4", or "timing".
    std::string currentStep() const;
    /// From 0 to 1.
    double progress() const;

private:
    struct Planned {
        std::string id;
        std::string title;
        std::size_t cases = 0;
        double points = 0;
        Names labels; ///< Of each step.
    };

    void startStep();
    void finishStep(TaskResult result);

    CheckRequest request_;
    std::string device_;
    double hangSeconds_;
    std::string lessonFile_;
    std::vector<Planned> tasks_;
    std::vector<TaskResult> results_;
    std::size_t step_ = 0;
    std::optional<sim::SanitizerReport> sanitizer_; ///< Of the task's steps so far.
    std::optional<TaskResult> crash_;               ///< Of this step, while the sanitizer looks for its line.
    double taskStart_ = 0;
    std::optional<TaskResult> starter_; ///< For an author, while the solution is checked.
    std::unique_ptr<Worker>* spare_;
    std::unique_ptr<Worker> worker_;
    bool workerIsBorrowed_ = false;
    bool workerIsFresh_ = true;
    bool running_ = true;
};

} // namespace gpulab
