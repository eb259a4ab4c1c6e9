#include "worker/check_run.h"

#include "base/clock.h"
#include "runtime/check/check.h"
#include "runtime/check/submission.h"

#include <utility>

namespace gpulab {

CheckRun::CheckRun(CheckRequest request, const Names& ids, std::string device, double hangSeconds,
                   std::unique_ptr<Worker>* spare)
    : request_(std::move(request)), device_(std::move(device)), hangSeconds_(hangSeconds), taskStart_(now()),
      spare_(spare) {
    const Submission submission(request_);
    lessonFile_ = submission.yours.file;
    if (submission.yours.tasks.empty())
        failInput({lessonFile_}, "the lesson has no tasks");
    for (const std::string& id : ids)
        submission.task(id);
    for (const auto& [info, check, placeWhere] : submission.yours.tasks) {
        if (!ids.empty() && !contains(ids, info.id))
            continue;
        Planned& task = tasks_.emplace_back(Planned{info.id, info.title, check->cases.size(), info.points});
        for (const CaseSpec& input : check->cases)
            task.labels.push_back(input.label);
        if (check->speed)
            task.labels.push_back(check->speed->input.label);
    }
    if (request_.asAuthor && !submission.hasSolution)
        failInput({lessonFile_}, "the lesson has no solution/ folder");
    if (spare_)
        worker_ = std::move(*spare_);
    workerIsBorrowed_ = worker_ != nullptr;
    startStep();
}

void CheckRun::startStep() {
    if (results_.size() == tasks_.size()) {
        if (spare_)
            *spare_ = std::move(worker_);
        return cancel();
    }
    workerIsFresh_ = !worker_;
    workerIsBorrowed_ &= !workerIsFresh_;
    if (!worker_)
        worker_ = std::make_unique<Worker>(device_, hangSeconds_);
    worker_->send(CheckStep{request_, currentTask(), step_, crash_.has_value()});
}

void CheckRun::cancel() {
    worker_.reset();
    running_ = false;
}

bool CheckRun::poll(double seconds) {
    if (!running_)
        return false;
    const std::string& label = tasks_[results_.size()].labels[step_];
    TaskResult result;
    try {
        std::optional<Reply> reply = worker_->receive(seconds);
        if (!reply)
            return false;
        if (const auto* refused = std::get_if<JobResult>(&*reply))
            result = resultOfError({refused->fault, refused->diagnostics}, false, "");
        else
            result = std::get<TaskResult>(std::move(*reply));
    } catch (const Error& error) {
        const Activity step = worker_->activity();
        const bool learners = !step.where.file.empty() && !step.what.ends_with(ofTheSolution);
        worker_.reset();
        // A kernel may have damaged the worker in an earlier case, or in someone else's check.
        if (workerIsBorrowed_ || (!learners && !workerIsFresh_)) {
            startStep();
            return false;
        }
        result = resultOfError(error, learners, label);
    }
    if (result.fault == Fault::Device || result.symptom == Symptom::BadAccess)
        worker_.reset();
    if (std::optional<TaskResult> crash = std::exchange(crash_, std::nullopt)) {
        if (!result.sanitizer)
            result = std::move(*crash);
    } else if (result.symptom == Symptom::BadAccess && result.verdict == Verdict::Failed) {
        crash_ = std::move(result);
        startStep();
        return false;
    }
    finishStep(std::move(result));
    startStep();
    return true;
}

void CheckRun::finishStep(TaskResult result) {
    const Planned& task = tasks_[results_.size()];
    if (result.sanitizer)
        (sanitizer_ ? *sanitizer_ : sanitizer_.emplace()).add(*result.sanitizer);
    if (result.verdict == Verdict::Passed && ++step_ < task.labels.size())
        return;
    result.sanitizer = std::exchange(sanitizer_, std::nullopt);
    noteUnchecked(result);
    result.id = task.id;
    result.title = task.title;
    result.points = task.points;
    result.cases = task.cases;
    result.casesPassed = std::min(std::exchange(step_, 0), task.cases);
    result.seconds = now() - std::exchange(taskStart_, now());
    if (request_.asAuthor) {
        request_.solution = !starter_;
        const std::optional<TaskResult> starter = std::exchange(starter_, std::nullopt);
        if (!starter) {
            starter_ = std::move(result);
            return;
        }
        result = authorsVerdict(*starter, std::move(result));
    }
    results_.push_back(std::move(result));
}

std::string CheckRun::currentTask() const {
    return running_ ? tasks_[results_.size()].id : "";
}

std::string CheckRun::currentStep() const {
    if (!running_)
        return "";
    const std::size_t cases = tasks_[results_.size()].cases;
    return step_ < cases ? fmt::format("case {} of {}", step_ + 1, cases) : "timing";
}

double CheckRun::progress() const {
    std::size_t done = step_;
    std::size_t total = 0;
    for (std::size_t i = 0; i < tasks_.size(); ++i) {
        total += tasks_[i].labels.size();
        done += i < results_.size() ? tasks_[i].labels.size() : 0;
    }
    return static_cast<double>(done) / static_cast<double>(total);
}

} // namespace gpulab
