#include "base/boundary.h"

#include "base/files.h"
#include "base/paths.h"
#include "base/platform/platform.h"
#include "base/spelling.h"

namespace gpulab {
namespace {

using platform::destinationOf;

bool liesAtOrBelow(const std::string& real, const std::string& root) {
    return !real.empty() && !root.empty() &&
           (real == root || real.starts_with(root.ends_with('/') ? root : root + "/"));
}

} // namespace

Boundary::Boundary(const std::string& lessonFolder, Names allowed) : roots_(std::move(allowed)) {
    roots_.insert(roots_.end(), {lessonFolder, shippedPath("shaders/include")});
    for (std::string& root : roots_)
        root = destinationOf(root);
}

void Boundary::admit(const std::string& file) {
    if (!admits(file) && isFile(file))
        roots_.push_back(destinationOf(file));
}

bool Boundary::admits(const std::string& path) const {
    if (!confines())
        return true;
    // Another machine is not even asked.
    if (const std::string server = rootOf(path);
        server.starts_with("//") && std::ranges::none_of(roots_, [&](const std::string& root) {
            return sameButForCase(rootOf(root), server);
        }))
        return false;
    const std::string real = destinationOf(path);
    return std::ranges::any_of(roots_, [&](const std::string& root) { return liesAtOrBelow(real, root); });
}

void Boundary::require(const std::string& path, const Location& namedAt) const {
    if (admits(path))
        return;
    const Location where = namedAt.file.empty() ? Location{path} : namedAt;
    refuseOtherMachine(path, where);
    const std::string real = destinationOf(path);
    if (real.empty())
        failInput(where, fmt::format("cannot tell where '{}' leads: it is no valid path, its links form a "
                                     "loop, or a folder on the way cannot be read",
                                     replaceAll(path, std::string(1, '\0'), "\\0")));
    const std::string folder = isFolder(real) ? real : folderOf(real);
    const std::string subject = real == absolutePath(path)
                                    ? fmt::format("'{}' is", path)
                                    : fmt::format("'{}' leads to '{}', which is", path, real);
    throw Refusal(where,
                  fmt::format("{} outside the lesson's folder. If you trust the lesson, use --allow {}",
                              subject, platform::quotedForShell(folder)),
                  folder);
}

bool leadsInto(const std::string& path, const std::string& folder) {
    return liesAtOrBelow(destinationOf(path), destinationOf(folder));
}

} // namespace gpulab
