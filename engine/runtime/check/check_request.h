#pragma once

#include "base/sources.h"

namespace gpulab {

/// Whose work is checked, and against what.
struct CheckRequest {
    std::string path; ///< The learner's folder, its lesson.json, or a shipped lesson's name.
    /// If given, lesson.json, data files and the solution come from this lesson, and only kernels from
    /// `path`.
    std::string original;
    Sources::Unsaved unsaved;
    bool solution = false;  ///< Check the solution in place of the learner's files.
    std::string profile;    ///< Empty for the lesson's own.
    Names allowed;          ///< As in `LoadRequest`.
    double loopSeconds = 0; ///< For the loop guard. With 0, the solution's time decides.
    std::uint32_t seed = 0; ///< Unless 0, cases with random data also run on this one.
    bool asAuthor = false;  ///< A task passes if its starter fails and its solution passes.
    std::string recordInto; ///< A folder for the solution's `Answers`.
};

} // namespace gpulab
