#include "runtime/check/task_result.h"

namespace gpulab {

bool TaskResult::fallsShort() const {
    return verdict == Verdict::NotChecked || (sanitizer && sanitizer->fallsShort()) ||
           (speed && speed->state == SpeedResult::State::Skipped);
}

TaskResult authorsVerdict(const TaskResult& starter, TaskResult solution) {
    const auto broken = [&](std::string message) {
        solution.verdict = Verdict::Broken;
        solution.fault = Fault::Input;
        solution.message = std::move(message);
        return solution;
    };
    if (solution.verdict == Verdict::Failed)
        return broken("the solution fails: " + solution.message);
    if (solution.verdict != Verdict::Passed)
        return solution;
    if (starter.verdict == Verdict::Passed)
        return broken("the starter passes already, so the task asks for nothing");
    if (starter.verdict != Verdict::Failed)
        return starter;
    solution.message = "the solution passes, and the starter fails: " + starter.message;
    return solution;
}

const char* toString(Verdict verdict) {
    return std::array{"passed", "failed", "not checked", "broken"}.at(static_cast<std::size_t>(verdict));
}

std::string toString(const SpeedResult& speed) {
    if (speed.state == SpeedResult::State::Skipped)
        return "speed goal skipped, since " + speed.detail;
    if (speed.within == 0)
        return speed.detail.empty() ? "the counters are within their bounds" : speed.detail;
    return fmt::format(
        "{}{}, {:.2f} times the solution's time (goal: {}){}", formatMilliseconds(speed.yoursMs),
        speed.prediction.empty() ? "" : " (" + speed.prediction + ")", speed.yoursMs / speed.solutionMs,
        speed.within, speed.detail.empty() ? "" : ". " + speed.detail);
}

} // namespace gpulab
