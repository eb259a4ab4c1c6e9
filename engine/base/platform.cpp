#include "base/platform.h"

#include "base/clock.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <pwd.h>
#include <sys/file.h>
#include <sys/inotify.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#ifdef GPULAB_SANITIZED
// Drivers stay loaded, since what their globals hold would otherwise count as leaked at exit.
extern "C" int dlclose(void*) noexcept {
    return 0;
}
#endif

namespace gpulab::platform {
namespace {

constexpr unsigned tidyingSeconds = 10;
std::atomic<int> endingSignal = 0;

void noteEndingSignal(int number) {
    if (endingSignal.exchange(number) == 0)
        alarm(tidyingSeconds);
}

} // namespace

int processId() {
    return getpid();
}

std::string executablePath() {
    std::array<char, 4096> path{};
    const ssize_t length = readlink("/proc/self/exe", path.data(), path.size());
    return {path.data(), length > 0 ? static_cast<std::size_t>(length) : 0};
}

bool flushToDisk(std::FILE* file) {
    return fsync(fileno(file)) == 0;
}

void flushFolder(const std::string& folder) {
    if (const int handle = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC); handle >= 0) {
        fsync(handle);
        close(handle);
    }
}

void copyAccess(const std::string& model, std::FILE* file) {
    struct stat status {};
    if (stat(model.c_str(), &status) != 0)
        return;
    [[maybe_unused]] const bool owned = fchown(fileno(file), status.st_uid, status.st_gid) == 0 ||
                                        fchown(fileno(file), static_cast<uid_t>(-1), status.st_gid) == 0;
    fchmod(fileno(file), status.st_mode & ALLPERMS);
}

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

void runInBackground() {
    // Linux keeps a priority for each thread, and new ones inherit it.
    constexpr int lowest = 19;
    std::error_code error;
    for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task", error))
        setpriority(PRIO_PROCESS, std::stoi(thread.path().filename()), lowest);
}

void prepareForFailedWrites() {
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    // Results that go nowhere must still fail to be written.
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", stream == STDERR_FILENO ? O_WRONLY : O_RDONLY);
}

void catchEndingSignals() {
    for (const int number : {SIGINT, SIGTERM, SIGHUP})
        if (std::signal(number, noteEndingSignal) == SIG_IGN)
            std::signal(number, SIG_IGN);
}

int caughtSignal() {
    return endingSignal;
}

void endBySignal(int number) {
    std::signal(number, SIG_DFL);
    std::raise(number);
    std::_Exit(128 + number);
}

SilencedErrors::SilencedErrors() : kept_(fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0)) {
    if (const int nowhere = kept_ < 0 ? -1 : open("/dev/null", O_WRONLY | O_CLOEXEC); nowhere >= 0) {
        dup2(nowhere, STDERR_FILENO);
        close(nowhere);
    }
}

SilencedErrors::~SilencedErrors() {
    if (kept_ >= 0) {
        dup2(kept_, STDERR_FILENO);
        close(kept_);
    }
}

void* libraryFunction(const char* library, const char* name, bool isolated) {
#ifdef GPULAB_SANITIZED
    if (isolated) // The compiler's sanitizers cannot follow such a library.
        return nullptr;
#endif
    void* handle = dlopen(library, RTLD_NOW | (isolated ? RTLD_DEEPBIND : 0));
    return handle ? dlsym(handle, name) : nullptr;
}

FileStamp stampOf(const std::string& path) {
    struct stat status {};
    if (stat(path.c_str(), &status) != 0)
        return {};
    // The change time, unlike the modification time, cannot be set back by a copying tool.
    return {status.st_ino, static_cast<std::uint64_t>(status.st_size),
            status.st_ctim.tv_sec * 1'000'000'000LL + status.st_ctim.tv_nsec};
}

FileLock::FileLock(const std::string& path, double waitSeconds)
    : handle_(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
    if (handle_ < 0)
        handle_ = open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, DEFFILEMODE);
    const double deadline = now() + waitSeconds;
    while (taken_ && flock(handle_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        taken_ = now() < deadline;
        if (taken_)
            usleep(1000);
    }
}

FileLock::~FileLock() {
    if (handle_ >= 0)
        close(handle_);
}

FolderEvents::FolderEvents() : handle_(inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) {}

FolderEvents::~FolderEvents() {
    close(handle_);
}

void FolderEvents::watch(const std::string& folder) const {
    inotify_add_watch(handle_, folder.c_str(), IN_CLOSE_WRITE | IN_MOVED_TO | IN_DELETE);
}

bool FolderEvents::take() const {
    std::array<char, 4096> events;
    bool any = false;
    while (read(handle_, events.data(), events.size()) > 0)
        any = true;
    return any;
}

} // namespace gpulab::platform
