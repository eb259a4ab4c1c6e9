#pragma once

#include "base/sources.h"

namespace gpulab {

/// Whether the path leads, by whatever links, into the lessons, shaders or assets that come with gpulab.
bool isShipped(const std::string& path);
/// Throws if it does.
void refuseShipped(const std::string& path);

struct Original {
    std::string lesson; ///< A shipped lesson's name.
    std::string file;   ///< Relative to its folder.
};
/// What a file in a shipped lesson, or in the user's copy of one, stands for. It need not exist.
std::optional<Original> originalOf(const std::string& path);

/// The folder in which the user edits a shipped lesson.
std::string workspaceOf(const std::string& lessonName);

/// Brings the user's copy of a lesson up to date. A file that the user changed is never overwritten;
/// one that they left alone follows the original. Returns notices, as when an edit hides a newer original.
Diagnostics syncWorkspace(const std::string& original, const std::string& copy);

/// Puts back the originals of `files`, whose names are relative. What differs, on the disk or in `unsaved`,
/// first goes to a new folder in `backups`. Returns that folder, or "" if nothing differed.
std::string resetWorkspace(const std::string& original, const std::string& copy, const Names& files,
                           const Sources::Unsaved& unsaved, const std::string& backups);

/// `backups/NAME-DATE-TIME`, or the first free name like it.
std::string freeBackupPath(const std::string& backups, const std::string& name);

} // namespace gpulab
