#pragma once

#include "base/files.h"
#include <string>

namespace gpulab {

const char* version();

/// A path below the shipped `lessons`, `shaders` or `assets` folders.
std::string shippedPath(const std::string& relative);
/// Paths below gpulab's XDG data, configuration and state folders.
std::string userDataPath(const std::string& relative);
std::string userConfigPath(const std::string& relative);
std::string userStatePath(const std::string& relative);

/// For display: with `~` for the home folder.
std::string shortPath(const std::string& path);

} // namespace gpulab
