#include "base/stored_file.h"

#include "base/files.h"
#include "base/paths.h"

namespace gpulab {
namespace {

constexpr double lockPatienceSeconds = 5;

Json emptyOf(const StoredFile& file) {
    return Json::object().set("format", file.format);
}

/// Nothing if the file is of a newer format. Throws if it is damaged.
std::optional<Json> parse(const StoredFile& file, Diagnostics& notices) {
    if (!isFile(file.path))
        return emptyOf(file);
    Json json = Json::parse(readText(file.path).text, file.path);
    const Json& format = json.require("format");
    if (format.asNumber() > file.format) {
        addUnique(notices, {{Severity::Warning,
                             {},
                             fmt::format("{} comes from a newer gpulab (format {}), so this one neither uses "
                                         "nor changes it",
                                         shortPath(file.path), format.text)}});
        return std::nullopt;
    }
    if (format.asNumber() != file.format)
        format.fail("there is no format " + format.text);
    file.check(json);
    return json;
}

/// For the holder of the lock.
std::optional<Json> parseOrSetAside(const StoredFile& file, Diagnostics& notices) {
    try {
        return parse(file, notices);
    } catch (const Error& error) {
        addUnique(notices, {setAside(file.path, error)});
        return isFile(file.path) ? std::nullopt : std::optional(emptyOf(file));
    }
}

} // namespace

Json StoredFile::read(Diagnostics& notices) const {
    try {
        return parse(*this, notices).value_or(emptyOf(*this));
    } catch (const Error&) {
        // Another copy may be replacing the damaged file with a good one just now.
        const platform::FileLock lock(path + ".lock", lockPatienceSeconds);
        return parseOrSetAside(*this, notices).value_or(emptyOf(*this));
    }
}

bool StoredFile::update(const std::function<void(Json&)>& change, Diagnostics& notices) const {
    makeFolders(folderOf(path));
    const WriteLock lock(path + ".lock");
    std::optional<Json> json = parseOrSetAside(*this, notices);
    if (!json)
        return false;
    const std::string before = json->dump();
    change(*json);
    if (const std::string after = json->dump(); after != before)
        writeFile(path, after + "\n");
    return true;
}

WriteLock::WriteLock(const std::string& path) : FileLock(path, lockPatienceSeconds) {
    if (!taken())
        failInput({path}, "another program has it locked; try again when that has finished");
}

Diagnostic setAside(const std::string& path, const Error& cause) {
    std::string aside = path + ".unreadable";
    for (int number = 2; isFile(aside); ++number)
        aside = fmt::format("{}.unreadable-{}", path, number);
    const Diagnostic& first = cause.diagnostics()[0];
    const std::string why =
        (first.where.line > 0 ? fmt::format("line {}: ", first.where.line) : "") + first.message;
    const std::string outcome = platform::renameFile(path, aside)
                                    ? "was set aside as " + shortPath(aside)
                                    : fmt::format("could not be set aside: {}", platform::lastError());
    return {Severity::Warning, {}, fmt::format("{} is damaged ({}) and {}", fileNameOf(path), why, outcome)};
}

Json& objectAt(Json& parent, const std::string& key) {
    if (Json* found = findNamed(parent.items, key))
        return *found;
    return parent.set(key, Json::object()).items.back();
}

} // namespace gpulab
