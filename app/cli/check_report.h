#pragma once

#include "base/json.h"
#include "runtime/check/task_result.h"

#include <span>

namespace gpulab {

/// The outcome for one path of `gpulab check`.
struct CheckReport {
    std::string path;
    std::string lessonFile; ///< Whose checks were used.
    std::vector<TaskResult> tasks;
    Fault fault = Fault::None; ///< The worst.
    Diagnostics problems;      ///< Why no task could be checked.
    std::uint32_t seed = 0;    ///< The fresh one, if there was one.

    std::size_t count(Verdict verdict) const;
};

/// The worst fault, or else `Unchecked` if a task was not checked in full.
Fault statusOf(std::span<const CheckReport> reports);

std::string reportText(const TaskResult& task);
/// Such as "3 of 5 passed, 1 failed, 1 not checked".
std::string summaryText(const CheckReport& report);
Json toJson(const std::vector<CheckReport>& reports);
std::string junitXml(const std::vector<CheckReport>& reports);

} // namespace gpulab
