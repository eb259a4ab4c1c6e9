#include "base/paths.h"

#include "base/diagnostic.h"
#include "base/files.h"
#include "base/platform/platform.h"

#include <algorithm>
#include <array>

namespace gpulab {
namespace {

bool holdsShippedFiles(const std::string& root) {
    return std::ranges::all_of(std::array{"lessons", "shaders/include", "assets"},
                               [&](const char* folder) { return isFolder(joinPath(root, folder)); });
}

/// Goes only by where the program lies, so that an install can move and never leans on its checkout.
std::string findShippedRoot() {
    const std::string binaries = folderOf(platform::executablePath());
    const std::string installed = joinPath(binaries, GPULAB_DATA_FROM_BINARIES);
    Names candidates{installed, joinPath(binaries, "..")};
    // CMake leaves this note for a build folder that is not directly in its checkout.
    if (const std::string note = joinPath(binaries, "source-folder.txt"); isFile(note))
        candidates.push_back(readFile(note));
    const auto found = std::ranges::find_if(candidates, holdsShippedFiles);
    if (found == candidates.end())
        failInput({installed},
                  "gpulab's lessons, shaders or assets are missing from this folder. Install it "
                  "again; to start it from another place, link to the program instead of copying it");
    return absolutePath(*found);
}

std::string xdgPath(const char* variable, platform::UserFolder kind, const std::string& relative) {
    std::string root = platform::environment(variable);
    if (rootOf(root).empty())
        root = platform::userFolder(kind);
    return absolutePath(joinPath(joinPath(root, "gpulab"), relative));
}

} // namespace

const char* version() {
    return GPULAB_VERSION;
}

std::string shippedPath(const std::string& relative) {
    static const std::string root = findShippedRoot();
    return joinPath(root, relative);
}

std::string shortPath(const std::string& path) {
    const std::string home = platform::environment("HOME");
    return home.size() > 1 && path.starts_with(home + "/") ? "~" + path.substr(home.size()) : path;
}

std::string userDataPath(const std::string& relative) {
    return xdgPath("XDG_DATA_HOME", platform::UserFolder::Data, relative);
}

std::string userConfigPath(const std::string& relative) {
    return xdgPath("XDG_CONFIG_HOME", platform::UserFolder::Config, relative);
}

std::string userStatePath(const std::string& relative) {
    return xdgPath("XDG_STATE_HOME", platform::UserFolder::State, relative);
}

} // namespace gpulab
