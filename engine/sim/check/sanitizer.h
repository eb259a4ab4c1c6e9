#pragma once

#include "sim/check/subject.h"

namespace gpulab::sim {

class History;

struct SanitizeOptions {
    bool firstNan = false; ///< Ignored once the report has one.

    // For a node of a work graph:
    History* level = nullptr; ///< Shared by the nodes that run at the same time.
    std::string node;
    /// The memories that those may use too, by where they start in this dispatch.
    std::map<const char*, std::string> resources;
};

/// Simulates the dispatch, and adds its findings and its coverage to the report. docs/sanitizer.md has the
/// rules.
Outcome sanitize(const Subject& subject, SanitizerReport& report, const SanitizeOptions& options = {});

} // namespace gpulab::sim
