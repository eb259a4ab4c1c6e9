#include "base/paths.h"

#include "base/files.h"
#include "base/platform.h"

#include <filesystem>

namespace gpulab {
namespace {

std::string findShippedRoot() {
    const std::string binaries = folderOf(platform::executablePath());
    for (const char* candidate : {"../share/gpulab", ".."})
        if (isFolder(joinPath(joinPath(binaries, candidate), "shaders/include")))
            return joinPath(binaries, candidate);
    return GPULAB_SOURCE_DIR;
}

std::string xdgPath(const char* variable, const char* belowHome, const std::string& relative) {
    std::string root = platform::environment(variable);
    if (!root.starts_with('/'))
        root = joinPath(platform::environment("HOME"), belowHome);
    return joinPath(joinPath(root, "gpulab"), relative);
}

} // namespace

const char* version() {
    return GPULAB_VERSION;
}

std::string shippedPath(const std::string& relative) {
    static const std::string root = findShippedRoot();
    return joinPath(root, relative);
}

std::string realPath(const std::string& path) {
    std::error_code error;
    const std::string real = std::filesystem::weakly_canonical(absolutePath(path), error).string();
    return absolutePath(error ? path : real);
}

std::string shortPath(const std::string& path) {
    const std::string home = platform::environment("HOME");
    return home.size() > 1 && path.starts_with(home + "/") ? "~" + path.substr(home.size()) : path;
}

std::string userDataPath(const std::string& relative) {
    return xdgPath("XDG_DATA_HOME", ".local/share", relative);
}

std::string userConfigPath(const std::string& relative) {
    return xdgPath("XDG_CONFIG_HOME", ".config", relative);
}

} // namespace gpulab
