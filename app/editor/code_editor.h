#pragma once

#include "base/diagnostic.h"
#include "editor/completion.h"
#include "editor/text_view.h"
#include "widgets/keys.h"

#include <array>
#include <span>

namespace gpulab {

enum class EditCommand {
    Undo,
    Redo,
    Cut,
    Copy,
    Paste,
    SelectAll,
    Indent,
    Unindent,
    ToggleComment,
    DuplicateLine,
    Complete,
    Describe,
    Find,
    Replace,
    FindNext,
    FindPrevious,
    GoToLine,
};

struct EditAction {
    EditCommand command;
    const char* label;
    KeyEvent shortcut;
};

/// Every command, in menu order.
std::span<const EditAction> editActions();

/// The editor of one file, with its bar for find, replace and go to line.
class CodeEditor {
public:
    /// The path's extension picks the language.
    explicit CodeEditor(const std::string& path, std::string text);

    TextBuffer& buffer() { return buffer_; }
    const TextBuffer& buffer() const { return buffer_; }
    LineMarks& marks() { return view_.marks; }

    /// Fills the rest of the current ImGui window. Takes the keys only while it has the focus.
    /// A selection dragged past the edge scrolls with each frame, so keep drawing while a button is down.
    void draw(Theme& theme, const KeyEvents& keys, const Diagnostics& ofThisFile);
    /// Also takes the focus.
    void run(EditCommand command);
    /// Counts lines and bytes from 1, as diagnostics do; 0 means unknown. Scrolls there and takes the focus.
    void goTo(int line, int column);
    void focus() { wantsFocus_ = true; }
    /// As of the last `draw`.
    bool focused() const { return focused_; }
    /// The cursor's line and character, from 1.
    int line() const;
    int column() const;
    /// Whether completions or a description are shown, which Escape would close.
    bool assisting() const { return !completion_.items().empty() || !described_.symbols.empty(); }
    /// For the names in includes that have unsaved text.
    void setOpenFiles(Glossary::OpenFiles files) { glossary_.openFiles = std::move(files); }
    void setBoundary(std::function<Boundary()> boundary) { glossary_.boundary = std::move(boundary); }

private:
    enum class Bar { None, Find, Replace, GoToLine };
    /// Where typing goes. The bar's fields index `fields_`.
    enum Field { Wanted, Replacement, LineNumber, Document };

    // code_editor.cpp
    TextBuffer& target() { return field_ == Document ? buffer_ : fields_[field_]; }
    void handleKey(const KeyEvent& event);
    bool handleLineKey(const KeyEvent& event);
    void handleDocumentKey(const KeyEvent& event);
    void moveVertically(int lines, bool extend);
    void copy(bool cut);
    void paste();

    // editor_bar.cpp
    void openBar(Bar bar);
    void closeBar();
    void handleBarKey(const KeyEvent& event);
    const std::vector<TextSelection>& matches();
    void selectMatch(std::size_t from, bool backward);
    void replaceOne();
    void replaceEvery();
    void goToTypedLine();
    void drawBar(Theme& theme);
    void drawFindRow(Theme& theme, float fieldWidth);
    void drawField(Theme& theme, Field field, const char* hint, float width);

    // editor_assistance.cpp
    void describe(TextSelection word, bool byKey);
    void followPointer();
    void drawAssistance(Theme& theme);

    std::string path_;
    TextBuffer buffer_;
    Highlighter highlighter_;
    TextView view_;
    Glossary glossary_;
    Completion completion_;
    /// The name under the pointer or, after the Describe command, at the cursor.
    struct Described {
        TextSelection word;
        Symbols symbols;
        std::uint64_t revision = 0;
        double showAt = 0;
        bool byKey = false;
    };
    Described described_;
    bool focused_ = false;
    bool wantsFocus_ = false;

    /// The cell that Up and Down aim for, for as long as nothing else moves the cursor.
    struct Goal {
        std::size_t cursor;
        std::uint64_t revision;
        int cell;
    };
    std::optional<Goal> goal_;
    /// A line copied without a selection is pasted as a line.
    std::string copiedLine_;

    Bar bar_ = Bar::None;
    Field field_ = Document;
    std::array<TextBuffer, Document> fields_{TextBuffer(), TextBuffer(), TextBuffer()};
    bool matchCase_ = false;
    struct Search {
        std::uint64_t revision = 0;
        std::string wanted;
        bool matchCase = false;
        bool operator==(const Search&) const = default;
    };
    Search searched_;
    std::vector<TextSelection> matches_;
};

} // namespace gpulab
