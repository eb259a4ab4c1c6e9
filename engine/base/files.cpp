#include "base/files.h"

#include "base/diagnostic.h"
#include "base/platform/platform.h"

#include <atomic>

namespace gpulab {
namespace {

using FileKind = platform::FileFacts::Kind;
using platform::FileMode;

bool put(const platform::File& file, std::string_view bytes) {
    return file && std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size() &&
           std::fflush(file.get()) == 0;
}

} // namespace

std::string readFile(const std::string& path, std::size_t maxBytes) {
    const auto fail = [&](const std::string& cause) { failInput({path}, "cannot read the file: " + cause); };
    const FileKind kind = platform::factsOf(path).kind;
    if (kind != FileKind::File)
        fail(kind == FileKind::Missing  ? platform::lastError()
             : kind == FileKind::Folder ? "it is a folder"
                                        : "it is a pipe or a device");
    const platform::File file = platform::openFile(path, FileMode::Read);
    if (!file)
        fail(platform::lastError());
    const std::uint64_t size = platform::sizeOf(file.get());
    if (size > maxBytes)
        failInput({path}, fmt::format("the file holds {} bytes; the limit is {}", formatCount(size),
                                      formatBytes(maxBytes)));
    std::string bytes(size, '\0');
    bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file.get()));
    if (std::ferror(file.get()))
        fail(platform::lastError());
    return bytes;
}

void writeFile(const std::string& path, std::string_view bytes) {
    const auto fail = [&](const std::string& cause) { failInput({path}, "cannot write the file: " + cause); };
    const platform::FileFacts old = platform::factsOf(path);
    // Devices and pipes cannot be replaced by renaming.
    if (old.kind == FileKind::Folder || old.kind == FileKind::Other) {
        const platform::File file = platform::openFile(path, FileMode::Write);
        if (!put(file, bytes))
            fail(platform::lastError());
        return;
    }
    if (old.isReadOnly)
        fail("it is read-only");

    static std::atomic<int> drafts = 0;
    const std::string target = platform::isLink(path) ? platform::destinationOf(path) : path;
    if (target.empty() && !path.empty())
        fail(platform::lastError());
    const std::string draft =
        fmt::format("{}/.gpulab-{}-{}.tmp", folderOf(target), platform::processId(), drafts++);
    platform::File file = platform::openFile(draft, FileMode::Write);
    if (file)
        platform::copyAccess(target, file.get());
    const bool written = put(file, bytes) && platform::flushToDisk(file.get());
    // Some of Windows's editors cannot open a file that is open for writing.
    if (written)
        file.reset();
    if (!written || (!old.hasOtherNames && !platform::renameFile(draft, target))) {
        const std::string cause = platform::lastError();
        platform::removeEntry(draft);
        fail(cause);
    }
    platform::flushFolder(folderOf(target));
    if (!old.hasOtherNames)
        return;
    // A rename would part the file from its other names. The draft stays until the file is whole again.
    const platform::File shared = platform::openFile(target, FileMode::Write);
    if (!put(shared, bytes) || !platform::flushToDisk(shared.get()))
        fail(fmt::format("{}; the new contents are in {}", platform::lastError(), draft));
    platform::removeEntry(draft);
}

void makeFolders(const std::string& path) {
    Names missing;
    for (std::string part = path; !isFolder(part) && !contains(missing, part); part = folderOf(part))
        missing.push_back(part);
    for (auto part = missing.rbegin(); part != missing.rend(); ++part) {
        if (platform::makeFolder(*part))
            continue;
        const std::string cause = platform::lastError();
        // Another process may have been quicker.
        if (!isFolder(*part))
            failInput({path}, "cannot make the folder: " + (isFile(*part) ? *part + " is a file" : cause));
    }
}

std::string makeTemporaryFolder(const std::string& prefix) {
    const std::string folder = platform::makeTemporaryFolder(prefix);
    if (folder.empty())
        failInput({}, "cannot make a temporary folder: " + platform::lastError());
    return absolutePath(folder);
}

void removeAll(const std::string& path) {
    if (!platform::isLink(path))
        for (const std::string& name : platform::entriesOf(path))
            removeAll(path + "/" + name);
    platform::removeEntry(path);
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
    return platform::factsOf(path).kind == FileKind::File;
}

bool isFolder(const std::string& path) {
    return platform::factsOf(path).kind == FileKind::Folder;
}

bool isTaken(const std::string& path) {
    return platform::factsOf(path).kind != FileKind::Missing || platform::isLink(path);
}

bool isSameFile(const std::string& first, const std::string& second) {
    const auto identity = [](const std::string& path) {
        return std::pair{platform::factsOf(path).volume, platform::stampOf(path).identity};
    };
    return (isFile(first) && identity(first).second != 0 && identity(first) == identity(second)) ||
           realPath(first) == realPath(second);
}

Names listFolder(const std::string& path) {
    Names names = platform::entriesOf(path);
    std::ranges::sort(names);
    return names;
}

Names listFilesBelow(const std::string& path) {
    Names files;
    for (const std::string& name : platform::entriesOf(path))
        if (const std::string entry = path + "/" + name; isFile(entry))
            files.push_back(name);
        else if (!platform::isLink(entry))
            for (const std::string& inner : listFilesBelow(entry))
                files.push_back(name + "/" + inner);
    std::ranges::sort(files);
    return files;
}

std::string fileInAnyCase(const std::string& folder, const std::string& name) {
    if (!isFile(joinPath(folder, name)))
        for (const std::string& entry : listFolder(folder))
            if (toLower(entry) == toLower(name) && isFile(joinPath(folder, entry)))
                return joinPath(folder, entry);
    return joinPath(folder, name);
}

} // namespace gpulab
