#pragma once

#include "lesson/task_info.h"

namespace gpulab {

struct CatalogEntry {
    std::string name;
    std::string title;
    std::string summary;
    std::string picture;
    double order = 0;
    Names prerequisites;
    std::vector<TaskInfo> tasks;
};

/// The shipped lessons, in teaching order.
std::vector<CatalogEntry> shippedLessons();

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
