#include "lesson/recovery.h"

#include "base/files.h"
#include "base/paths.h"
#include "base/stored_file.h"

#include <charconv>
#include <random>
#include <utility>

namespace gpulab {
namespace {

using namespace std::chrono_literals;

constexpr int journalFormat = 1;
constexpr auto restBetweenWrites = 50ms;
constexpr auto restAfterFailure = 1s;

/// JSON holds only UTF-8, so other bytes go under `KEY_hex`.
void setBytes(Json& object, const std::string& key, const std::string& bytes) {
    if (Json::parse(Json(bytes).dump(), "").text == bytes) {
        object.set(key, bytes);
        return;
    }
    std::string digits;
    for (const char byte : bytes)
        digits += fmt::format("{:02x}", static_cast<unsigned char>(byte));
    object.set(key + "_hex", digits);
}

std::string bytesAt(const Json& object, const std::string& key) {
    const Json* digits = object.find(key + "_hex");
    if (!digits)
        return object.require(key).string();
    std::string bytes;
    for (std::string_view rest = digits->string(); !rest.empty(); rest.remove_prefix(2)) {
        unsigned char byte = 0;
        if (rest.size() < 2 || std::from_chars(rest.data(), rest.data() + 2, byte, 16).ptr != rest.data() + 2)
            digits->failExpected("pairs of hexadecimal digits");
        bytes += static_cast<char>(byte);
    }
    return bytes;
}

UnsavedText unsavedOf(const Json& entry) {
    UnsavedText unsaved{bytesAt(entry, "path"), bytesAt(entry, "saved"), bytesAt(entry, "text")};
    if (const Json* style = entry.find("style"))
        unsaved.style = {style->require("encoding").string(), style->boolAt("byte_order_mark"),
                         style->require("line_end").string(), style->stringAt("mixed_lines")};
    // A journal without styles holds a Latin-1 file's own bytes.
    else if (entry.find("saved_hex"))
        for (std::string* text : {&unsaved.saved, &unsaved.text})
            *text = decodeText(*text, unsaved.path).text;
    return unsaved;
}

/// Nothing if it is of a newer format.
std::optional<OpenWork> readJournal(const std::string& file) {
    const Json json = Json::parse(readFile(file), file);
    if (json.require("format").asNumber() > journalFormat)
        return std::nullopt;
    OpenWork work{bytesAt(json, "lesson")};
    for (const Json& entry : json.require("unsaved").list())
        work.unsaved.push_back(unsavedOf(entry));
    return work;
}

void removeJournal(const std::string& file) {
    platform::removeEntry(file);
    platform::removeEntry(file + ".lock");
}

} // namespace

// Windows keeps a removed file's name for as long as it is open.
void AbandonedJournal::remove() {
    removeJournal(file);
    lock.reset();
}

// Process ids alone come round again, and machines may share a home folder.
Journal::Journal(std::string folder)
    : folder_(std::move(folder)),
      file_(joinPath(folder_, fmt::format("{}-{:08x}.json", platform::processId(), std::random_device()()))),
      writer_([this] { keepWriting(); }) {}

Journal::~Journal() {
    stop();
}

void Journal::stop() {
    {
        const std::lock_guard guard(mutex_);
        stopping_ = true;
    }
    changed_.notify_all();
    if (writer_.joinable())
        writer_.join();
}

void Journal::discard() {
    stop();
    removeJournal(file_);
    lock_.reset();
}

void Journal::record(OpenWork work) {
    const std::lock_guard guard(mutex_);
    latest_ = std::make_shared<const OpenWork>(std::move(work));
    changed_.notify_all();
}

bool Journal::flush() {
    std::unique_lock guard(mutex_);
    changed_.wait(guard, [&] { return tried_ == latest_ || stopping_; });
    return tried_ == latest_ && !failing_;
}

void Journal::keepWriting() {
    std::unique_lock guard(mutex_);
    while (true) {
        changed_.wait(guard, [&] { return stopping_ || failing_ || tried_ != latest_; });
        if (stopping_ && tried_ == latest_)
            return;
        const std::shared_ptr<const OpenWork> work = latest_;
        std::string failure;
        guard.unlock();
        try {
            write(*work);
        } catch (const Error& error) {
            failure = error.diagnostics()[0].message;
        }
        guard.lock();
        if (!failure.empty() && !failing_)
            notices_.push_back({Severity::Warning,
                                {},
                                fmt::format("Unsaved text would not survive a crash, so save often. {}: {}",
                                            shortPath(folder_), failure)});
        failing_ = !failure.empty();
        tried_ = work;
        changed_.notify_all();
        changed_.wait_for(guard, failing_ ? restAfterFailure : restBetweenWrites, [&] { return stopping_; });
    }
}

void Journal::write(const OpenWork& work) {
    Json unsaved = Json::array();
    for (const UnsavedText& each : work.unsaved) {
        Json entry = Json::object();
        setBytes(entry, "path", each.path);
        setBytes(entry, "saved", each.saved);
        setBytes(entry, "text", each.text);
        entry.set("style", Json::object()
                               .set("encoding", each.style.encoding)
                               .set("byte_order_mark", each.style.byteOrderMark)
                               .set("line_end", each.style.lineEnd)
                               .set("mixed_lines", each.style.mixedLines));
        unsaved.add(std::move(entry));
    }
    Json json = Json::object().set("format", journalFormat);
    setBytes(json, "lesson", work.lesson);
    json.set("unsaved", std::move(unsaved));
    makeFolders(folder_);
    // The lock comes before the journal, also after a failure or when someone has cleared the folder.
    if (!isFile(file_ + ".lock"))
        lock_.emplace(file_ + ".lock", 1);
    writeFile(file_, json.dump() + "\n");
}

std::vector<AbandonedJournal> Journal::abandoned() {
    std::vector<AbandonedJournal> found;
    for (const std::string& name : listFolder(folder_)) {
        const std::string file = joinPath(folder_, name);
        if (extensionOf(name) != ".json" || file == file_)
            continue;
        auto lock = std::make_unique<platform::FileLock>(file + ".lock", 0);
        if (!lock->taken())
            continue;
        try {
            if (std::optional<OpenWork> work = isFile(file) ? readJournal(file) : std::nullopt)
                found.push_back({std::move(*work), file, std::move(lock)});
        } catch (const Error& error) {
            const std::lock_guard guard(mutex_);
            addUnique(notices_, {setAside(file, error)});
        }
        if (!isFile(file))
            removeJournal(file);
    }
    std::ranges::sort(found, std::greater(), [](const AbandonedJournal& journal) {
        return platform::stampOf(journal.file).changedNanoseconds;
    });
    return found;
}

Diagnostics Journal::takeNotices() {
    const std::lock_guard guard(mutex_);
    return std::exchange(notices_, {});
}

} // namespace gpulab
