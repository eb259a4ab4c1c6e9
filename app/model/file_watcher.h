#pragma once

#include "base/platform/platform.h"
#include "base/text.h"

#include <map>

namespace gpulab {

/// Watches paths by looking at them, which follows every way of saving. Events only say when to look
/// early, so mounts that send none work too.
class FileWatcher {
public:
    /// How far a file's time may lag behind the clock, in nanoseconds.
    static constexpr std::int64_t clockTick = 10'000'000;

    /// New paths count as changed if they were written after `readSince`, a time from `wallClock`.
    void watch(const Names& paths, std::int64_t readSince);
    /// Takes the file as it is now, after our own save.
    void accept(const std::string& path);
    /// Whether it is time to call `watch` and `changes`.
    bool due();
    /// The paths whose contents changed since the last call.
    Names changes();

    static std::int64_t wallClock();

private:
    struct Entry {
        platform::FileStamp stamp;
        std::optional<std::uint64_t> hash; ///< Of a small file's contents.
        bool missed = false;
    };
    static Entry look(const std::string& path);

    std::map<std::string, Entry> entries_;
    platform::FolderEvents events_;
    double nextLook_ = 0;
};

} // namespace gpulab
