#pragma once

#include "base/files.h"
#include "editor/code_editor.h"

namespace gpulab {

/// A file in the editor, and how its text relates to the disk.
class Document {
public:
    explicit Document(const std::string& path);

    const std::string& path() const { return path_; }
    CodeEditor& editor() { return editor_; }
    /// Notices edits. True if there were any since the last call.
    bool update();
    const std::string& text() const { return text_; }
    bool dirty() const { return text_ != disk_.text || missing_; }
    /// Whether kernels are to be built from this text and not from the file. Saving leaves it so,
    /// and therefore reloads nothing.
    bool overridesDisk() const { return overridesDisk_; }

    /// Takes an outside save, unless there is unsaved text: that is a clash.
    void readDisk();
    bool clashes() const { return clash_.has_value(); }
    /// Ends a clash. The other version goes to a file in `backupFolder`, whose path is returned.
    std::string resolveClash(bool keepMine, const std::string& backupFolder);
    /// Refuses while there is a clash.
    void save();

    bool shown = true; ///< It has a tab.

private:
    void take(TextFile file);

    std::string path_;
    TextFile disk_;
    CodeEditor editor_;
    std::string text_;
    std::uint64_t revision_;
    std::optional<TextFile> clash_;
    bool overridesDisk_ = false;
    bool missing_ = false;
};

} // namespace gpulab
