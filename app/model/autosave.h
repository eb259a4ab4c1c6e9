#pragma once

#include "base/diagnostic.h"
#include "base/text.h"
#include "lesson/workspace.h"

#include <memory>

namespace gpulab {

class Document;
class Documents;
class Journal;

/// Looks after the user's work for one window: the workspace, recovery after a crash, and resets.
class Autosave {
public:
    /// Unless `enabled`, lessons open in place and nothing is read from or written to the data folder.
    explicit Autosave(bool enabled);
    /// Takes it that the user quit, having saved or discarded, unless an exception is on its way or
    /// `leave` found text.
    ~Autosave();

    /// The lesson that was open when a window last crashed or was killed, or "".
    std::string interruptedLesson();
    /// The absolute lesson.json or kernel to open for a name or path; for a shipped one, the user's copy.
    std::string locate(const std::string& given);
    /// Whether a window ended badly with this file of `locate` open. No kernel should then run unasked.
    bool wasInterrupted(const std::string& lesson) const;
    /// Brings back the lesson's unsaved text, and drops that of the lesson that was open before.
    void opened(const std::string& lesson, Documents& documents);
    /// Hands new edits to the journal. Never waits for the disk.
    void poll(Documents& documents);
    /// After a save that failed: puts the text among the backups if it can, and a notice says where.
    void keepCopy(const Document& document);
    /// Waits until unsaved text is in the journal, or else in the temporary folder, and says where it is.
    /// If no disk takes it, the answer holds the text itself. Empty if nothing is unsaved.
    std::string leave(Documents& documents);

    /// Whether the open lesson, or with a path that file of it, has a shipped original.
    bool canReset(const std::string& file = "") const;
    /// Puts the original back. Saved and unsaved text go to a backup first, and a notice says where.
    void reset(Documents& documents, const std::string& file = "");

    Diagnostics takeNotices();

private:
    void recover(Documents& documents);
    void record(const Documents& documents);
    void warn(std::string message);

    std::unique_ptr<Journal> journal_;
    std::string lesson_;
    std::optional<Original> original_; ///< If the lesson is the user's copy of one.
    std::uint64_t recorded_ = 0;
    bool inUse_ = false; ///< The window came up, or holds what an earlier one left.
    bool leftText_ = false;
    Names mentioned_; ///< Other lessons with unsaved text, which the user has been told of.
    Diagnostics notices_;
};

} // namespace gpulab
