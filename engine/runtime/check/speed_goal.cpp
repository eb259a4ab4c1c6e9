#include "runtime/check/speed_goal.h"

#include "base/clock.h"
#include "base/files.h"
#include "runtime/check/trial.h"

#include <fmt/format.h>

#include <cmath>

namespace gpulab {
namespace {

constexpr RepeatBudget warmUp{2, 50, 0.2};
constexpr RepeatBudget timedRounds{7, 101, 1};

SpeedResult judged(double yoursMs, double solutionMs, double within) {
    return {within == 0 || yoursMs <= within * solutionMs ? SpeedResult::State::Met
                                                          : SpeedResult::State::Missed,
            within, yoursMs, solutionMs};
}

std::string placeOf(const sim::Profile::Line& line) {
    return fmt::format("{}, line {}", fileNameOf(line.where.file), line.where.line);
}

/// The two kernels' lines do not match, so it goes by the cause on which the learner's spends the most extra
/// time.
void blameLine(const sim::Profile& yours, const sim::Profile& solution, SpeedResult& speed) {
    sim::LimitTally extra = yours.ms;
    extra.add(solution.ms, -1);
    const sim::Profile::Line* line = yours.worstLine(extra.largest());
    speed.detail = explain(yours, extra.largest());
    if (!line)
        return;
    speed.where = line->where;
    speed.detail = fmt::format("Beside the solution, {} costs the most. {}", placeOf(*line), speed.detail);
}

void blameCounter(const sim::Counter& counter, bool isTooLow, double bound, const sim::Profile& yours,
                  SpeedResult& speed) {
    speed.detail = fmt::format("The counter {} is {:.6g}, and must be at {} {:.6g}", counter.name,
                               counter.of(yours.counts), isTooLow ? "least" : "most", bound);
    // The line without which the counter would be nearest to its bound.
    const auto gainWithout = [&](const sim::Profile::Line& line) {
        sim::Counts rest = yours.counts;
        rest.add(line.counts, -1);
        return (counter.of(rest) - counter.of(yours.counts)) * (isTooLow ? 1 : -1);
    };
    const auto worst = std::ranges::max_element(yours.lines, {}, gainWithout);
    if (worst == yours.lines.end() || gainWithout(*worst) <= 0)
        return;
    speed.where = worst->where;
    speed.detail += ": see " + placeOf(*worst);
}

} // namespace

SpeedResult compareSpeed(Trial& yours, Trial& solution, const std::string& pass, double within) {
    std::vector<double> yourTimes, solutionTimes;
    for (const RepeatBudget& budget : {warmUp, timedRounds}) {
        yourTimes.clear();
        solutionTimes.clear();
        const double end = now() + budget.seconds;
        while (yourTimes.size() < budget.fewest || (yourTimes.size() < budget.most && now() < end)) {
            solutionTimes.push_back(solution.timeOnce(pass).ms);
            yourTimes.push_back(yours.timeOnce(pass).ms);
        }
    }
    return judged(percentile(yourTimes, 0.5), percentile(solutionTimes, 0.5), within);
}

SpeedResult compareSpeed(const sim::Profile& yours, const sim::Profile& solution, double within) {
    if (!solution.isKnown() || !yours.isKnown())
        return {.within = within, .detail = solution.isKnown() ? yours.whyUnknown : solution.whyUnknown};
    return judged(yours.ms.sum(), solution.ms.sum(), within);
}

void checkCounterNames(const SpeedSpec& goal) {
    const std::span<const sim::Counter> known = sim::counters();
    for (const auto& [name, min, max] : goal.bounds)
        if (!findNamed(known, name.text))
            failInput(name.where, fmt::format("there is no counter '{}'{}", name.text,
                                              suggestion(name.text, namesOf(known))));
}

void judgeCounters(const SpeedSpec& goal, const sim::Profile& yours, const sim::Profile& solution,
                   SpeedResult& speed) {
    if (speed.state == SpeedResult::State::Missed && yours.isKnown() && solution.isKnown())
        blameLine(yours, solution, speed);
    if (speed.state != SpeedResult::State::Met || goal.bounds.empty())
        return;
    if (!yours.isKnown()) {
        speed = {.within = goal.within, .detail = yours.whyUnknown};
        return;
    }
    const std::span<const sim::Counter> known = sim::counters();
    for (const auto& [name, min, max] : goal.bounds) {
        const sim::Counter& counter = *findNamed(known, name.text);
        if (const double value = counter.of(yours.counts);
            value < min.value_or(value) || value > max.value_or(value)) {
            speed.state = SpeedResult::State::Missed;
            return blameCounter(counter, value < min.value_or(value),
                                value < min.value_or(value) ? *min : *max, yours, speed);
        }
    }
}

} // namespace gpulab
