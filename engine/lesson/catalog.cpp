#include "lesson/catalog.h"

#include "base/boundary.h"
#include "base/files.h"
#include "base/paths.h"
#include "base/spelling.h"
#include "lesson/lesson.h"
#include "lesson/workspace.h"

namespace gpulab {
namespace {

constexpr const char* languagesThatRun = "gpulab runs GLSL (.comp, .frag, .glsl), HLSL (.hlsl, .compute), "
                                         "OpenCL C (.cl), CUDA (.cu) and Shadertoy's exports (.json)";

std::string shippedFile(const std::string& name) {
    return shippedPath("lessons/" + name + "/lesson.json");
}

bool isLessonFile(const std::string& path) {
    return isKernelFile(path) || extensionOf(path) == ".json";
}

std::vector<CatalogEntry> lessonsIn(const std::string& folder) {
    std::vector<CatalogEntry> entries;
    for (const std::string& name : listFolder(folder)) {
        const std::string file = joinPath(folder, name + "/lesson.json");
        if (name.starts_with('.') || !isFile(file) || !leadsInto(file, folder))
            continue;
        try {
            const Lesson lesson = parseLesson(readText(file).text, file, folderOf(file));
            entries.push_back({name, lesson.title, lesson.summary,
                               leadsInto(lesson.picture, folderOf(file)) ? lesson.picture : "", lesson.order,
                               lesson.prerequisites});
            for (const TaskSpec& task : lesson.tasks)
                entries.back().tasks.push_back(task.info);
        } catch (const Error& error) {
            entries.push_back({name, name, error.what()});
        }
        entries.back().folderName = name;
    }
    std::stable_sort(entries.begin(), entries.end(),
                     [](const auto& a, const auto& b) { return a.order < b.order; });
    return entries;
}

} // namespace

std::vector<CatalogEntry> shippedLessons() {
    return lessonsIn(shippedPath("lessons"));
}

std::vector<CatalogEntry> courseLessons(const std::string& folder) {
    std::vector<CatalogEntry> entries = lessonsIn(folder);
    if (entries.empty())
        failInput({folder}, "the course's folder is gone, or holds no lesson");
    for (CatalogEntry& entry : entries)
        entry.name = joinPath(copyForCourse(joinPath(folder, entry.folderName)), "lesson.json");
    return entries;
}

bool isCourseFolder(const std::string& path) {
    const auto isLesson = [](const std::string& folder) {
        return isFile(fileInAnyCase(folder, "lesson.json"));
    };
    return !namesShippedLesson(path) && !isLesson(path) &&
           std::ranges::any_of(listFolder(path),
                               [&](const std::string& name) { return isLesson(joinPath(path, name)); });
}

bool isStudentsEdition(const std::string& folder) {
    return isFile(joinPath(folder, editionMark));
}

bool isKernelFile(const std::string& path) {
    return isOneOf(extensionOf(path),
                   {".comp", ".vert", ".geom", ".frag", ".glsl", ".hlsl", ".compute", ".cl", ".cu"});
}

bool isCodeFile(const std::string& path) {
    return isKernelFile(path) ||
           isOneOf(extensionOf(path), {".h", ".hpp", ".cuh", ".hlsli", ".inc", ".glsli", ".cginc"});
}

void refuseForeignLanguage(const std::string& path, const Location& where) {
    constexpr std::pair<const char*, const char*> others[] = {{".wgsl", "WGSL"},
                                                              {".slang", "Slang"},
                                                              {".metal", "Metal"},
                                                              {".spv", "compiled SPIR-V"},
                                                              {".ptx", "PTX"},
                                                              {".shader", "Unity's ShaderLab"},
                                                              {".gdshader", "Godot's shading language"},
                                                              {".hip", "HIP"},
                                                              {".mesh", "a mesh shader"},
                                                              {".task", "a task shader"},
                                                              {".rgen", "a ray tracing shader"},
                                                              {".tesc", "a tessellation shader"},
                                                              {".tese", "a tessellation shader"}};
    for (const auto& [extension, language] : others)
        if (extensionOf(path) == extension)
            failInput(where,
                      fmt::format("this is {}, which does not run here. {}", language, languagesThatRun));
}

bool namesShippedLesson(const std::string& path) {
    return fileNameOf(path) == path && !isFile(fileInAnyCase(path, "lesson.json")) &&
           isFile(shippedFile(path));
}

std::string locateLesson(const std::string& path) {
    if (namesShippedLesson(path))
        return shippedFile(path);
    if (isFolder(path)) {
        std::string file = fileInAnyCase(path, "lesson.json");
        for (const char* tab : {"Image.glsl", "Image.frag"})
            if (!isFile(file))
                file = fileInAnyCase(path, tab);
        if (!isFile(file))
            failInput({path}, "the folder has no lesson.json, nor the Image.glsl of a Shadertoy shader");
        return asStored(file);
    }
    if (!isFile(path))
        failInput({path}, "no such file, folder or shipped lesson" +
                              (extensionOf(path).empty() ? suggestion(path, namesOf(shippedLessons())) : ""));
    refuseForeignLanguage(path, {path});
    if (!isLessonFile(path))
        failInput({path}, fmt::format("this is not a lesson.json, nor a kernel that runs by itself. {}",
                                      languagesThatRun));
    return asStored(joinPath(folderOf(path), fileNameOf(path)));
}

} // namespace gpulab
