#include "runtime/check/submission.h"

#include "base/files.h"
#include "base/spelling.h"
#include "lesson/catalog.h"
#include "lesson/task.h"
#include "runtime/build/lesson_files.h"
#include "runtime/check/answers.h"

namespace gpulab {
namespace {

std::string lessonFileOf(const std::string& path) {
    std::string file = locateLesson(path);
    if (isKernelFile(file))
        failInput({file}, "a bare kernel has no tasks; give the folder of a lesson");
    return file;
}

/// Beside an original, a learner's folder needs no lesson.json.
std::string kernelFolderOf(const std::string& path) {
    return isFolder(path) && !namesShippedLesson(path) ? asStored(folderOf(joinPath(path, "lesson.json")))
                                                       : folderOf(lessonFileOf(path));
}

} // namespace

Submission::Submission(const CheckRequest& request) {
    const std::string file = lessonFileOf(request.original.empty() ? request.path : request.original);
    const std::string folder = folderOf(file);
    Sources sources =
        sourcesFor(file, {.solution = true, .unsaved = request.unsaved, .allowed = request.allowed});
    const std::string solved = sources.resolve(file);
    const std::string kernels = request.original.empty() ? folder : kernelFolderOf(request.path);
    const Lesson original = parseLesson(sources.read(file), file, folder);
    solution = solved == file ? original : parseLesson(sources.read(solved), solved, folder);
    // A refusal should come once, and as the lesson's fault, not from every task.
    Lesson located = solution;
    locateFiles(located, sources, request.allowed);
    yours = request.solution    ? solution
            : kernels == folder ? original
                                : parseLesson(sources.read(file), file, kernels);
    yours.tasks = original.tasks;
    if (!request.solution)
        yours.resources = original.resources;
    hasSolution = !isStudentsEdition(folder) && isFolder(joinPath(folder, "solution"));
    if (hasSolution)
        sources.boundary().require(joinPath(folder, "solution"));
    else if (isStudentsEdition(folder))
        answers = joinPath(folder, answersFolder);
    for (TaskSpec& task : yours.tasks)
        if (request.seed > 0 && hasSolution)
            task.check =
                std::make_shared<const CheckSpec>(withFreshCases(*task.check, original, request.seed));
    // The starter would be compared with itself, and pass.
    if (hasSolution &&
        std::ranges::none_of(listFilesBelow(joinPath(folder, "solution")),
                             [&](const std::string& name) { return isFile(joinPath(folder, name)); }))
        failInput(
            {joinPath(folder, "solution")},
            "no file here has the name of one of the lesson's, so there is no solution to check against");
}

void Submission::requireSolved(const TaskInfo& task) const {
    const std::string folder = joinPath(solution.folder, "solution");
    const std::string name = relativePath(task.place.file, solution.folder);
    if (!isFile(task.place.file) || !filesInAnyCase(joinPath(folder, name)).empty() ||
        leadsInto(solution.file, folder))
        return;
    // The work may lie in a file that this one includes.
    const std::string text = readText(task.place.file).text;
    for (const std::string& solved : listFilesBelow(folder))
        if (text.find(fileNameOf(solved) + '"') != std::string::npos)
            return;
    failInput(
        task.where,
        fmt::format("the task is in {0}, but there is no solution/{0}, so the starter would be marked right",
                    name));
}

const TaskSpec& Submission::task(const std::string& id) const {
    Names ids;
    for (const TaskSpec& each : yours.tasks) {
        if (each.info.id == id)
            return each;
        ids.push_back(each.info.id);
    }
    failInput({yours.file}, fmt::format("the lesson has no task '{}'{}", id, suggestion(id, ids)));
}

} // namespace gpulab
