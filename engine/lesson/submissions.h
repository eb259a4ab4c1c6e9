#pragma once

#include "base/sources.h"

/// Finds learners' work in the folders that they hand in.
namespace gpulab {

struct HandedIn {
    std::string path;
    Sources::Unsaved missing; ///< The original's text for each file that the folder lacks.
};

/// The work may lie one level down. Beside an `original` lesson.json it may be just some of the kernels.
/// Throws if there is none, or more than one.
HandedIn findHandedIn(const std::string& path, const std::string& original);

/// Throws if two are copies of one lesson, and differ in what would judge them.
void refuseDifferingCopies(const Names& paths);

} // namespace gpulab
