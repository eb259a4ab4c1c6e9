#pragma once

#include "base/diagnostic.h"
#include "editor/syntax.h"

#include <map>
#include <set>
#include <span>

namespace gpulab {

/// Draws a line on a fixed-width grid, as far as the clip rectangle shows it. `syntax` may be empty.
void drawCodeLine(const Theme& theme, ImVec2 origin, std::string_view line, const LineSyntax& syntax);
/// The bytes that a diagnostic at a 1-based column underlines.
TextSelection underlinedRange(std::string_view line, int column);

/// What a debugger or a profile shows in an editor. Lines count from 1.
struct LineMarks {
    std::set<int> breakpoints;
    int current = 0;             ///< The line that runs next; 0 for none.
    std::map<int, double> costs; ///< Each line's share of its kernel's, from 0 to 1.
    bool clickable = false;      ///< A click on a line's number toggles its breakpoint, and selects nothing.

    void toggle(int line) {
        if (breakpoints.erase(line) == 0)
            breakpoints.insert(line);
    }
};

/// The scrolling text area of an editor: what it shows, and what the mouse does there.
class TextView {
public:
    struct Content {
        TextBuffer& buffer;
        Highlighter& highlighter;
        const Diagnostics& diagnostics;
        std::span<const TextSelection> matches;
        bool showCursor;
    };

    /// Fills the rest of the window. True if the text was clicked.
    bool draw(Theme& theme, const Content& content);
    /// Scrolls just far enough to show the cursor or, for a jump that leaves the screen, centres it.
    void revealCursor(bool jump = false) { reveal_ = std::max(reveal_, jump ? Reveal::Jump : Reveal::Near); }
    void scrollLines(int lines) { pendingLines_ += lines; }
    int pageLines() const { return pageLines_; }

    // As of the last `draw`:
    /// The top left of a character on the screen.
    ImVec2 cornerOf(const TextBuffer& buffer, std::size_t offset) const;
    float lineHeight() const { return cell_.y; }
    bool shows(int line) const { return line >= firstLine_ && line <= lastLine_; }
    /// The character under the pointer, unless a diagnostic's message shows there.
    std::optional<std::size_t> pointedAt(const TextBuffer& buffer) const;

    LineMarks marks;

private:
    enum class Reveal { No, Near, Jump };

    void measure(const Theme& theme, const TextBuffer& buffer);
    void moveBreakpoints(const TextBuffer& buffer);
    ImVec2 nextScroll(const TextBuffer& buffer, ImVec2 size);
    bool handleMouse(TextBuffer& buffer);
    TextSelection unitAtMouse(const TextBuffer& buffer) const;
    int lineAtHeight(float y) const;
    float topOf(int line) const { return origin_.y + cell_.y * static_cast<float>(line); }
    void fillRange(const TextBuffer& buffer, TextSelection range, ImU32 colour) const;
    void paint(Theme& theme, const Content& content);
    void paintRanges(const Theme& theme, const Content& content);
    void paintCosts(const Theme& theme) const;
    void paintMarks(const Theme& theme) const;
    void paintLineNumbers(const Theme& theme, const TextBuffer& buffer) const;
    void paintDiagnostics(Theme& theme, const Content& content);

    // In pixels; `origin_` is where the text's first character lies on the screen.
    ImVec2 cell_, origin_, areaMin_, areaMax_, scroll_, pendingScroll_;
    float gutter_ = 0;
    int firstLine_ = 0, lastLine_ = 0, pageLines_ = 20, pendingLines_ = 0;
    Reveal reveal_ = Reveal::Near;

    std::optional<std::uint64_t> measuredRevision_;
    int widestLine_ = 0;
    int measuredLines_ = 0;
    std::optional<std::pair<std::uint64_t, std::size_t>> bracketsFor_;
    std::optional<TextSelection> brackets_;

    bool hovered_ = false;
    bool showsMessages_ = false;
    /// A drag grows by characters, words or lines after one, two or three clicks.
    int dragClicks_ = 0;
    TextSelection dragStart_;
};

} // namespace gpulab
