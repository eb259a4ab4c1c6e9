#pragma once

#include "model/lesson_editor.h"

/// Changes to the files of an open lesson. A `name` is relative to its folder, and may not lead out.
namespace gpulab {

/// Writes a small start for its language, and opens it.
void addLessonFile(LessonSession& session, const std::string& name);
/// Copies a picture or a data file in. Returns its name there.
std::string importLessonFile(LessonSession& session, const std::string& path);
/// Its solution, and lesson.json's mentions, follow.
void renameLessonFile(LessonSession& session, LessonEditor& pipeline, const std::string& path,
                      const std::string& name);
/// It goes to the backups, with its solution. Returns that folder.
std::string deleteLessonFile(LessonSession& session, const std::string& path);

} // namespace gpulab
