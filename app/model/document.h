#pragma once

#include "base/files.h"
#include "editor/code_editor.h"

#include <utility>

namespace gpulab {

/// A file in the editor, and how its text relates to the disk.
class Document {
public:
    explicit Document(const std::string& path);
    /// Unsaved `text` from an earlier run, which began as `saved`. The file may have changed or gone since.
    Document(const std::string& path, const std::string& saved, const std::string& text,
             const TextStyle& style = {});

    const std::string& path() const { return path_; }
    CodeEditor& editor() { return editor_; }
    /// Notices edits. True if there were any since the last call.
    bool update();
    /// Whether `update` would find other text.
    bool wasEdited() const {
        return editor_.buffer().revision() != revision_ && editor_.buffer().view() != text_;
    }
    /// Goes on as that file, which holds `text`.
    void becomeFile(const std::string& path);
    const std::string& text() const { return text_; }
    /// What the text was when it last agreed with the file.
    const std::string& savedText() const { return disk_.text; }
    const TextStyle& style() const { return disk_.style; }
    /// Goes up whenever `text` or `savedText` changes.
    std::uint64_t changes() const { return changes_; }
    /// A shipped file, whose edits are taken back.
    bool readOnly() const { return readOnly_; }
    /// Whether that happened since the last call.
    bool takeRefusal() { return std::exchange(refused_, false); }
    bool dirty() const { return text_ != disk_.text || missing_; }
    /// Whether kernels are to be built from this text and not from the file. Saving leaves it so,
    /// and therefore reloads nothing.
    bool overridesDisk() const { return overridesDisk_; }

    /// Takes an outside save, unless there is unsaved text: that is a clash.
    void readDisk();
    bool clashes() const { return clash_.has_value(); }
    /// Ends a clash. The other version goes to a file in `backupFolder`, whose path is returned.
    std::string resolveClash(bool keepMine, const std::string& backupFolder);
    /// Refuses while there is a clash. Returns a notice if the file's encoding could not be kept, else "".
    std::string save();
    /// Drops unsaved text for what the file holds.
    void revert();

    bool shown = true; ///< It has a tab.

private:
    Document(const std::string& path, TextFile disk);
    void take(TextFile file);

    std::string path_;
    TextFile disk_;
    CodeEditor editor_;
    std::string text_;
    std::uint64_t revision_;
    std::optional<TextFile> clash_;
    bool overridesDisk_ = false;
    bool missing_ = false;
    bool readOnly_;
    bool refused_ = false;
    bool recovered_ = false; ///< Counts as an edit in the next `update`.
    std::uint64_t changes_ = 0;
};

} // namespace gpulab
