#include "base/sources.h"

#include "base/files.h"
#include "base/platform/platform.h"
#include "base/spelling.h"

#include <optional>

namespace gpulab {
namespace {

bool climbsOut(const std::string& relative) {
    return relative == ".." || relative.starts_with("../");
}

[[noreturn]] void failWithheld(const std::string& path, const Location& where) {
    failKernel(where, fmt::format("'{}' is part of the solution, which a checked kernel cannot use", path));
}

} // namespace

Sources::Sources(std::string lessonFolder, bool solution, Unsaved unsaved, Boundary boundary)
    : lessonFolder_(std::move(lessonFolder)), solution_(solution), unsaved_(std::move(unsaved)),
      boundary_(std::move(boundary)) {}

bool Sources::isThere(const std::string& path) const {
    return unsaved_.contains(path) || isFile(path);
}

/// "" if nothing can replace that file.
std::string Sources::solvedPath(const std::string& path) const {
    const std::string inside = solution_ ? relativePath(path, lessonFolder_) : "..";
    return climbsOut(inside) ? "" : joinPath(lessonFolder_, "solution/" + inside);
}

bool Sources::isWithheld(const std::string& path) const {
    return std::ranges::any_of(withheld_, [&](const std::string& folder) { return leadsInto(path, folder); });
}

std::string Sources::spelling(const std::string& path, const Location& namedAt) {
    return spelling(path, namedAt, Fault::Input);
}

std::string Sources::spelling(const std::string& path, const Location& namedAt, Fault ifAmbiguous) {
    // This also watches the exact name, which would win if it appeared.
    if (exists(path) || isThere(path))
        return path;
    Names files = filesInAnyCase(path);
    for (const auto& [file, text] : unsaved_)
        if (!contains(files, file) && sameButForCase(file, path))
            files.push_back(file);
    if (const std::string solved = solvedPath(path); files.empty() && !solved.empty() && !isThere(solved))
        files = filesInAnyCase(solved);
    if (files.size() > 1)
        throw Error(
            ifAmbiguous, namedAt,
            fmt::format("'{}' is ambiguous: it could be '{}'. Write the name in its exact letter case", path,
                        join(files, "' or '")));
    return files.empty() ? path : files[0];
}

std::string Sources::resolve(const std::string& path) {
    // A link that leads out must be refused later, not passed over here.
    const std::string solved = solvedPath(path);
    return asStored(!solved.empty() && (exists(solved) || isThere(solved)) ? solved : path);
}

std::string Sources::folderSeenBy(const std::string& file) const {
    if (!solution_)
        return folderOf(file);
    const std::string inside = relativePath(file, joinPath(lessonFolder_, "solution"));
    return folderOf(climbsOut(inside) ? file : joinPath(lessonFolder_, inside));
}

std::string Sources::findInclude(const std::string& name, Names folders, const std::string& from,
                                 const Location& namedAt) {
    // The last of them has the shipped includes, which the user's own go before.
    folders.insert(folders.end() - (folders.size() > 1), includeFolders_.begin(), includeFolders_.end());
    refuseOtherMachine(name, namedAt);
    std::optional<std::string> outside;
    for (const bool exactly : {true, false})
        for (const std::string& folder : folders) {
            const std::string written = joinPath(folder, replaceAll(name, "\\", "/"));
            std::string file = resolve(exactly ? written : spelling(written, namedAt, Fault::Kernel));
            if (!exists(file)) {
                if (!outside && isThere(file))
                    outside = file;
                continue;
            }
            if (isWithheld(file) && !isWithheld(from))
                failWithheld(file, namedAt);
            if (outside)
                addUnique(warnings_, {{Severity::Warning, namedAt,
                                       fmt::format("this uses '{}', since '{}' is outside the lesson's "
                                                   "folder; --allow changes that",
                                                   file, *outside)}});
            return file;
        }
    if (outside)
        boundary_.require(*outside, namedAt);
    return "";
}

bool Sources::exists(const std::string& path) {
    if (!boundary_.admits(path))
        return false;
    if (!contains(watched_, path))
        watched_.push_back(path);
    return isThere(path);
}

std::string Sources::read(const std::string& path, const Location& namedAt) {
    boundary_.require(path, namedAt);
    // Only a lesson's author can name a solution's file outright; a link to one is the learner's doing.
    if (isWithheld(path) && climbsOut(relativePath(path, joinPath(lessonFolder_, "solution"))))
        failWithheld(path, namedAt);
    if (!exists(path) && !namedAt.file.empty())
        failInput(namedAt, whyNoFile(path));
    const auto unsaved = unsaved_.find(path);
    std::string text = unsaved != unsaved_.end() ? unsaved->second : readText(path).text;
    if (!contains(opened_, path))
        opened_.push_back(path);
    return text;
}

std::string whyNoFile(const std::string& path) {
    if (isFolder(path))
        return fmt::format("'{}' is a folder, not a file", path);
    return platform::stampOf(path).identity != 0 ? fmt::format("'{}' is a pipe or a device, not a file", path)
                                                 : fmt::format("cannot find the file '{}'", path);
}

} // namespace gpulab
