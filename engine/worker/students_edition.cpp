#include "worker/students_edition.h"

#include "base/files.h"
#include "base/paths.h"
#include "base/platform/file_system.h"
#include "formats/zip.h"
#include "lesson/catalog.h"
#include "lesson/workspace.h"
#include "runtime/check/answers.h"

#include <fmt/format.h>
#include <random>

namespace gpulab {
namespace {

std::string checkedZipPath(std::string path) {
    if (extensionOf(path) != ".zip")
        failInput({path}, "a students' edition is a zip file; give it a name that ends in .zip");
    refuseShipped(path);
    return path;
}

/// Not editors' backups or earlier editions, which may hold the solution.
bool isForStudents(const std::string& folder, const std::string& name) {
    const std::string path = joinPath(folder, name);
    return !name.ends_with('~') && !name.ends_with('#') &&
           !isOneOf(extensionOf(name), {".zip", ".bak", ".orig"}) &&
           toLower(isCodeFile(name) ? name : folderOf(name)).find("solution") == std::string::npos &&
           !leadsInto(path, joinPath(folder, "solution"));
}

} // namespace

StudentsEdition::StudentsEdition(const std::string& lesson, std::string zipFile, const std::string& device)
    : zipFile_(checkedZipPath(std::move(zipFile))),
      answers_(userStatePath(fmt::format("packing-{:08x}", std::random_device()()))),
      run_({.path = lesson, .asAuthor = true, .recordInto = answers_}, {}, device) {}

StudentsEdition::~StudentsEdition() {
    run_.cancel();
    removeAll(answers_);
}

bool StudentsEdition::poll(double seconds) {
    run_.poll(seconds);
    for (const TaskResult& task : run_.results())
        if (task.verdict != Verdict::Passed)
            failInput({run_.lessonFile()},
                      fmt::format("task '{}' cannot be packed: {}", task.id, task.message));
    if (run_.running())
        return false;
    const std::string folder = folderOf(absolutePath(run_.lessonFile()));
    const std::string top = fileNameOf(folder) + "/";
    Archive files;
    for (const std::string& name : filesToCopy(folder))
        if (isForStudents(folder, name))
            files[top + name] = readFile(joinPath(folder, name));
    for (const std::string& name : listFolder(answers_))
        files[fmt::format("{}{}/{}", top, answersFolder, name)] = readFile(joinPath(answers_, name));
    files[top + editionMark] = "{ \"format\": 1 }\n";
    for (const std::string& name : listFilesBelow(joinPath(folder, "solution"))) {
        const std::string solved = readFile(joinPath(folder, "solution/" + name));
        for (const auto& [other, bytes] : files)
            if (bytes == solved && isCodeFile(name) && other != top + name)
                failInput(
                    {joinPath(folder, other.substr(top.size()))},
                    fmt::format("this is a copy of solution/{}; move it out of the lesson's folder", name));
    }
    writeZip(zipFile_, files);
    return true;
}

std::string unpackLesson(const std::string& zipFile, const std::string& parent) {
    const Archive files = readZip(zipFile);
    Names lessons;
    for (const auto& [name, bytes] : files)
        if (name == "lesson.json" || (name.ends_with("/lesson.json") && std::ranges::count(name, '/') == 1 &&
                                      !files.contains("lesson.json")))
            lessons.push_back(name);
    if (lessons.size() != 1)
        failInput({zipFile},
                  lessons.empty()
                      ? "the archive has no lesson.json"
                      : "the archive has several lessons; unpack it, and open the folder as a course");
    const std::string folder = joinPath(parent, fmt::format("{:016x}", stableHash(readFile(zipFile))));
    const std::string lesson = joinPath(folder, lessons[0]);
    for (const auto& [name, bytes] : files)
        if (std::ranges::any_of(split(name, '/'), platform::isDeviceName))
            failInput(
                {zipFile},
                fmt::format("Windows keeps the name '{}' for a device; ask the lesson's author to rename it",
                            name));
    // What is there already may hold the student's edits.
    for (const auto& [name, bytes] : files)
        if (const std::string path = joinPath(folder, name); !isFile(path) && leadsInto(path, folder)) {
            makeFolders(folderOf(path));
            writeFile(path, bytes);
        }
    return lesson;
}

} // namespace gpulab
