#pragma once

#include "cli/check_report.h"

/// The points of a whole class.
namespace gpulab {

/// A row for each submission. A task that could not be judged has an empty cell, never a 0.
std::string marksCsv(const std::vector<CheckReport>& reports);
std::string classSummary(const std::vector<CheckReport>& reports);

} // namespace gpulab
