#pragma once

#include "lesson/lesson.h"

#include <map>

/// How a task is checked. docs/tasks.md describes every key.
namespace gpulab {

struct CompareSpec {
    Probe probe;
    Location where;
    double tolerance = 0;
    double relative = 0;
    std::optional<Expression> count;
    bool unordered = false;
    Expressions values; ///< Empty to compare with the solution.
};

/// One input. The check's own "set" and "compare" are already part of it.
struct CaseSpec {
    std::string label; ///< Such as `n=1003, seed 2`; empty for the lesson's defaults.
    std::map<std::string, std::string> params;
    std::optional<int> seed;
    std::optional<std::array<int, 2>> render;
    int frames = 1;
    double time = 0;
    std::array<double, 3> mouse{};       ///< x, y, down.
    std::optional<int> shuffle;          ///< The seed of the order in which a graph takes its records.
    std::vector<ResourceSpec> resources; ///< In place of the lesson's.
    std::vector<CompareSpec> compare;
    bool clean = false; ///< The sanitizer must find nothing.
    bool fresh = false; ///< Its seed is not in the lesson, so stated values give way to the solution's.
};

/// On one of a profile's counters, whose names only the runtime knows.
struct CounterBound {
    Word counter;
    std::optional<double> min, max;
};

struct SpeedSpec {
    std::string pass;  ///< Empty for the whole frame.
    double within = 0; ///< 0 if only counters are bounded.
    CaseSpec input;
    std::vector<CounterBound> bounds;
};

struct CheckSpec {
    std::optional<Expression> when;
    std::vector<CaseSpec> cases;
    std::optional<SpeedSpec> speed;

    /// Each case is a step, and then the speed goal.
    std::size_t steps() const { return cases.size() + speed.has_value(); }
};

/// Gives the lesson the case's resources, seed and render size. Params go through the load request.
void applyCase(const CaseSpec& input, Lesson& lesson);

/// The check, and after its cases a copy of each that has random data, on a seed that nobody could know.
CheckSpec withFreshCases(CheckSpec check, const Lesson& lesson, std::uint32_t seed);

} // namespace gpulab
