#pragma once

#include "base/diagnostic.h"
#include "base/platform/platform.h"
#include "base/text_encoding.h"

#include <condition_variable>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>

namespace gpulab {

struct UnsavedText {
    std::string path;
    std::string saved; ///< What the text began as, to tell whether the file has changed since.
    std::string text;
    TextStyle style; ///< For when the file is gone.
    bool operator==(const UnsavedText&) const = default;
};

/// What a window has open.
struct OpenWork {
    std::string lesson;
    std::vector<UnsavedText> unsaved;
};

/// The journal of a run that ended badly. No other running copy sees it while this object lives.
struct AbandonedJournal {
    OpenWork work;
    std::string file;
    std::unique_ptr<platform::FileLock> lock;

    void remove();
};

/// Keeps one run's open work on the disk, from a thread of its own. The run holds a lock on its journal,
/// so one that can be locked was abandoned.
class Journal {
public:
    explicit Journal(std::string folder);
    /// Leaves the file, as a crash would.
    ~Journal();

    /// Returns at once. Work that is overtaken before its turn is never written.
    void record(OpenWork work);
    /// Waits for the latest `record`. False if it could not be written.
    bool flush();
    /// Ends the journal and removes its file.
    void discard();
    /// Other runs' journals, newest first. Damaged ones are set aside; those of a newer format are left.
    std::vector<AbandonedJournal> abandoned();
    Diagnostics takeNotices();

private:
    void keepWriting();
    void write(const OpenWork& work);
    void stop();

    std::string folder_;
    std::string file_;
    std::optional<platform::FileLock> lock_;

    std::mutex mutex_;
    std::condition_variable changed_;
    std::shared_ptr<const OpenWork> latest_;
    std::shared_ptr<const OpenWork> tried_;
    bool failing_ = false;
    bool stopping_ = false;
    Diagnostics notices_;
    std::thread writer_; ///< Last, since it uses the rest.
};

} // namespace gpulab
