#include "base/platform/platform.h"

#include <pwd.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace gpulab::platform {

std::string environment(const char* name) {
    const char* value = std::getenv(name);
    return value ? value : "";
}

void setEnvironment(const char* name, const std::string& value) {
    setenv(name, value.c_str(), 1);
}

std::string homeFolder() {
    if (std::string home = environment("HOME"); home.starts_with('/'))
        return home;
    passwd account{};
    passwd* found = nullptr;
    std::array<char, 4096> texts{};
    getpwuid_r(getuid(), &account, texts.data(), texts.size(), &found);
    return found && found->pw_dir[0] == '/' ? found->pw_dir : "/";
}

std::string userFolder(UserFolder kind) {
    constexpr const char* belowHome[] = {"/.local/share", "/.config", "/.local/state"};
    return homeFolder() + belowHome[static_cast<int>(kind)];
}

Names fontFolders() {
    return {"/usr/share/fonts", "/usr/local/share/fonts", homeFolder() + "/.local/share/fonts",
            homeFolder() + "/.fonts"};
}

char listSeparator() {
    return ':';
}

Names pathsMeantBy(const std::string& word) {
    return {word};
}

std::string quotedForShell(const std::string& word) {
    const bool plain = std::ranges::all_of(
        word, [](char c) { return isIdentifierChar(c) || c == '/' || c == '.' || c == '-'; });
    return plain ? word : "'" + replaceAll(word, "'", "'\\''") + "'";
}

bool drivesDisplay(const std::string& deviceFile) {
    const std::filesystem::path card = std::filesystem::path(deviceFile).filename();
    std::error_code error;
    bool hasConnectors = false;
    for (const auto& entry : std::filesystem::directory_iterator("/sys/class/drm" / card, error)) {
        std::string state;
        std::ifstream(entry.path() / "status") >> state;
        if (card.empty() || state.empty())
            continue;
        if (state == "connected")
            return true;
        hasConnectors = true;
    }
    return !hasConnectors && !(environment("DISPLAY") + environment("WAYLAND_DISPLAY")).empty();
}

std::string systemName() {
    utsname kernel{};
    uname(&kernel);
    std::string name = std::string(kernel.sysname) + " " + kernel.release + " " + kernel.machine;
    constexpr std::string_view key = "PRETTY_NAME=\"";
    std::ifstream release("/etc/os-release");
    for (std::string line; std::getline(release, line);)
        if (line.starts_with(key))
            return line.substr(key.size(), line.size() - key.size() - 1) + ", " + name;
    return name;
}

} // namespace gpulab::platform
