#include "formats/zip.h"

#include "base/diagnostic.h"
#include "base/limits.h"
#include "base/platform/file_system.h"
#include "base/text.h"

#include <fmt/format.h>
#include <memory>
#include <zip.h>

namespace gpulab {
namespace {

using OpenZip = std::unique_ptr<zip_t, decltype(&zip_discard)>;

OpenZip openZip(const std::string& path, int flags) {
    int code = 0;
    OpenZip zip(zip_open(platform::pathForLibraries(path).c_str(), flags, &code), zip_discard);
    if (zip)
        return zip;
    zip_error_t error;
    zip_error_init_with_code(&error, code);
    const std::string cause = zip_error_strerror(&error);
    zip_error_fini(&error);
    failInput({path}, "cannot open the archive: " + cause);
}

void checkArchiveSize(const std::string& path, std::size_t files, std::size_t bytes) {
    if (files > limits::archiveFiles || bytes > limits::archiveBytes)
        failInput({path}, fmt::format("an archive may hold at most {} files and {}",
                                      formatCount(limits::archiveFiles), formatBytes(limits::archiveBytes)));
}

} // namespace

Archive readZip(const std::string& path) {
    const OpenZip zip = openZip(path, ZIP_RDONLY);
    const auto count = static_cast<std::size_t>(zip_get_num_entries(zip.get(), 0));
    Archive files;
    std::size_t total = 0;
    for (std::size_t i = 0; i < count; ++i) {
        zip_stat_t entry;
        if (zip_stat_index(zip.get(), i, 0, &entry) != 0)
            failInput({path}, fmt::format("the archive is damaged: {}", zip_strerror(zip.get())));
        total += std::min<std::size_t>(entry.size, limits::archiveBytes + 1);
        checkArchiveSize(path, count, total);
        const std::string name = replaceAll(entry.name, "\\", "/");
        if (name.empty() || name[0] == '/' || contains(name, ':') || contains(split(name, '/'), ".."))
            failInput({path}, fmt::format("'{}' would lie outside the archive's own folder", name));
        if (name.back() == '/')
            continue;
        const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(zip_fopen_index(zip.get(), i, 0),
                                                                      zip_fclose);
        if (!file)
            failInput({path}, fmt::format("cannot read '{}': {}", name, zip_strerror(zip.get())));
        std::string& bytes = files[name] = std::string(entry.size, '\0');
        // The checksum is tested only by a read that finds the end.
        char more = 0;
        if (zip_fread(file.get(), bytes.data(), bytes.size()) != std::ssize(bytes) ||
            zip_fread(file.get(), &more, 1) != 0)
            failInput({path}, fmt::format("'{}' is damaged in the archive", name));
    }
    return files;
}

void writeZip(const std::string& path, const Archive& files) {
    OpenZip zip = openZip(path, ZIP_CREATE | ZIP_TRUNCATE);
    const auto fail = [&] {
        failInput({path}, fmt::format("cannot write the archive: {}", zip_strerror(zip.get())));
    };
    std::size_t total = 0;
    for (const auto& [name, bytes] : files) {
        checkArchiveSize(path, files.size(), total += bytes.size());
        zip_source_t* source = zip_source_buffer(zip.get(), bytes.data(), bytes.size(), 0);
        const zip_int64_t index = zip_file_add(zip.get(), name.c_str(), source, ZIP_FL_ENC_UTF_8);
        if (index < 0) {
            zip_source_free(source);
            fail();
        }
        constexpr int level = 6; // The default, 9, takes minutes over float pictures.
        zip_set_file_compression(zip.get(), index, ZIP_CM_DEFLATE, level);
    }
    // A successful close frees it.
    zip_t* const closing = zip.release();
    if (zip_close(closing) != 0) {
        zip.reset(closing);
        fail();
    }
}

} // namespace gpulab
