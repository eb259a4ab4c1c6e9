#pragma once

#include "base/sources.h"

namespace gpulab {

/// Whether the path leads, by whatever links, into the lessons, shaders or assets that come with gpulab.
bool isShipped(const std::string& path);
/// Throws if it does.
void refuseShipped(const std::string& path);

struct Original {
    std::string lesson; ///< The name of its folder.
    std::string file;   ///< Relative to that.
    std::string folder; ///< The shipped lesson's, or the course's.
    std::string copy;   ///< The folder in which the user edits it.
};

/// What a file in a shipped lesson, or in the user's copy of any course's lesson, stands for. It need not
/// exist.
std::optional<Original> originalOf(const std::string& path);
/// Makes the user's copy of a lesson in a course's folder, unless there is one. Returns its folder.
std::string copyForCourse(const std::string& lessonFolder);
/// The files that a copy gets: none that is hidden, and no link that leads out.
Names filesToCopy(const std::string& original);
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
