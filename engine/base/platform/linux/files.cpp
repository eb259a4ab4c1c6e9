#include "base/platform/platform.h"

#include "base/clock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>

namespace gpulab::platform {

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
