#pragma once

#include "base/boundary.h"

#include <map>

namespace gpulab {

/// The text files of one load: unsaved text wins over the disk, and `solution/X` over `X` on request.
/// Remembers every path that it was asked for, found or not, since each can change the next load.
/// Nothing outside the boundary is read.
class Sources {
public:
    using Unsaved = std::map<std::string, std::string>;

    Sources() = default;
    Sources(std::string lessonFolder, bool solution, Unsaved unsaved = {}, Boundary boundary = {});

    const Boundary& boundary() const { return boundary_; }
    void admit(const std::string& file) { boundary_.admit(file); }
    /// Includes are looked for there after the places that the language has.
    void addIncludeFolder(const std::string& folder) { includeFolders_.push_back(folder); }
    /// A file that exists only as this text.
    void supply(const std::string& path, std::string text) { unsaved_[path] = std::move(text); }
    const Unsaved& unsaved() const { return unsaved_; }
    /// For a learner's work that is being checked: it may not draw on this folder.
    void withhold(const std::string& solutionFolder) { withheld_.push_back(solutionFolder); }

    /// `path` in the letter case that its file has. Throws if several files could be meant.
    std::string spelling(const std::string& path, const Location& namedAt);
    /// The file that stands for `path`.
    std::string resolve(const std::string& path);
    /// Where a file named inside `file` is looked for: a solution file acts from its starter's place.
    std::string folderSeenBy(const std::string& file) const;
    /// The file for an include in `from`, or "". Its exact name in any of the folders wins over another case.
    /// Throws a Refusal if there is only one outside, and a kernel's Error if it is ambiguous or withheld.
    std::string findInclude(const std::string& name, Names folders, const std::string& from,
                            const Location& namedAt);

    /// False for a file outside the boundary.
    bool exists(const std::string& path);
    /// If the file is missing or refused, the error points at `namedAt`.
    std::string read(const std::string& path, const Location& namedAt = {});

    /// Files that were read, in order.
    const Names& opened() const { return opened_; }
    const Names& watched() const { return watched_; }
    /// Of includes that were passed over because they lie outside.
    const Diagnostics& warnings() const { return warnings_; }

private:
    bool isThere(const std::string& path) const;
    std::string solvedPath(const std::string& path) const;
    std::string spelling(const std::string& path, const Location& namedAt, Fault ifAmbiguous);
    bool isWithheld(const std::string& path) const;

    std::string lessonFolder_;
    bool solution_ = false;
    Unsaved unsaved_;
    Boundary boundary_;
    Names includeFolders_;
    Names withheld_;
    Names opened_;
    Names watched_;
    Diagnostics warnings_;
};

/// The message for a path that names no plain file.
std::string whyNoFile(const std::string& path);

} // namespace gpulab
