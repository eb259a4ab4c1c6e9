#pragma once

#include <string>

namespace gpulab {

/// Brings the user's copy of a lesson up to date. A file that the user changed is never overwritten;
/// one that they left alone follows the original.
void syncWorkspace(const std::string& original, const std::string& copy);

/// The folder in which the user edits a shipped lesson, made on first use.
std::string openWorkspace(const std::string& lessonName);

} // namespace gpulab
