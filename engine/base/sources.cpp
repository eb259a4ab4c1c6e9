#include "base/sources.h"

#include "base/files.h"

namespace gpulab {

Sources::Sources(std::string lessonFolder, bool solution, Unsaved unsaved)
    : lessonFolder_(std::move(lessonFolder)), solution_(solution), unsaved_(std::move(unsaved)) {}

std::string Sources::resolve(const std::string& path) {
    if (!solution_)
        return path;
    const std::string inside = relativePath(path, lessonFolder_);
    const std::string solved = joinPath(lessonFolder_, "solution/" + inside);
    return !inside.starts_with("..") && exists(solved) ? solved : path;
}

std::string Sources::folderSeenBy(const std::string& file) const {
    if (!solution_)
        return folderOf(file);
    const std::string inside = relativePath(file, joinPath(lessonFolder_, "solution"));
    return folderOf(inside.starts_with("..") ? file : joinPath(lessonFolder_, inside));
}

bool Sources::exists(const std::string& path) {
    if (!contains(watched_, path))
        watched_.push_back(path);
    return unsaved_.contains(path) || isFile(path);
}

std::string Sources::read(const std::string& path, const Location& namedAt) {
    if (!exists(path) && !namedAt.file.empty())
        failInput(namedAt, fmt::format("cannot find the file '{}'", path));
    const auto unsaved = unsaved_.find(path);
    std::string text = unsaved != unsaved_.end() ? unsaved->second : readText(path).text;
    if (!contains(opened_, path))
        opened_.push_back(path);
    return text;
}

} // namespace gpulab
