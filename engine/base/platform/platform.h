#pragma once

#include <cstdint>
#include <cstdio>
#include <string>

/// The calls to the operating system, apart from those of worker_channel.h. A port replaces this folder.
namespace gpulab::platform {

int processId();
std::string executablePath();
bool flushToDisk(std::FILE* file);
/// Makes a rename in the folder survive a power cut, where the file system can.
void flushFolder(const std::string& folder);
/// Gives the file the permissions of `model` and, as far as we may, its owner and group.
void copyAccess(const std::string& model, std::FILE* file);
/// The variable's value, or "".
std::string environment(const char* name);
void setEnvironment(const char* name, const std::string& value);
/// HOME; without a usable one, the account's own folder, or else the root.
std::string homeFolder();
/// The distribution, the kernel and the processor's architecture.
std::string systemName();

/// Whether a screen is lit by the GPU with this device file, such as `/dev/dri/card0`. If the file tells
/// nothing, any desktop counts as being on it.
bool drivesDisplay(const std::string& deviceFile);
/// Lets this process run only when no other wants the CPU.
void runInBackground();

/// A closed pipe or the limit on file size then fails the write, rather than ending the program. Standard
/// streams that are closed get stand-ins, so that no file of ours takes their numbers.
void prepareForFailedWrites();

/// From now on, Ctrl+C, a hang-up or a plain kill gives the program some seconds to tidy up.
void catchEndingSignals();
/// The one that came, or 0.
int caughtSignal();
[[noreturn]] void endBySignal(int number);
[[noreturn]] void endByBrokenPipe();

/// While this lives, whatever the process writes to its standard error is dropped.
class SilencedErrors {
public:
    SilencedErrors();
    SilencedErrors(const SilencedErrors&) = delete;
    ~SilencedErrors();

private:
    int kept_;
};

/// A function of a shared library, which stays loaded; null if either is missing.
void* libraryFunction(const char* library, const char* name);

/// Changes whenever a file is written or replaced. All zero for a file that is missing.
struct FileStamp {
    std::uint64_t identity = 0;
    std::uint64_t size = 0;
    std::int64_t changedNanoseconds = 0; ///< Since the Unix epoch.
    bool operator==(const FileStamp&) const = default;
};
FileStamp stampOf(const std::string& path);

/// An advisory lock on a folder or on a file, which is made if need be. It ends with the process, however
/// that ends. Where nothing can be locked, it counts as taken.
class FileLock {
public:
    FileLock(const std::string& path, double waitSeconds);
    FileLock(const FileLock&) = delete;
    ~FileLock();

    /// False if someone else held it all the while.
    bool taken() const { return taken_; }

private:
    int handle_;
    bool taken_ = true;
};

/// Tells, where the file system can, that a file in some folders was saved, replaced or removed.
class FolderEvents {
public:
    FolderEvents();
    FolderEvents(const FolderEvents&) = delete;
    ~FolderEvents();

    void watch(const std::string& folder) const;
    /// Whether anything happened since the last call.
    bool take() const;

private:
    int handle_;
};

} // namespace gpulab::platform
