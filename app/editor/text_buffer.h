#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace gpulab {

/// Byte offsets. The anchor stays put while the cursor moves.
struct TextSelection {
    std::size_t anchor = 0;
    std::size_t cursor = 0;

    static TextSelection at(std::size_t offset) { return {offset, offset}; }
    std::size_t begin() const { return std::min(anchor, cursor); }
    std::size_t end() const { return std::max(anchor, cursor); }
    bool empty() const { return anchor == cursor; }
    bool operator==(const TextSelection&) const = default;
};

/// Text, its selection and its undo history. Any bytes are kept as they are. Lines count from 0.
class TextBuffer {
public:
    /// Neighbouring edits of one kind are undone together.
    enum class Grouping { Alone, Typing, Erasing };

    explicit TextBuffer(std::string text = "");

    std::string text() const { return text_; }
    /// Valid until the next edit.
    std::string_view view() const { return text_; }
    std::size_t size() const { return text_.size(); }
    /// Changes whenever the text does.
    std::uint64_t revision() const { return revision_; }

    int lineCount() const { return static_cast<int>(lineStarts_.size()); }
    int lineAt(std::size_t offset) const;
    std::size_t lineStart(int line) const { return lineStarts_[line]; }
    /// Before the line's "\n" or "\r\n".
    std::size_t lineEnd(int line) const;
    std::string_view line(int line) const;
    /// One character on or back; "\r\n" counts as one.
    std::size_t next(std::size_t offset) const;
    std::size_t previous(std::size_t offset) const;

    TextSelection selection() const { return selection_; }
    std::size_t cursor() const { return selection_.cursor; }
    std::string_view selectedText() const;
    /// Offsets past the end or inside a character move back to the nearest valid one.
    void select(TextSelection selection);
    void moveTo(std::size_t offset, bool extend = false);

    /// Replaces the selection.
    void insert(std::string_view text, Grouping grouping = Grouping::Alone);
    /// Replaces a range, and leaves `after` selected, in offsets of the new text.
    void replace(std::size_t begin, std::size_t end, std::string_view text, TextSelection after,
                 Grouping grouping = Grouping::Alone);
    /// Replaces everything in one step that can be undone, and keeps the cursor near where it was.
    void replaceText(const std::string& text);

    bool canUndo() const { return done_ > 0; }
    bool canRedo() const { return done_ < history_.size(); }
    void undo();
    void redo();

private:
    struct Step {
        std::size_t offset = 0;
        std::string removed, inserted;
        TextSelection before, after;
    };

    void splice(std::size_t offset, std::size_t erase, std::string_view insert);
    bool mergeIntoLastStep(const Step& step, Grouping grouping);
    std::size_t snap(std::size_t offset) const;

    std::string text_;
    std::vector<std::size_t> lineStarts_{0};
    TextSelection selection_;
    std::uint64_t revision_ = 0;
    std::vector<Step> history_;
    std::size_t done_ = 0;
    Grouping openGroup_ = Grouping::Alone;
};

} // namespace gpulab
