#pragma once

#include "model/documents.h"
#include "model/file_watcher.h"
#include "model/problem_list.h"

namespace gpulab {

/// What the window may show and save for a lesson.
Boundary boundaryOf(const LoadRequest& request);

/// Keeps the disk, the editor's documents and the text that kernels are built from in step.
class SessionFiles {
public:
    SessionFiles(LoadRequest& request, Documents& documents, const ProblemList& problems,
                 Diagnostics& notices)
        : request_(request), documents_(documents), problems_(problems), notices_(notices) {}

    /// Notices typing and outside saves. True if a file has changed.
    bool poll();
    /// While the solution shows, an edit must not reach the learners' starter. As `Documents::divert`.
    std::string startSolution(const std::string& path, const std::string& text);
    void reload();
    void save(Document& document);
    void resolveClash(Document& document, bool keepMine);
    /// Lets the lesson read a folder, now and whenever the window opens it again.
    void allow(const std::string& folder);

    /// Goes up whenever the lesson must be loaded again.
    std::uint64_t revision() const { return revision_; }
    /// Says, in place of a load's own words, which files have gone and what to do about it.
    void explainDeletions(Diagnostics& all) const;

    Names watched;              ///< What the latest load read.
    std::int64_t readSince = 0; ///< When it began, by `FileWatcher::wallClock`.

private:
    bool pollDisk();

    LoadRequest& request_;
    Documents& documents_;
    const ProblemList& problems_;
    Diagnostics& notices_;
    FileWatcher watcher_;
    Names deleted_; ///< Of the open files and the lesson's own.
    std::optional<double> typedAt_;
    std::uint64_t revision_ = 0;
};

} // namespace gpulab
