#include "lesson/catalog.h"

#include "base/files.h"
#include "base/paths.h"
#include "lesson/lesson.h"

namespace gpulab {
namespace {

std::string shippedFile(const std::string& name) {
    return shippedPath("lessons/" + name + "/lesson.json");
}

bool isLessonFile(const std::string& path) {
    return isKernelFile(path) || extensionOf(path) == ".json";
}

} // namespace

std::vector<CatalogEntry> shippedLessons() {
    std::vector<CatalogEntry> entries;
    for (const std::string& name : listFolder(shippedPath("lessons"))) {
        const std::string file = shippedFile(name);
        if (!isFile(file))
            continue;
        try {
            const Lesson lesson = parseLesson(readText(file).text, file, folderOf(file));
            entries.push_back(
                {name, lesson.title, lesson.summary, lesson.picture, lesson.order, lesson.prerequisites});
            for (const TaskSpec& task : lesson.tasks)
                entries.back().tasks.push_back(task.info);
        } catch (const Error& error) {
            entries.push_back({name, name, error.what()});
        }
    }
    std::stable_sort(entries.begin(), entries.end(),
                     [](const auto& a, const auto& b) { return a.order < b.order; });
    return entries;
}

bool isKernelFile(const std::string& path) {
    return isOneOf(extensionOf(path), {".comp", ".vert", ".geom", ".frag", ".glsl", ".hlsl", ".cl", ".cu"});
}

bool namesShippedLesson(const std::string& path) {
    return !contains(path, '/') && !isFile(fileInAnyCase(path, "lesson.json")) && isFile(shippedFile(path));
}

std::string locateLesson(const std::string& path) {
    if (namesShippedLesson(path))
        return shippedFile(path);
    if (isFolder(path)) {
        std::string file = fileInAnyCase(path, "lesson.json");
        if (!isFile(file))
            failInput({path}, "the folder has no lesson.json");
        return file;
    }
    if (!isFile(path))
        failInput({path}, "no such file, folder or shipped lesson" +
                              (extensionOf(path).empty() ? suggestion(path, namesOf(shippedLessons())) : ""));
    if (!isLessonFile(path))
        failInput({path}, "this is not a lesson.json, nor a kernel that runs by itself (.comp, .frag, .glsl, "
                          ".hlsl or .cl)");
    return joinPath(folderOf(path), fileNameOf(path));
}

} // namespace gpulab
