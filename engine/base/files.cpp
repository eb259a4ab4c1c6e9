#include "base/files.h"

#include "base/diagnostic.h"
#include "base/platform/platform.h"

#include <atomic>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <memory>

namespace gpulab {
namespace fs = std::filesystem;
namespace {

constexpr fs::perms anyWrite = fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write;

struct FileCloser {
    void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, FileCloser>;

std::string tidy(const fs::path& path) {
    std::string text = path.lexically_normal().string();
    if (text.size() > 1 && text.back() == '/')
        text.pop_back();
    return text;
}

/// Also where the last link points at nothing yet.
std::string followLinks(fs::path path) {
    std::error_code error;
    for (int depth = 0; depth < limits::nesting && fs::is_symlink(path, error); ++depth)
        path = path.parent_path() / fs::read_symlink(path, error);
    return path.string();
}

bool put(const File& file, std::string_view bytes) {
    return file && std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size() &&
           std::fflush(file.get()) == 0;
}

} // namespace

std::string readFile(const std::string& path, std::size_t maxBytes) {
    std::error_code error;
    const std::uintmax_t size = fs::file_size(path, error);
    if (error)
        failInput({path}, "cannot read the file: " + error.message());
    if (size > maxBytes)
        failInput({path}, fmt::format("the file holds {} bytes; the limit is {}", formatCount(size),
                                      formatBytes(maxBytes)));
    const File file(std::fopen(path.c_str(), "rb"));
    if (!file)
        failInput({path}, fmt::format("cannot read the file: {}", std::strerror(errno)));
    std::string bytes(size, '\0');
    bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file.get()));
    if (std::ferror(file.get()))
        failInput({path}, fmt::format("cannot read the file: {}", std::strerror(errno)));
    return bytes;
}

void writeFile(const std::string& path, std::string_view bytes) {
    const auto fail = [&](const std::string& cause) { failInput({path}, "cannot write the file: " + cause); };
    std::error_code error;
    const fs::file_status old = fs::status(path, error);
    // Devices and pipes cannot be replaced by renaming.
    if (fs::exists(old) && !fs::is_regular_file(old)) {
        if (!put(File(std::fopen(path.c_str(), "wb")), bytes))
            fail(std::strerror(errno));
        return;
    }
    if (error == std::errc::too_many_symbolic_link_levels)
        fail(error.message());
    if (fs::exists(old) && (old.permissions() & anyWrite) == fs::perms::none)
        fail("it is read-only");

    static std::atomic<int> drafts = 0;
    const std::string target = followLinks(path);
    const std::string draft =
        (fs::path(folderOf(target)) / fmt::format(".gpulab-{}-{}.tmp", platform::processId(), drafts++))
            .string();
    const File file(std::fopen(draft.c_str(), "wbe"));
    if (file)
        platform::copyAccess(target, file.get());
    const bool hardLinked = fs::exists(old) && fs::hard_link_count(target, error) > 1;
    if (!put(file, bytes) || !platform::flushToDisk(file.get()) ||
        (!hardLinked && std::rename(draft.c_str(), target.c_str()) != 0)) {
        const std::string cause = std::strerror(errno);
        fs::remove(draft, error);
        fail(cause);
    }
    platform::flushFolder(folderOf(target));
    if (!hardLinked)
        return;
    // A rename would part the file from its other names. The draft stays until the file is whole again.
    const File shared(std::fopen(target.c_str(), "wbe"));
    if (!put(shared, bytes) || !platform::flushToDisk(shared.get()))
        fail(fmt::format("{}; the new contents are in {}", std::strerror(errno), draft));
    fs::remove(draft, error);
}

void makeFolders(const std::string& path) {
    std::error_code error;
    fs::create_directories(path, error);
    if (error)
        failInput({path}, "cannot make the folder: " + error.message());
}

TextFile readText(const std::string& path, std::size_t maxBytes) {
    return decodeText(readFile(path, maxBytes), path);
}

void writeText(const std::string& path, const std::string& text, const TextStyle& style) {
    writeFile(path, encodeText(text, style));
}

TextStyle styleOf(const std::string& path) {
    try {
        return readText(path).style;
    } catch (const Error&) {
        return {};
    }
}

bool isFile(const std::string& path) {
    std::error_code ignored;
    return fs::is_regular_file(path, ignored);
}

bool isSameFile(const std::string& first, const std::string& second) {
    std::error_code error;
    return fs::equivalent(first, second, error) || fs::weakly_canonical(absolutePath(first), error) ==
                                                       fs::weakly_canonical(absolutePath(second), error);
}

bool isFolder(const std::string& path) {
    std::error_code ignored;
    return fs::is_directory(path, ignored);
}

Names listFolder(const std::string& path) {
    Names names;
    std::error_code error;
    for (fs::directory_iterator entry(path, error), end; !error && entry != end; entry.increment(error))
        names.push_back(entry->path().filename().string());
    std::sort(names.begin(), names.end());
    return names;
}

Names listFilesBelow(const std::string& path) {
    Names files;
    std::error_code error;
    for (fs::recursive_directory_iterator entry(path, error), end; !error && entry != end;
         entry.increment(error))
        if (isFile(entry->path().string()))
            files.push_back(relativePath(entry->path().string(), path));
    std::sort(files.begin(), files.end());
    return files;
}

std::string fileInAnyCase(const std::string& folder, const std::string& name) {
    if (!isFile(joinPath(folder, name)))
        for (const std::string& entry : listFolder(folder))
            if (toLower(entry) == toLower(name) && isFile(joinPath(folder, entry)))
                return joinPath(folder, entry);
    return joinPath(folder, name);
}

std::string joinPath(const std::string& folder, const std::string& name) {
    return tidy(fs::path(folder) / name);
}

std::string absolutePath(const std::string& path) {
    std::error_code ignored;
    return tidy(fs::absolute(path.empty() ? "." : path, ignored));
}

std::string relativePath(const std::string& path, const std::string& folder) {
    return fs::path(absolutePath(path)).lexically_relative(absolutePath(folder)).string();
}

std::string folderOf(const std::string& path) {
    const std::string folder = fs::path(path).parent_path().string();
    return folder.empty() ? "." : folder;
}

std::string fileNameOf(const std::string& path) {
    return fs::path(path).filename().string();
}

std::string extensionOf(const std::string& path) {
    return toLower(fs::path(path).extension().string());
}

} // namespace gpulab
