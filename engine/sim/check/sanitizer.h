#pragma once

#include "sim/check/subject.h"

namespace gpulab::sim {

struct SanitizeOptions {
    bool firstNan = false; ///< Ignored once the report has one.
};

/// Simulates the dispatch, and adds its findings and its coverage to the report. docs/sanitizer.md has the
/// rules.
Outcome sanitize(const Subject& subject, SanitizerReport& report, const SanitizeOptions& options = {});

} // namespace gpulab::sim
