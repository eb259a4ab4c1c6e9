#pragma once

#include "base/text.h"

#include <cstdint>
#include <cstdio>
#include <memory>

/// The file system's own calls. Paths are UTF-8. After a failure, `lastError` tells the cause.
namespace gpulab::platform {

std::string lastError();

/// With `/` between its parts, also where the system takes `\` too.
std::string withSlashes(std::string path);
/// Windows opens a device for a name such as `aux.glsl`, in any folder.
bool isDeviceName(const std::string& name);
/// How much of a path with slashes names where it starts, as `/`, `C:/` and `//server/share/` do.
std::size_t rootLength(std::string_view path);
/// As other libraries must be given it, to reach past Windows's 260 characters.
std::string pathForLibraries(const std::string& path);
/// From the root, but not tidied.
std::string fullPath(const std::string& path);
/// From the root and without links, even where the last link leads to nothing yet. "" if that cannot be
/// told, as in a loop of links, or for the name of a device.
std::string destinationOf(const std::string& path);

struct FileFacts {
    enum class Kind { Missing, File, Folder, Other };
    Kind kind = Kind::Missing;
    bool isReadOnly = false;
    bool hasOtherNames = false; ///< Hard links.
    std::uint64_t volume = 0;
};
/// Of what the path leads to.
FileFacts factsOf(const std::string& path);
bool isLink(const std::string& path);

/// Changes whenever a file is written or replaced. All zero for a file that is missing.
struct FileStamp {
    std::uint64_t identity = 0;
    std::uint64_t size = 0;
    std::int64_t changedNanoseconds = 0; ///< Since the Unix epoch.
    bool operator==(const FileStamp&) const = default;
};
FileStamp stampOf(const std::string& path);

struct FileCloser {
    void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, FileCloser>;
enum class FileMode { Read, Write, Append };
/// For bytes. It keeps nobody from using, renaming or removing the file.
File openFile(const std::string& path, FileMode mode);

std::uint64_t sizeOf(std::FILE* file);
bool flushToDisk(std::FILE* file);
/// Makes a rename in the folder survive a power cut, where the file system can.
void flushFolder(const std::string& folder);
/// Gives the file the permissions of `model` and, as far as we may, its owner and group.
void copyAccess(const std::string& model, std::FILE* file);

Names entriesOf(const std::string& folder);
/// Fails if it is there already.
bool makeFolder(const std::string& path);
/// A new one that only the user can read, whose name starts with the prefix; or "".
std::string makeTemporaryFolder(const std::string& prefix);
/// In one step, over any file of that name.
bool renameFile(const std::string& from, const std::string& to);
/// A file, a link or an empty folder.
bool removeEntry(const std::string& path);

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
    std::intptr_t handle_;
    bool taken_ = true;
};

/// Tells, where the file system can, that a file in some folders was saved, replaced or removed.
class FolderEvents {
public:
    FolderEvents();
    FolderEvents(const FolderEvents&) = delete;
    ~FolderEvents();

    void watch(const std::string& folder);
    /// Whether anything happened since the last call.
    bool take();

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace gpulab::platform
