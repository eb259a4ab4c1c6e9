#pragma once

#include "lesson/lesson.h"
#include "runtime/request.h"

/// Where the files that a lesson names meet the disk, and its boundary.
namespace gpulab {

/// For a load of a lesson.json, which is confined, or of a bare kernel, which is not.
/// A lesson that is `checked` brings its own folder, and the learner's kernels may not use a solution.
Sources sourcesFor(const std::string& file, const LoadRequest& request, const Lesson* checked = nullptr,
                   bool isImport = false);

/// Gives each path in the lesson the letter case of its file. Throws a Refusal for one that leads outside.
/// A data file may also be the user's own choice, or lie beside the lesson.json that judges a learner.
void locateFiles(Lesson& lesson, Sources& sources, const Names& allowed);

} // namespace gpulab
