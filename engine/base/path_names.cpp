// Paths as text. MinGW's std::filesystem knows neither UTF-8 nor a server's root.
#include "base/files.h"
#include "base/platform/file_system.h"

namespace gpulab {
namespace {

/// The parts after the root, without `.`, and with `..` only where it climbs out of a relative path.
Names partsOf(const std::string& path) {
    const std::size_t root = rootOf(path).size();
    Names parts;
    for (std::string& part : split(platform::withSlashes(path.substr(root)), '/'))
        if (part == ".." && !parts.empty() && parts.back() != "..")
            parts.pop_back();
        else if (!part.empty() && part != "." && (part != ".." || root == 0))
            parts.push_back(std::move(part));
    return parts;
}

std::string tidy(const std::string& path) {
    const std::string root = rootOf(path), rest = join(partsOf(path), "/");
    if (rest.empty())
        return root.empty() && !path.empty() ? "." : root;
    return root + (root.empty() || root.ends_with('/') || root.ends_with(':') ? "" : "/") + rest;
}

} // namespace

std::string rootOf(const std::string& path) {
    std::string root = platform::withSlashes(path);
    return root.erase(platform::rootLength(root));
}

std::string joinPath(const std::string& folder, const std::string& name) {
    return tidy(folder.empty() || !rootOf(name).empty() ? name
                                                        : folder + (folder.ends_with('/') ? "" : "/") + name);
}

std::string absolutePath(const std::string& path) {
    return tidy(platform::fullPath(path.empty() ? "." : path));
}

std::string realPath(const std::string& path) {
    const std::string real = platform::destinationOf(absolutePath(path));
    return real.empty() ? absolutePath(path) : real;
}

std::string relativePath(const std::string& path, const std::string& folder) {
    const std::string to = absolutePath(path), from = absolutePath(folder);
    // No path leads from one drive to another, but callers must see that it lies outside.
    if (rootOf(to) != rootOf(from))
        return "../" + to;
    const Names down = partsOf(to), up = partsOf(from);
    const auto [downFrom, upFrom] = std::ranges::mismatch(down, up);
    Names steps(up.end() - upFrom, "..");
    steps.insert(steps.end(), downFrom, down.end());
    return steps.empty() ? "." : join(steps, "/");
}

std::string folderOf(const std::string& path) {
    std::string folder = platform::withSlashes(path.substr(0, path.size() - fileNameOf(path).size()));
    for (const std::size_t root = rootOf(path).size(); folder.size() > root && folder.back() == '/';)
        folder.pop_back();
    return folder.empty() ? "." : folder;
}

std::string fileNameOf(const std::string& path) {
    const std::string slashed = platform::withSlashes(path);
    return slashed.substr(std::max(slashed.rfind('/') + 1, platform::rootLength(slashed)));
}

std::string extensionOf(const std::string& path) {
    const std::string name = fileNameOf(path);
    const std::size_t dot = name.rfind('.');
    return dot == 0 || dot == std::string::npos || name == ".." ? "" : toLower(name.substr(dot));
}

} // namespace gpulab
