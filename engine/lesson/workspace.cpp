#include "lesson/workspace.h"

#include "base/boundary.h"
#include "base/files.h"
#include "base/paths.h"
#include "base/stored_file.h"

#include <array>
#include <ctime>

namespace gpulab {
namespace {

constexpr int manifestFormat = 1;

std::string hashOf(const std::string& bytes) {
    return fmt::format("{:016x}", stableHash(bytes));
}

/// "copied" has the hash of each file when we copied it, and "announced" that of the newer original which
/// the user was last told about.
StoredFile manifestOf(const std::string& copy) {
    return {joinPath(copy, ".workspace.json"), manifestFormat, [](const Json& json) {
                for (const char* key : {"copied", "announced"})
                    if (const Json* hashes = json.find(key))
                        for (const Json& hash : hashes->members())
                            hash.string();
            }};
}

/// Also runs `change` if the manifest has to be left alone: with no record, every file counts as edited.
void changeWorkspace(const std::string& copy, Diagnostics& notices,
                     const std::function<void(Json&)>& change) {
    refuseShipped(copy);
    makeFolders(copy);
    const WriteLock noSaving(copy);
    if (!manifestOf(copy).update(change, notices)) {
        Json blank = Json::object();
        change(blank);
    }
}

void install(const std::string& target, const std::string& bytes) {
    refuseShipped(target);
    makeFolders(folderOf(target));
    writeFile(target, bytes);
}

Diagnostic newerOriginals(const Names& files) {
    return {Severity::Warning,
            {},
            fmt::format("There is a newer {} than the one you edited{}. Yours is kept. To get the new one, "
                        "open the file and choose File > Reset this file, which keeps a backup",
                        join(files, " and "),
                        contains(files, "lesson.json") ? ", so tasks or other parts may be missing" : "")};
}

std::optional<Original> below(const std::string& root, const std::string& path) {
    if (!path.starts_with(root + "/"))
        return std::nullopt;
    const std::string rest = path.substr(root.size() + 1);
    const std::size_t slash = rest.find('/');
    if (slash == std::string::npos ||
        !isFile(shippedPath("lessons/" + rest.substr(0, slash) + "/lesson.json")))
        return std::nullopt;
    const std::string lesson = rest.substr(0, slash);
    return Original{lesson, rest.substr(slash + 1), shippedPath("lessons/" + lesson), workspaceOf(lesson)};
}

/// Holds the path of the course whose copies lie beside it.
constexpr const char* courseSourceName = ".source";

std::optional<Original> inCourseCopy(const std::string& path) {
    const std::string root = realPath(userDataPath("courses"));
    const Names parts = split(relativePath(path, root), '/');
    if (parts.size() < 3 || parts[0] == ".." || !isFile(joinPath(root, parts[0] + "/" + courseSourceName)))
        return std::nullopt;
    const std::string copies = joinPath(root, parts[0]);
    const std::string folder = joinPath(readFile(joinPath(copies, courseSourceName)), parts[1]);
    if (!isFile(joinPath(folder, "lesson.json")))
        return std::nullopt;
    return Original{parts[1], join({parts.begin() + 2, parts.end()}, "/"), folder,
                    joinPath(copies, parts[1])};
}

} // namespace

bool isShipped(const std::string& path) {
    const std::string real = realPath(path) + "/";
    return std::ranges::any_of(std::array{"lessons", "shaders", "assets"}, [&](const char* folder) {
        return real.starts_with(realPath(shippedPath(folder)) + "/");
    });
}

void refuseShipped(const std::string& path) {
    if (isShipped(path))
        failInput({path},
                  "this place holds gpulab's own files, which are never changed; choose another folder");
}

std::optional<Original> originalOf(const std::string& path) {
    const std::string inRealFolder = joinPath(realPath(folderOf(path)), fileNameOf(path));
    for (const std::string& root : {userDataPath("workspace"), shippedPath("lessons")})
        for (const auto& found :
             {below(absolutePath(root), absolutePath(path)), below(realPath(root), inRealFolder)})
            if (found)
                return found;
    return inCourseCopy(inRealFolder);
}

std::string copyForCourse(const std::string& lessonFolder) {
    // By its name, so that a new edition of the course, in another place, upgrades the same copies.
    const std::string course = realPath(folderOf(lessonFolder));
    const std::string copies = joinPath(realPath(userDataPath("courses")), fileNameOf(course));
    std::string copy = joinPath(copies, fileNameOf(lessonFolder));
    if (!isFile(joinPath(copy, "lesson.json")))
        syncWorkspace(lessonFolder, copy);
    if (const std::string source = joinPath(copies, courseSourceName);
        !isFile(source) || readFile(source) != course)
        writeFile(source, course);
    return copy;
}

Names filesToCopy(const std::string& original) {
    Names names = listFilesBelow(original);
    std::erase_if(names, [&](const std::string& name) {
        return ("/" + name).find("/.") != std::string::npos || !leadsInto(joinPath(original, name), original);
    });
    return names;
}

std::string workspaceOf(const std::string& lessonName) {
    return absolutePath(userDataPath("workspace/" + lessonName));
}

Diagnostics syncWorkspace(const std::string& original, const std::string& copy) {
    Diagnostics notices;
    Names hidden;
    changeWorkspace(copy, notices, [&](Json& manifest) {
        for (const std::string& name : filesToCopy(original)) {
            const std::string bytes = readFile(joinPath(original, name));
            const std::string hash = hashOf(bytes);
            const std::string target = joinPath(copy, name);
            const std::string copied = objectAt(manifest, "copied").stringAt(name);
            if (copied == hash && isFile(target))
                continue;
            const std::string present = isFile(target) ? hashOf(readFile(target)) : "";
            if (present.empty() || present == copied || present == hash) {
                if (present != hash)
                    install(target, bytes);
                objectAt(manifest, "copied").set(name, hash);
            } else if (name == "lesson.json" || objectAt(manifest, "announced").stringAt(name) != hash) {
                // An old lesson.json hides so much that it is worth a notice every time.
                objectAt(manifest, "announced").set(name, hash);
                hidden.push_back(name);
            }
        }
    });
    if (!hidden.empty())
        notices.push_back(newerOriginals(hidden));
    return notices;
}

std::string resetWorkspace(const std::string& original, const std::string& copy, const Names& files,
                           const Sources::Unsaved& unsaved, const std::string& backups) {
    std::string backup;
    const auto keep = [&](const std::string& name, const std::string& bytes) {
        if (backup.empty())
            backup = freeBackupPath(backups, fileNameOf(copy));
        install(joinPath(backup, name), bytes);
    };
    Diagnostics toldOnOpening;
    changeWorkspace(copy, toldOnOpening, [&](Json& manifest) {
        // Nothing is replaced until the whole backup is on the disk.
        std::map<std::string, std::string> replacements;
        for (const std::string& name : files) {
            const std::string target = joinPath(copy, name);
            const std::string bytes = readFile(joinPath(original, name));
            objectAt(manifest, "copied").set(name, hashOf(bytes));
            if (const auto text = unsaved.find(target); text != unsaved.end())
                keep(name + ".unsaved", encodeText(text->second, styleOf(target)));
            if (isFile(target)) {
                const std::string present = readFile(target);
                if (present == bytes)
                    continue;
                keep(name, present);
            }
            replacements[target] = bytes;
        }
        for (const auto& [target, bytes] : replacements)
            install(target, bytes);
    });
    return backup;
}

std::string freeBackupPath(const std::string& backups, const std::string& name) {
    const std::time_t time = std::time(nullptr);
    std::array<char, 32> date{};
    std::strftime(date.data(), date.size(), "%Y%m%d-%H%M%S", std::localtime(&time));
    const std::string first = joinPath(backups, fmt::format("{}-{}", name, date.data()));
    std::string path = first;
    for (int number = 2; isFolder(path) || isFile(path); ++number)
        path = fmt::format("{}-{}", first, number);
    return path;
}

} // namespace gpulab
