#include "runtime/build/lesson_files.h"

#include "base/files.h"
#include "lesson/catalog.h"

namespace gpulab {
namespace {

void addKernelFiles(std::vector<PassSpec>& passes, std::vector<Word*>& files) {
    for (PassSpec& pass : passes)
        files.push_back(&pass.common);
    for (PassSpec& pass : passes)
        if (auto* compute = std::get_if<ComputeSpec>(&pass.kind))
            files.push_back(&compute->file);
        else if (auto* graph = std::get_if<GraphSpec>(&pass.kind))
            files.push_back(&graph->file);
        else if (auto* draw = std::get_if<DrawSpec>(&pass.kind))
            files.insert(files.end(), {&draw->vertex, &draw->geometry, &draw->fragment});
        else if (auto* loop = std::get_if<LoopSpec>(&pass.kind))
            addKernelFiles(loop->passes, files);
}

void locateFile(std::string& path, const Location& where, Sources& sources) {
    if (path.empty())
        return;
    path = sources.spelling(path, where);
    sources.boundary().require(sources.resolve(path), where);
}

void locateDataFile(Word& file, Sources& sources, const Boundary& authors) {
    // A file from --input has no place in lesson.json.
    const bool usersChoice = file.where.file.empty();
    if (!usersChoice)
        file.text = sources.spelling(file.text, file.where);
    if (usersChoice || authors.admits(file.text))
        sources.admit(file.text);
    if (const std::string used = sources.resolve(file.text);
        used != file.text || !(usersChoice || authors.admits(used)))
        sources.boundary().require(used, file.where);
}

} // namespace

Sources sourcesFor(const std::string& file, const LoadRequest& request, const Lesson* checked,
                   bool isImport) {
    const std::string folder = checked ? checked->folder : folderOf(file);
    Names allowed = request.allowed;
    allowed.insert(allowed.end(), request.includeFolders.begin(), request.includeFolders.end());
    Sources sources(folder, request.solution, request.unsaved,
                    isKernelFile(file) && !isImport ? Boundary() : Boundary(folder, allowed));
    for (const std::string& each : request.includeFolders)
        sources.addIncludeFolder(each);
    if (checked && !request.solution)
        for (const std::string& lessonFolder : {folder, folderOf(file)})
            sources.withhold(joinPath(lessonFolder, "solution"));
    return sources;
}

void locateFiles(Lesson& lesson, Sources& sources, const Names& allowed) {
    if (!sources.boundary().confines())
        return;
    std::vector<Word*> files{&lesson.text, &lesson.recorded};
    addKernelFiles(lesson.passes, files);
    for (Word& file : lesson.open)
        files.push_back(&file);
    for (Word* file : files)
        locateFile(file->text, file->where, sources);
    for (TaskSpec& task : lesson.tasks)
        locateFile(task.info.place.file, task.placeWhere, sources);
    const Boundary authors(folderOf(lesson.file), allowed);
    for (ResourceSpec& resource : lesson.resources) {
        if (!resource.file.empty())
            locateDataFile(resource.file, sources, authors);
        for (Word& file : resource.moreFiles)
            locateDataFile(file, sources, authors);
    }
}

} // namespace gpulab
