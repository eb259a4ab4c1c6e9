#pragma once

#include "runtime/check/trial.h"

namespace gpulab {

/// The folder of a students' edition that stands in for `solution/`.
constexpr const char* answersFolder = "expected";

/// What the solution gave in one step of a task.
struct Answers {
    std::vector<Trial::Reading> readings; ///< One for each comparison.
    Names racingPasses;                   ///< Those in which it means to have a race.
    double predictedMs = 0;
    double seconds = 0; ///< That it took to load and run.
};

/// `stem` is the path of the two files, without `.json` and `.bin`.
void writeAnswers(const std::string& stem, const Answers& answers);
Answers readAnswers(const std::string& stem, const Boundary& boundary);

/// The answers may come from another device, which rounds in its own way.
CompareSpec allowingForRounding(CompareSpec rules, const Layout& element);

} // namespace gpulab
