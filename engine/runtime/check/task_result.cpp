#include "runtime/check/task_result.h"

namespace gpulab {

bool TaskResult::fallsShort() const {
    return verdict == Verdict::NotChecked || (sanitizer && sanitizer->fallsShort()) ||
           (speed && speed->state == SpeedResult::State::Skipped);
}

const char* toString(Verdict verdict) {
    return std::array{"passed", "failed", "not checked", "broken"}.at(static_cast<std::size_t>(verdict));
}

std::string toString(const SpeedResult& speed) {
    if (speed.state == SpeedResult::State::Skipped)
        return "speed goal skipped on a software device";
    return fmt::format("{}, {:.2f} times the solution's time (goal: {})", formatMilliseconds(speed.yoursMs),
                       speed.yoursMs / speed.solutionMs, speed.within);
}

} // namespace gpulab
