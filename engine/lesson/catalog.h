#pragma once

#include "lesson/task_info.h"

namespace gpulab {

struct CatalogEntry {
    std::string name; ///< What opens it: a shipped lesson's name, or a path.
    std::string title;
    std::string summary;
    std::string picture;
    double order = 0;
    Names prerequisites;
    std::vector<TaskInfo> tasks;
    std::string folderName;
};

/// The shipped lessons, in teaching order.
std::vector<CatalogEntry> shippedLessons();
/// The same for a folder of lessons. The entries open the user's own copies.
std::vector<CatalogEntry> courseLessons(const std::string& folder);
/// Whether it is no lesson itself, and holds some.
bool isCourseFolder(const std::string& path);

/// Marks a packed lesson, whose checks go by the files beside this one and never by a solution.
constexpr const char* editionMark = "expected/edition.json";
bool isStudentsEdition(const std::string& folder);

bool isKernelFile(const std::string& path);
/// A kernel, or a header of one.
bool isCodeFile(const std::string& path);
/// Throws, with its name, if the extension is that of a shading language that gpulab lacks.
void refuseForeignLanguage(const std::string& path, const Location& where);
/// Whether `path` is a shipped lesson's name, and not also something to open in the current folder.
bool namesShippedLesson(const std::string& path);
/// The lesson.json or kernel file that a folder, a file or a shipped lesson's name stands for.
std::string locateLesson(const std::string& path);

} // namespace gpulab
