#pragma once

#include "base/data.h"
#include "base/diagnostic.h"
#include "lesson/view_spec.h"
#include "sim/check/report.h"

#include <memory>

namespace gpulab {

/// The data of a comparison that failed. Both sides have one shape, so a view can subtract them.
struct Evidence {
    Probe probe; ///< What was compared.
    bool isTexture = false;
    Data yours;
    Data expected;
    std::size_t index = 0;   ///< The first element here that differs.
    std::size_t field = 0;   ///< Its first field that does, as in `Selection`.
    std::size_t skipped = 0; ///< Large data is cut to the part around it; so many elements came before.
    bool sorted = false;     ///< The order did not matter, so both sides were sorted.
};

enum class Verdict {
    Passed,
    Failed,     ///< The learner's kernel is wrong, slow, crashes or does not compile.
    NotChecked, ///< This machine lacks what the task needs.
    Broken,     ///< The lesson, its solution or the device is at fault.
};

struct SpeedResult {
    enum class State { Met, Missed, Skipped } state = State::Skipped;
    double within = 0;
    double yoursMs = 0;
    double solutionMs = 0;
    std::string prediction; ///< If the times are predicted, the label of that.
    std::string detail;     ///< Why it was skipped, or what to look at after a miss.
    Location where;         ///< The line that `detail` names.
};

struct TaskResult {
    std::string id;
    std::string title;
    Verdict verdict = Verdict::Passed;
    Fault fault = Fault::None;
    std::string message;     ///< Why it did not pass, as "with n=1003: result, element 256 of 1,003: ...".
    Diagnostics diagnostics; ///< A compiler's errors, or a crash, with their places.
    std::shared_ptr<const Evidence> evidence; ///< Only for a wrong result.
    std::size_t cases = 0;
    std::size_t casesPassed = 0;
    std::optional<SpeedResult> speed; ///< Once the cases have passed, if there is a goal.
    double seconds = 0;
    /// Of the cases that had to be clean. What it could not check is in the message, even of a pass.
    std::optional<sim::SanitizerReport> sanitizer;
    Symptom symptom = Symptom::None;
    double points = 1; ///< That a pass earns.

    /// Some part of it was left out on this machine: a case, a compute pass of a clean run, or the speed
    /// goal.
    bool fallsShort() const;
};

/// Passed if the starter failed and the solution passed.
TaskResult authorsVerdict(const TaskResult& starter, TaskResult solution);

/// "passed", "failed", "not checked" or "broken".
const char* toString(Verdict verdict);
/// Such as "0.1 ms, 1.21 times the solution's time (goal: 1.5)", with its detail.
std::string toString(const SpeedResult& speed);

} // namespace gpulab
