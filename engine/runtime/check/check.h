#pragma once

#include "runtime/check/check_request.h"
#include "runtime/check/task_result.h"

namespace gpulab {

class Devices;

/// Ends the name of each activity while the solution runs, so that a crash there is not the learner's.
constexpr std::string_view ofTheSolution = " of the solution";

/// Runs one case of a task's check, or after the last case its speed goal. Fills in the verdict and what
/// explains it. With `seeksBadAccess` it only sanitizes, and the result has a report if that finds a fault.
/// Throws only if the lesson or the task cannot be found.
TaskResult checkStep(const CheckRequest& request, const std::string& task, std::size_t step, Devices& devices,
                     bool seeksBadAccess = false);

/// Once every step of a task has passed, says what the sanitizer left unchecked. A kernel that it could not
/// follow to its end makes the task "not checked"; a draw pass is only mentioned.
void noteUnchecked(TaskResult& result);

/// "with n=1003: " and the text; the text alone for a case with no label.
std::string inCase(const std::string& label, const std::string& text);
/// The verdict on an error of the learner's files, or else of the lesson's own.
TaskResult resultOfError(const Error& error, bool learners, const std::string& label);

} // namespace gpulab
