#pragma once

#include "lesson/task.h"
#include "runtime/check/task_result.h"
#include "sim/cost/profile.h"

namespace gpulab {

class Trial;

/// Times the two in turns, so that a change of clock speed meets both, and compares the medians.
SpeedResult compareSpeed(Trial& yours, Trial& solution, const std::string& pass, double within);
/// The same by prediction. Skipped if the model cannot judge either.
SpeedResult compareSpeed(const sim::Profile& yours, const sim::Profile& solution, double within);

/// Throws unless the profile has all of the goal's counters.
void checkCounterNames(const SpeedSpec& goal);
/// Holds the counters against the goal's bounds, and says where a miss of either kind comes from.
void judgeCounters(const SpeedSpec& goal, const sim::Profile& yours, const sim::Profile& solution,
                   SpeedResult& speed);

} // namespace gpulab
