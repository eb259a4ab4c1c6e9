#include "editor/code_editor.h"

#include "base/text.h"
#include "editor/editing.h"
#include "editor/utf8.h"

namespace gpulab {
namespace {

constexpr KeyEvent ctrl(char key) {
    return {.key = Key{key}, .ctrl = true};
}

constexpr EditAction actions[] = {
    {EditCommand::Undo, "Undo", ctrl('Z')},
    {EditCommand::Redo, "Redo", ctrl('Y')},
    {EditCommand::Cut, "Cut", ctrl('X')},
    {EditCommand::Copy, "Copy", ctrl('C')},
    {EditCommand::Paste, "Paste", ctrl('V')},
    {EditCommand::SelectAll, "Select all", ctrl('A')},
    {EditCommand::Indent, "Indent", ctrl(']')},
    {EditCommand::Unindent, "Unindent", ctrl('[')},
    {EditCommand::ToggleComment, "Toggle comment", ctrl('/')},
    {EditCommand::DuplicateLine, "Duplicate line", ctrl('D')},
    {EditCommand::Complete, "Complete the name", ctrl(' ')},
    {EditCommand::Describe, "Describe the name", ctrl('K')},
    {EditCommand::Find, "Find", ctrl('F')},
    {EditCommand::Replace, "Replace", ctrl('H')},
    {EditCommand::FindNext, "Find next", {.key = Key::F3}},
    {EditCommand::FindPrevious, "Find previous", {.key = Key::F3, .shift = true}},
    {EditCommand::GoToLine, "Go to line", ctrl('G')},
};

constexpr EditAction otherShortcuts[] = {
    {EditCommand::Redo, "", {.key = Key{'Z'}, .ctrl = true, .shift = true}},
    {EditCommand::Cut, "", {.key = Key::Delete, .shift = true}},
    {EditCommand::Copy, "", {.key = Key::Insert, .ctrl = true}},
    {EditCommand::Paste, "", {.key = Key::Insert, .shift = true}},
};

std::optional<EditCommand> commandFor(const KeyEvent& event) {
    for (const auto table : {editActions(), std::span<const EditAction>(otherShortcuts)})
        for (const EditAction& action : table)
            if (action.shortcut == event)
                return action.command;
    return std::nullopt;
}

} // namespace

std::span<const EditAction> editActions() {
    return actions;
}

CodeEditor::CodeEditor(const std::string& path, std::string text)
    : path_(path), buffer_(std::move(text)), highlighter_(languageOfFile(path, buffer_.view())),
      glossary_(path, highlighter_.language()) {}

int CodeEditor::line() const {
    return buffer_.lineAt(buffer_.cursor()) + 1;
}

int CodeEditor::column() const {
    int column = 1;
    for (std::size_t at = buffer_.lineStart(line() - 1); at < buffer_.cursor(); at = buffer_.next(at))
        ++column;
    return column;
}

void CodeEditor::goTo(int line, int column) {
    if (line > 0) {
        const int row = std::min(line, buffer_.lineCount()) - 1;
        const std::string_view text = buffer_.line(row);
        const std::size_t offset =
            column > 0 ? static_cast<std::size_t>(column - 1) : text.find_first_not_of(" \t");
        buffer_.moveTo(buffer_.lineStart(row) + std::min(offset, text.size()));
        view_.revealCursor(true);
    }
    field_ = Document;
    focus();
}

void CodeEditor::draw(Theme& theme, const KeyEvents& keys, const Diagnostics& ofThisFile) {
    // Taking the focus would close a menu or a dialogue, so wait for it.
    if (wantsFocus_ && !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) {
        ImGui::SetNextWindowFocus();
        wantsFocus_ = false;
    }
    ImGui::PushID(path_.c_str());
    if (ImGui::BeginChild("editor", {0, 0}, false,
                          ImGuiWindowFlags_NoNav | ImGuiWindowFlags_NoScrollbar |
                              ImGuiWindowFlags_NoScrollWithMouse)) {
        const auto takeKeys = [&] {
            focused_ =
                ImGui::IsWindowFocused(ImGuiFocusedFlags_ChildWindows | ImGuiFocusedFlags_NoPopupHierarchy);
            if (focused_)
                for (const KeyEvent& event : keys)
                    handleKey(event);
        };
        // Keys come first, so that this frame shows them, unless they follow a click that moves the cursor.
        const bool clicked = ImGui::IsMouseClicked(ImGuiMouseButton_Left);
        if (!clicked)
            takeKeys();
        if (bar_ != Bar::None)
            drawBar(theme);
        TextView::Content content{buffer_, highlighter_, ofThisFile, {}, focused_ && field_ == Document};
        if (bar_ == Bar::Find || bar_ == Bar::Replace)
            content.matches = matches();
        if (view_.draw(theme, content))
            field_ = Document;
        if (clicked)
            takeKeys();
        drawAssistance(theme);
    } else {
        focused_ = false;
    }
    ImGui::EndChild();
    ImGui::PopID();
}

void CodeEditor::run(EditCommand command) {
    const std::uint64_t revision = buffer_.revision();
    switch (command) {
    case EditCommand::Undo: target().undo(); break;
    case EditCommand::Redo: target().redo(); break;
    case EditCommand::Cut: copy(true); break;
    case EditCommand::Copy: copy(false); break;
    case EditCommand::Paste: paste(); break;
    case EditCommand::SelectAll: target().select({0, target().size()}); break;
    case EditCommand::Indent: indentLines(buffer_); break;
    case EditCommand::Unindent: unindentLines(buffer_); break;
    case EditCommand::ToggleComment: toggleComment(buffer_, highlighter_.language()); break;
    case EditCommand::DuplicateLine: duplicateLines(buffer_); break;
    case EditCommand::Complete:
    case EditCommand::Describe:
        field_ = Document;
        view_.revealCursor();
        if (command == EditCommand::Complete)
            completion_.ask(buffer_, highlighter_, glossary_);
        else
            describe(identifierAt(buffer_.view(), buffer_.cursor()), true);
        break;
    case EditCommand::Find: openBar(Bar::Find); break;
    case EditCommand::Replace: openBar(Bar::Replace); break;
    case EditCommand::GoToLine: openBar(Bar::GoToLine); break;
    case EditCommand::FindNext:
    case EditCommand::FindPrevious:
        if (fields_[Wanted].size() == 0)
            openBar(Bar::Find);
        else if (command == EditCommand::FindNext)
            selectMatch(buffer_.selection().end(), false);
        else
            selectMatch(buffer_.selection().begin(), true);
        break;
    }
    if (buffer_.revision() != revision)
        view_.revealCursor();
    focus();
}

void CodeEditor::copy(bool cut) {
    TextBuffer& buffer = target();
    const bool asLine = buffer.selection().empty();
    if (asLine && field_ != Document)
        return;
    const int row = buffer.lineAt(buffer.cursor());
    copiedLine_ = asLine ? std::string(buffer.line(row)) + '\n' : "";
    ImGui::SetClipboardText(asLine ? copiedLine_.c_str() : std::string(buffer.selectedText()).c_str());
    const TextSelection range = asLine ? wholeLine(buffer, row) : buffer.selection();
    if (cut)
        buffer.replace(range.begin(), range.end(), "", TextSelection::at(range.begin()));
}

void CodeEditor::paste() {
    const char* clipboard = ImGui::GetClipboardText();
    if (!clipboard || !*clipboard)
        return;
    std::string text;
    for (const char* c = clipboard; *c; ++c)
        if (c[0] != '\r' || c[1] != '\n')
            text += *c == '\r' ? '\n' : *c;
    if (field_ != Document) {
        target().insert(text.substr(0, text.find('\n')));
    } else if (text == copiedLine_ && buffer_.selection().empty()) {
        const std::size_t start = buffer_.lineStart(line() - 1);
        buffer_.replace(start, start, text, TextSelection::at(buffer_.cursor() + text.size()));
    } else {
        buffer_.insert(text);
    }
}

void CodeEditor::handleKey(const KeyEvent& event) {
    const TextSelection selection = buffer_.selection();
    const std::uint64_t revision = buffer_.revision();
    const bool inWanted = field_ == Wanted;
    const std::uint64_t wantedRevision = fields_[Wanted].revision();
    const std::optional<EditCommand> command = commandFor(event);
    described_ = {};
    if (field_ == Document && completion_.takeKey(event, buffer_, highlighter_, glossary_)) {
        view_.revealCursor();
    } else if (command) {
        run(*command);
        // The editor has the focus already; asking again would take it back from whatever comes next.
        wantsFocus_ = false;
    } else if (event.key == Key::Escape && bar_ != Bar::None) {
        closeBar();
    } else if (handleLineKey(event)) {
        if (field_ == Document)
            view_.revealCursor();
    } else if (field_ == Document) {
        handleDocumentKey(event);
    } else {
        handleBarKey(event);
    }
    if (inWanted && fields_[Wanted].revision() != wantedRevision)
        selectMatch(buffer_.selection().begin(), false);
    if (!command && (buffer_.selection() != selection || buffer_.revision() != revision))
        view_.revealCursor();
}

/// The keys that work alike in the document and in the bar's fields.
bool CodeEditor::handleLineKey(const KeyEvent& event) {
    TextBuffer& buffer = target();
    if (event.character != 0) {
        if (event.character < ' ' || event.character == 0x7F)
            return false;
        if (field_ == Document)
            typeCharacter(buffer, highlighter_, event.character);
        else
            buffer.insert(toUtf8(event.character), TextBuffer::Grouping::Typing);
        return true;
    }
    if (event.alt)
        return false;
    const TextSelection selection = buffer.selection();
    const std::size_t cursor = selection.cursor;
    const bool collapse = !selection.empty() && !event.shift;
    switch (event.key) {
    case Key::Left:
        buffer.moveTo(event.ctrl ? wordLeft(buffer, cursor)
                      : collapse ? selection.begin()
                                 : buffer.previous(cursor),
                      event.shift);
        break;
    case Key::Right:
        buffer.moveTo(event.ctrl ? wordRight(buffer, cursor)
                      : collapse ? selection.end()
                                 : buffer.next(cursor),
                      event.shift);
        break;
    case Key::Home: buffer.moveTo(event.ctrl ? 0 : smartHome(buffer), event.shift); break;
    case Key::End:
        buffer.moveTo(event.ctrl ? buffer.size() : buffer.lineEnd(buffer.lineAt(cursor)), event.shift);
        break;
    case Key::Backspace: eraseBackward(buffer, event.ctrl); break;
    case Key::Delete: eraseForward(buffer, event.ctrl); break;
    default: return false;
    }
    goal_.reset();
    return true;
}

void CodeEditor::handleDocumentKey(const KeyEvent& event) {
    const int direction = event.key == Key::Up || event.key == Key::PageUp ? -1 : 1;
    if (event.key == Key::Up || event.key == Key::Down) {
        if (event.alt)
            moveLines(buffer_, direction < 0);
        else if (event.ctrl)
            view_.scrollLines(direction);
        else
            moveVertically(direction, event.shift);
    }
    // The other combinations belong to the window.
    if (event.ctrl || event.alt)
        return;
    switch (event.key) {
    case Key::PageUp:
    case Key::PageDown:
        view_.scrollLines(direction * view_.pageLines());
        moveVertically(direction * view_.pageLines(), event.shift);
        break;
    case Key::Enter: breakLine(buffer_); break;
    case Key::Tab: (event.shift ? unindentLines : insertTab)(buffer_); break;
    case Key::Escape: buffer_.moveTo(buffer_.cursor()); break;
    default: break;
    }
}

void CodeEditor::moveVertically(int lines, bool extend) {
    const bool keepGoal = goal_ && goal_->cursor == buffer_.cursor() && goal_->revision == buffer_.revision();
    const int cell = keepGoal ? goal_->cell : cellAt(buffer_, buffer_.cursor());
    const int from = buffer_.lineAt(buffer_.cursor());
    const int to = std::clamp(from + lines, 0, buffer_.lineCount() - 1);
    if (to == from)
        buffer_.moveTo(lines < 0 ? 0 : buffer_.size(), extend);
    else
        buffer_.moveTo(buffer_.lineStart(to) + offsetAtCell(buffer_.line(to), static_cast<float>(cell)),
                       extend);
    goal_ = Goal{buffer_.cursor(), buffer_.revision(), cell};
    view_.revealCursor();
}

} // namespace gpulab
