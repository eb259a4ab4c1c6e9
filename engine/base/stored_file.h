#pragma once

#include "base/json.h"
#include "base/platform/platform.h"

#include <functional>

namespace gpulab {

/// A JSON file of gpulab's own with a format version, which several running copies may share.
/// A damaged one is set aside, and one of a newer format is left alone; `notices` tells of both.
struct StoredFile {
    std::string path;
    int format;
    /// Throws an Error if the contents are damaged.
    std::function<void(const Json&)> check;

    /// An object, which holds only the format if the file is missing or of no use.
    Json read(Diagnostics& notices) const;
    /// Locks, reads, changes and writes, so that other copies' changes and unknown keys stay.
    /// False if the file has to be left alone. Throws if it cannot be written.
    bool update(const std::function<void(Json&)>& change, Diagnostics& notices) const;
};

/// Waits for other running copies to let go of a folder or a lock file. Throws if one never does.
class WriteLock : platform::FileLock {
public:
    explicit WriteLock(const std::string& path);
};

/// Renames a damaged file, without replacing one that was set aside before, and says so.
Diagnostic setAside(const std::string& path, const Error& cause);

/// The object under a key, which is added if it is missing.
Json& objectAt(Json& parent, const std::string& key);

} // namespace gpulab
