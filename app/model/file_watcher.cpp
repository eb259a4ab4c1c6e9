#include "model/file_watcher.h"

#include "base/clock.h"
#include "base/diagnostic.h"
#include "base/files.h"

#include <chrono>

namespace gpulab {
namespace {

constexpr std::size_t hashedBytes = 256 << 10;
/// Some file systems keep times this coarsely, so a second save may leave the stamp as it was.
constexpr std::int64_t coarseNanoseconds = 2'000'000'000;

} // namespace

std::int64_t FileWatcher::wallClock() {
    return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

FileWatcher::Entry FileWatcher::look(const std::string& path) {
    Entry entry{platform::stampOf(path)};
    try {
        if (entry.stamp.identity != 0 && entry.stamp.size <= hashedBytes)
            entry.hash = stableHash(readFile(path));
    } catch (const Error&) {
        // It went away under us; the stamp will tell.
    }
    return entry;
}

void FileWatcher::watch(const Names& paths, std::int64_t readSince) {
    std::erase_if(entries_, [&](const auto& entry) { return !contains(paths, entry.first); });
    for (const std::string& path : paths)
        if (!entries_.contains(path)) {
            events_.watch(folderOf(path));
            Entry& entry = entries_[path] = look(path);
            entry.missed = entry.stamp.changedNanoseconds > readSince - clockTick;
        }
}

bool FileWatcher::due() {
    constexpr double pollSeconds = 0.25;
    if (!events_.take() && now() < nextLook_)
        return false;
    nextLook_ = now() + pollSeconds;
    return true;
}

void FileWatcher::accept(const std::string& path) {
    entries_[path] = look(path);
}

Names FileWatcher::changes() {
    Names changed;
    const std::int64_t time = wallClock();
    for (auto& [path, entry] : entries_) {
        const bool recent = std::abs(time - entry.stamp.changedNanoseconds) < coarseNanoseconds;
        if (!entry.missed && !recent && platform::stampOf(path) == entry.stamp)
            continue;
        const Entry fresh = look(path);
        if (entry.missed ||
            (fresh.hash && entry.hash ? fresh.hash != entry.hash : fresh.stamp != entry.stamp))
            changed.push_back(path);
        entry = fresh;
    }
    return changed;
}

} // namespace gpulab
