#include "model/lesson_folder.h"

#include "base/files.h"
#include "base/paths.h"
#include "base/platform/file_system.h"
#include "lesson/workspace.h"
#include "model/lesson_session.h"

#include <fmt/format.h>

namespace gpulab {
namespace {

std::string placeInLesson(const LessonSession& session, const std::string& name) {
    const std::string folder = folderOf(session.request.path);
    std::string path = joinPath(folder, std::string(trim(name)));
    if (trim(name).empty() || !leadsInto(path, folder))
        failInput({}, fmt::format("'{}' is not a name inside the lesson's folder", name));
    refuseShipped(path);
    return path;
}

std::string freePlace(const LessonSession& session, const std::string& name) {
    std::string path = placeInLesson(session, name);
    if (isFile(path) || isFolder(path))
        failInput({}, fmt::format("the lesson already has '{}'", name));
    return path;
}

/// The starter's name, and the solution's if there is one.
Names versionsOf(const LessonSession& session, const std::string& path) {
    std::string name = relativePath(path, folderOf(session.request.path));
    if (name.starts_with("solution/"))
        name.erase(0, name.find('/') + 1);
    if (toLower(name) == "lesson.json")
        failInput({}, "a lesson needs its lesson.json");
    Names names{name, "solution/" + name};
    std::erase_if(names, [&](const std::string& each) { return !isFile(placeInLesson(session, each)); });
    if (names.empty())
        failInput({path}, "save the file first");
    return names;
}

/// With its unsaved text. It is removed only once the copy is whole.
void moveFile(LessonSession& session, const std::string& from, const std::string& to) {
    if (Document* document = session.documents.find(from); document && document->dirty())
        session.files.save(*document);
    makeFolders(folderOf(to));
    writeFile(to, readFile(from));
    if (!platform::removeEntry(from))
        failInput({from}, "cannot remove the file: " + platform::lastError());
    session.documents.close(from);
}

} // namespace

void addLessonFile(LessonSession& session, const std::string& name) {
    const std::string path = freePlace(session, name);
    const std::string start = shippedPath("shaders/templates/blank" + extensionOf(path));
    makeFolders(folderOf(path));
    writeFile(path, isFile(start) ? readFile(start) : "");
    session.documents.open(path).editor().focus();
    session.files.reload();
}

std::string importLessonFile(LessonSession& session, const std::string& path) {
    const std::string folder = folderOf(session.request.path);
    if (leadsInto(path, folder))
        return relativePath(realPath(path), realPath(folder));
    const std::string bytes = readFile(path);
    std::string name = fileNameOf(path);
    if (const std::string there = joinPath(folder, name); !isFile(there) || readFile(there) != bytes)
        writeFile(freePlace(session, name), bytes);
    return name;
}

void renameLessonFile(LessonSession& session, LessonEditor& pipeline, const std::string& path,
                      const std::string& name) {
    const Names versions = versionsOf(session, path);
    Names targets;
    for (const std::string& each : versions)
        targets.push_back(freePlace(session, each.starts_with("solution/") ? "solution/" + name : name));
    // The file and its mention must agree on the disk too.
    pipeline.replaceFileName(versions[0], relativePath(targets[0], folderOf(session.request.path)));
    session.files.save(session.documents.load(session.lesson().file));
    // An undo of that text alone would part them.
    session.documents.close(session.lesson().file);
    for (std::size_t i = 0; i < versions.size(); ++i)
        moveFile(session, placeInLesson(session, versions[i]), targets[i]);
    session.documents.open(targets[0]);
    session.files.reload();
}

std::string deleteLessonFile(LessonSession& session, const std::string& path) {
    std::string backup = freeBackupPath(userDataPath("backups"), "deleted");
    const bool onlySolution = leadsInto(path, placeInLesson(session, "solution"));
    for (const std::string& name : versionsOf(session, path))
        if (!onlySolution || name.starts_with("solution/"))
            moveFile(session, placeInLesson(session, name), joinPath(backup, name));
    session.files.reload();
    return backup;
}

} // namespace gpulab
