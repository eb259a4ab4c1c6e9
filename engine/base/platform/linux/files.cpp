#include "base/platform/file_system.h"

#include "base/clock.h"
#include "base/limits.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <filesystem>

namespace gpulab::platform {

namespace fs = std::filesystem;

std::string lastError() {
    return std::strerror(errno);
}

std::string withSlashes(std::string path) {
    return path;
}

bool isDeviceName(const std::string&) {
    return false;
}

std::size_t rootLength(std::string_view path) {
    return path.starts_with('/') ? 1 : 0;
}

std::string pathForLibraries(const std::string& path) {
    return path;
}

std::string fullPath(const std::string& path) {
    std::error_code ignored;
    return fs::absolute(path, ignored);
}

std::string destinationOf(const std::string& path) {
    std::error_code error;
    fs::path rest = fs::absolute(path.empty() ? "." : path, error);
    for (int links = 0; !error && !contains(path, '\0') && links < limits::nesting; ++links) {
        const fs::path known = fs::weakly_canonical(rest, error);
        if (error)
            break;
        fs::path link = known;
        while (link.has_relative_path() && !isLink(link))
            link = link.parent_path();
        if (!link.has_relative_path())
            return known.has_filename() ? known : known.parent_path();
        rest = link.parent_path() / fs::read_symlink(link, error);
        if (link != known)
            rest /= known.lexically_relative(link);
    }
    errno = error ? error.value() : ELOOP;
    return "";
}

FileFacts factsOf(const std::string& path) {
    using enum FileFacts::Kind;
    struct stat status {};
    if (stat(path.c_str(), &status) != 0)
        return {};
    return {S_ISREG(status.st_mode)   ? File
            : S_ISDIR(status.st_mode) ? Folder
                                      : Other,
            (status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) == 0, status.st_nlink > 1, status.st_dev};
}

bool isLink(const std::string& path) {
    std::error_code ignored;
    return fs::is_symlink(path, ignored);
}

File openFile(const std::string& path, FileMode mode) {
    return File(std::fopen(path.c_str(), std::array{"rbe", "wbe", "abe"}[static_cast<int>(mode)]));
}

Names entriesOf(const std::string& folder) {
    Names names;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error))
        names.push_back(entry->path().filename());
    return names;
}

bool makeFolder(const std::string& path) {
    return mkdir(path.c_str(), ACCESSPERMS) == 0;
}

std::string makeTemporaryFolder(const std::string& prefix) {
    std::string folder = fs::temp_directory_path() / (prefix + "XXXXXX");
    return mkdtemp(folder.data()) ? folder : "";
}

bool renameFile(const std::string& from, const std::string& to) {
    return std::rename(from.c_str(), to.c_str()) == 0;
}

bool removeEntry(const std::string& path) {
    return std::remove(path.c_str()) == 0;
}

std::uint64_t sizeOf(std::FILE* file) {
    struct stat status {};
    fstat(fileno(file), &status);
    return status.st_size;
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
    while (taken_ && flock(static_cast<int>(handle_), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        taken_ = now() < deadline;
        if (taken_)
            usleep(1000);
    }
}

FileLock::~FileLock() {
    if (handle_ >= 0)
        close(static_cast<int>(handle_));
}

struct FolderEvents::State {
    int handle = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
};

FolderEvents::FolderEvents() : state_(std::make_unique<State>()) {}

FolderEvents::~FolderEvents() {
    close(state_->handle);
}

void FolderEvents::watch(const std::string& folder) {
    inotify_add_watch(state_->handle, folder.c_str(), IN_CLOSE_WRITE | IN_MOVED_TO | IN_DELETE);
}

bool FolderEvents::take() {
    std::array<char, 4096> events;
    bool any = false;
    while (read(state_->handle, events.data(), events.size()) > 0)
        any = true;
    return any;
}

} // namespace gpulab::platform
