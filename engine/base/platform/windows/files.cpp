#include "base/files.h"
#include "base/clock.h"
#include "base/platform/file_system.h"
#include "base/platform/windows/win32.h"

#include <fcntl.h>
#include <io.h>

#include <cstring>
#include <map>
#include <random>

namespace gpulab::platform {
namespace {

constexpr DWORD shareAll = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

std::wstring native(const std::string& path) {
    return wide(pathForLibraries(path));
}

HANDLE handleOf(std::FILE* file) {
    return std::bit_cast<HANDLE>(_get_osfhandle(_fileno(file)));
}

/// Virus scanners and editors hold a file for a moment after it is saved.
template <class Attempt>
bool patiently(const Attempt& attempt) {
    constexpr double patienceSeconds = 1;
    for (const double end = now() + patienceSeconds;; Sleep(10)) {
        if (attempt())
            return true;
        if (GetLastError() != ERROR_SHARING_VIOLATION || now() > end)
            return false;
    }
}

/// To ask about a file or folder, which nobody's lock forbids.
Handle inspect(const std::string& path) {
    return owned(CreateFileW(native(path).c_str(), FILE_READ_ATTRIBUTES, shareAll, nullptr, OPEN_EXISTING,
                             FILE_FLAG_BACKUP_SEMANTICS, nullptr));
}

std::string finalPathOf(const Handle& file) {
    const std::string path = withSlashes(narrow(textFrom(
        [&](wchar_t* text, DWORD size) { return GetFinalPathNameByHandleW(file.get(), text, size, 0); })));
    return path.starts_with("//?/UNC/") ? "/" + path.substr(7) : path.substr(path.empty() ? 0 : 4);
}

/// Unlike a move, this replaces a file that others have open, if they allow that. Only NTFS has it.
bool renameOverOpenFile(const std::string& from, const std::string& to) {
    const Handle file = owned(CreateFileW(native(from).c_str(), DELETE, shareAll, nullptr, OPEN_EXISTING,
                                          FILE_FLAG_WRITE_THROUGH, nullptr));
    const std::wstring name = native(to);
    std::vector<FILE_RENAME_INFO> request(name.size() * sizeof(wchar_t) / sizeof(FILE_RENAME_INFO) + 2);
    constexpr DWORD replaceAsPosixDoes = 3;
    constexpr auto withFlags =
        static_cast<FILE_INFO_BY_HANDLE_CLASS>(22); // FileRenameInfoEx, which MinGW lacks.
    auto* const bytes = reinterpret_cast<char*>(request.data());
    request[0].FileNameLength = name.size() * sizeof(wchar_t);
    std::memcpy(bytes, &replaceAsPosixDoes, sizeof replaceAsPosixDoes);
    std::memcpy(bytes + offsetof(FILE_RENAME_INFO, FileName), name.data(), request[0].FileNameLength);
    return file &&
           SetFileInformationByHandle(file.get(), withFlags, bytes, request.size() * sizeof request[0]);
}

/// A folder cannot be locked, and must not be littered.
std::string lockFileOf(const std::string& path) {
    if (!isFolder(path))
        return path;
    return fmt::format("{}gpulab-{:016x}.lock", temporaryFolder(), std::hash<std::string>()(realPath(path)));
}

std::uint64_t joinHalves(DWORD high, DWORD low) {
    return std::uint64_t{high} << 32 | low;
}

} // namespace

std::string lastError() {
    const DWORD cause = GetLastError();
    if (cause == ERROR_SHARING_VIOLATION)
        return "another program has it open";
    std::array<wchar_t, 512> text{};
    FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, nullptr, cause, 0, text.data(),
                   text.size(), nullptr);
    const std::string message = narrow(text.data());
    return message.substr(0, message.find_last_not_of(". \r\n") + 1);
}

std::string withSlashes(std::string path) {
    std::ranges::replace(path, '\\', '/');
    return path;
}

bool isDeviceName(const std::string& name) {
    const std::string stem = toLower(trim(std::string_view(name).substr(0, name.find_first_of(".:"))));
    return isOneOf(stem, {"con", "prn", "aux", "nul", "conin$", "conout$"}) ||
           ((stem.starts_with("com") || stem.starts_with("lpt")) &&
            ((stem.size() == 4 && isDigit(stem[3])) || isOneOf(stem.substr(3), {"¹", "²", "³"})));
}

std::size_t rootLength(std::string_view path) {
    if (path.starts_with("//")) {
        const std::size_t share = path.find('/', 2);
        return std::min(share == std::string::npos ? share : path.find('/', share + 1), path.size() - 1) + 1;
    }
    if (path.size() > 1 && path[1] == ':')
        return path.substr(2).starts_with('/') ? 3 : 2;
    return path.starts_with('/') ? 1 : 0;
}

std::string fullPath(const std::string& path) {
    const std::wstring given = wide(path);
    std::string full = withSlashes(narrow(textFrom(
        [&](wchar_t* text, DWORD size) { return GetFullPathNameW(given.c_str(), size, text, nullptr); })));
    if (rootLength(full) == 3)
        full[0] = static_cast<char>(std::toupper(full[0]));
    return full;
}

std::string pathForLibraries(const std::string& path) {
    std::string full = contains(path, '\0') ? "" : fullPath(path);
    if (!full.empty() && !full.starts_with("//./") && !full.starts_with("//?/"))
        full = full.starts_with("//") ? "//?/UNC" + full.substr(1) : "//?/" + full;
    std::ranges::replace(full, '/', '\\');
    return full;
}

std::string destinationOf(const std::string& path) {
    SetLastError(ERROR_INVALID_NAME);
    const std::string full = absolutePath(path), root = rootOf(full);
    const Names parts = split(full.substr(root.size()), '/');
    // After a colon comes one of a file's hidden streams.
    if (contains(path, '\0') || root.starts_with("//./") || root.starts_with("//?/") ||
        std::ranges::any_of(parts, [](auto& part) { return isDeviceName(part) || contains(part, ':'); }))
        return "";
    std::string rest;
    for (std::string known = full;; known = folderOf(known)) {
        if (const Handle file = inspect(known)) {
            const std::string real = finalPathOf(file);
            // Some drives, such as those in memory, cannot tell. Only a path without links is then sure.
            for (std::string part = known; real.empty() && part != root; part = folderOf(part))
                if (isLink(part))
                    return "";
            return joinPath(real.empty() ? known : real, rest);
        }
        if (isLink(known) || known == root)
            return "";
        rest = joinPath(fileNameOf(known), rest);
    }
}

FileFacts factsOf(const std::string& path) {
    using enum FileFacts::Kind;
    if (fullPath(path).starts_with("//./"))
        return {Other};
    const Handle file = inspect(path);
    BY_HANDLE_FILE_INFORMATION facts{};
    if (!file || !GetFileInformationByHandle(file.get(), &facts))
        return {};
    return {facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? Folder : File,
            (facts.dwFileAttributes & FILE_ATTRIBUTE_READONLY) != 0, facts.nNumberOfLinks > 1,
            facts.dwVolumeSerialNumber};
}

// Junctions count. The placeholders of cloud storage are reparse points too, but lead nowhere else.
bool isLink(const std::string& path) {
    const Handle entry =
        owned(CreateFileW(native(path).c_str(), FILE_READ_ATTRIBUTES, shareAll, nullptr, OPEN_EXISTING,
                          FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OPEN_REPARSE_POINT, nullptr));
    FILE_ATTRIBUTE_TAG_INFO tag{};
    return entry && GetFileInformationByHandleEx(entry.get(), FileAttributeTagInfo, &tag, sizeof tag) &&
           (tag.FileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) && IsReparseTagNameSurrogate(tag.ReparseTag);
}

FileStamp stampOf(const std::string& path) {
    const Handle file = inspect(path);
    BY_HANDLE_FILE_INFORMATION facts{};
    FILE_BASIC_INFO times{};
    if (!file || !GetFileInformationByHandle(file.get(), &facts) ||
        !GetFileInformationByHandleEx(file.get(), FileBasicInfo, &times, sizeof times))
        return {};
    constexpr std::int64_t ticksUntil1970 = 116'444'736'000'000'000;
    // FAT has no change time.
    const std::int64_t ticks =
        times.ChangeTime.QuadPart > 0 ? times.ChangeTime.QuadPart : times.LastWriteTime.QuadPart;
    return {joinHalves(facts.nFileIndexHigh, facts.nFileIndexLow),
            joinHalves(facts.nFileSizeHigh, facts.nFileSizeLow), (ticks - ticksUntil1970) * 100};
}

File openFile(const std::string& path, FileMode mode) {
    const bool reads = mode == FileMode::Read, appends = mode == FileMode::Append;
    // CREATE_ALWAYS refuses a hidden file.
    Handle file;
    if (!patiently([&] {
            return !!(
                file = owned(CreateFileW(native(path).c_str(), reads ? GENERIC_READ : GENERIC_WRITE, shareAll,
                                         nullptr, reads ? OPEN_EXISTING : OPEN_ALWAYS, 0, nullptr)));
        }))
        return nullptr;
    if (mode == FileMode::Write)
        SetEndOfFile(file.get());
    const int number =
        _open_osfhandle(std::bit_cast<std::intptr_t>(file.release()), _O_BINARY | (appends ? _O_APPEND : 0));
    return File(_fdopen(number, reads ? "rb" : appends ? "ab" : "wb"));
}

std::uint64_t sizeOf(std::FILE* file) {
    return sizeOf(handleOf(file));
}

bool flushToDisk(std::FILE* file) {
    return FlushFileBuffers(handleOf(file));
}

// `renameFile` waits for the disk.
void flushFolder(const std::string&) {}

void copyAccess(const std::string& model, std::FILE* file) {
    std::vector<char> access(1 << 16);
    DWORD size = 0;
    if (const Handle own = owned(ReOpenFile(handleOf(file), WRITE_DAC, shareAll, 0));
        own && GetFileSecurityW(native(model).c_str(), DACL_SECURITY_INFORMATION, access.data(),
                                access.size(), &size))
        SetKernelObjectSecurity(own.get(), DACL_SECURITY_INFORMATION, access.data());
}

Names entriesOf(const std::string& folder) {
    Names names;
    WIN32_FIND_DATAW entry{};
    const HANDLE search =
        folder.empty() ? INVALID_HANDLE_VALUE : FindFirstFileW(native(joinPath(folder, "*")).c_str(), &entry);
    if (search == INVALID_HANDLE_VALUE)
        return names;
    do
        if (std::string name = narrow(entry.cFileName); name != "." && name != "..")
            names.push_back(std::move(name));
    while (FindNextFileW(search, &entry));
    FindClose(search);
    return names;
}

bool makeFolder(const std::string& path) {
    return CreateDirectoryW(native(path).c_str(), nullptr);
}

// Each user has a temporary folder of their own.
std::string makeTemporaryFolder(const std::string& prefix) {
    const std::string folder = fmt::format("{}{}{:08x}", temporaryFolder(), prefix, std::random_device()());
    return makeFolder(folder) ? destinationOf(folder) : "";
}

bool renameFile(const std::string& from, const std::string& to) {
    return patiently([&] {
        if (MoveFileExW(native(from).c_str(), native(to).c_str(),
                        MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH))
            return true;
        const DWORD cause = GetLastError();
        if (renameOverOpenFile(from, to))
            return true;
        // That is how a file that someone holds open is refused.
        SetLastError(cause == ERROR_ACCESS_DENIED && isFile(to) && !factsOf(to).isReadOnly
                         ? ERROR_SHARING_VIOLATION
                         : cause);
        return false;
    });
}

bool removeEntry(const std::string& path) {
    const std::wstring name = native(path);
    const DWORD attributes = GetFileAttributesW(name.c_str());
    if (attributes == INVALID_FILE_ATTRIBUTES)
        return false;
    SetFileAttributesW(name.c_str(), attributes & ~FILE_ATTRIBUTE_READONLY);
    return patiently([&] {
        return attributes & FILE_ATTRIBUTE_DIRECTORY ? RemoveDirectoryW(name.c_str())
                                                     : DeleteFileW(name.c_str());
    });
}

FileLock::FileLock(const std::string& path, double waitSeconds)
    : handle_(std::bit_cast<std::intptr_t>(CreateFileW(native(lockFileOf(path)).c_str(),
                                                       GENERIC_READ | GENERIC_WRITE, shareAll, nullptr,
                                                       OPEN_ALWAYS, 0, nullptr))) {
    const double deadline = now() + waitSeconds;
    for (OVERLAPPED place{};
         taken_ &&
         !LockFileEx(std::bit_cast<HANDLE>(handle_), LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0,
                     1, 0, &place) &&
         GetLastError() == ERROR_LOCK_VIOLATION;) {
        taken_ = now() < deadline;
        if (taken_)
            Sleep(1);
    }
}

FileLock::~FileLock() {
    if (const Handle file = owned(std::bit_cast<HANDLE>(handle_)))
        UnlockFile(file.get(), 0, 0, 1, 0);
}

/// Windows's notifications hold a folder open, and nobody could then move what it lies in. So this compares
/// the folders' own times, which a save by rename changes.
struct FolderEvents::State {
    std::map<std::string, FileStamp> stamps;
};

FolderEvents::FolderEvents() : state_(std::make_unique<State>()) {}

FolderEvents::~FolderEvents() = default;

void FolderEvents::watch(const std::string& folder) {
    state_->stamps.try_emplace(folder, stampOf(folder));
}

bool FolderEvents::take() {
    bool any = false;
    for (auto& [folder, stamp] : state_->stamps) {
        const FileStamp fresh = stampOf(folder);
        any |= std::exchange(stamp, fresh) != fresh;
    }
    return any;
}

} // namespace gpulab::platform
