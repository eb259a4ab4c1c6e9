#pragma once

#include "base/diagnostic.h"
#include "base/text.h"

#include <map>

namespace gpulab {

/// The text files of one load: unsaved text wins over the disk, and `solution/X` over `X` on request.
/// Remembers every path that it was asked for, found or not, since each can change the next load.
class Sources {
public:
    using Unsaved = std::map<std::string, std::string>;

    Sources() = default;
    Sources(std::string lessonFolder, bool solution, Unsaved unsaved = {});

    /// The file that stands for `path`.
    std::string resolve(const std::string& path);
    /// Where a file named inside `file` is looked for: a solution file acts from its starter's place.
    std::string folderSeenBy(const std::string& file) const;

    bool exists(const std::string& path);
    /// If the file is missing, the error points at `namedAt`.
    std::string read(const std::string& path, const Location& namedAt = {});

    /// Files that were read, in order.
    const Names& opened() const { return opened_; }
    const Names& watched() const { return watched_; }

private:
    std::string lessonFolder_;
    bool solution_ = false;
    Unsaved unsaved_;
    Names opened_;
    Names watched_;
};

} // namespace gpulab
