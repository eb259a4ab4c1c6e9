#include "editor/completion.h"

namespace gpulab {
namespace {

std::pair<std::uint64_t, std::size_t> stateOf(const TextBuffer& buffer) {
    return {buffer.revision(), buffer.cursor()};
}

} // namespace

bool isInCode(const TextBuffer& buffer, Highlighter& highlighter, std::size_t offset) {
    const int row = buffer.lineAt(offset);
    const LineSyntax syntax = highlighter.line(buffer, row);
    const std::size_t column = offset - buffer.lineStart(row);
    return column >= syntax.size() || (syntax[column] != Syntax::Comment && syntax[column] != Syntax::String);
}

void Completion::close() {
    items_.clear();
    asked_ = chosen_ = outdated_ = false;
}

void Completion::fill(const TextBuffer& buffer, Highlighter& highlighter, Glossary& glossary) {
    const std::size_t cursor = buffer.cursor();
    const TextSelection word = identifierAt(buffer.view(), cursor);
    const bool quiet =
        !buffer.selection().empty() || (!asked_ && word.end() > cursor) ||
        (!glossary.isLesson() && ((cursor > 0 && !isInCode(buffer, highlighter, cursor - 1)) ||
                                  (cursor == word.begin() && !isInCode(buffer, highlighter, cursor))));
    items_ = quiet ? Symbols() : glossary.completions(buffer.view(), word.begin(), cursor, asked_);
    begin_ = word.begin();
    selected_ = 0;
    chosen_ = asked_;
    outdated_ = false;
    madeFor_ = stateOf(buffer);
    if (items_.empty())
        close();
}

void Completion::ask(const TextBuffer& buffer, Highlighter& highlighter, Glossary& glossary) {
    asked_ = true;
    fill(buffer, highlighter, glossary);
}

void Completion::update(const TextBuffer& buffer, Highlighter& highlighter, Glossary& glossary) {
    if (outdated_)
        fill(buffer, highlighter, glossary);
    else if (madeFor_ != stateOf(buffer))
        close();
}

void Completion::accept(std::size_t index, TextBuffer& buffer) {
    const std::string name = items_[index].name;
    const std::size_t end = buffer.cursor();
    close();
    buffer.replace(begin_, end, name, TextSelection::at(begin_ + name.size()));
}

bool Completion::takeKey(const KeyEvent& event, TextBuffer& buffer, Highlighter& highlighter,
                         Glossary& glossary) {
    const bool plain = !event.ctrl && !event.alt;
    const char typed = event.character < 0x80 ? static_cast<char>(event.character) : '?';
    // A character's key press arrives too, just before it.
    if (plain && event.character == 0 && event.key < Key::Escape)
        return false;
    if (isIdentifierChar(typed) || (plain && event.key == Key::Backspace && !items_.empty())) {
        outdated_ = true;
        return false;
    }
    // Keys may come faster than frames, and a list that is shown must follow them.
    if (outdated_ && !items_.empty() && event.character == 0)
        fill(buffer, highlighter, glossary);
    const bool current =
        !items_.empty() && !outdated_ && madeFor_ == stateOf(buffer) && plain && !event.shift;
    if (current && (event.key == Key::Up || event.key == Key::Down)) {
        selected_ = (selected_ + (event.key == Key::Up ? items_.size() - 1 : 1)) % items_.size();
        return chosen_ = true;
    }
    if (current && (event.key == Key::Tab || (event.key == Key::Enter && chosen_))) {
        accept(selected_, buffer);
        return true;
    }
    close();
    outdated_ = typed == '.' || (typed == '>' && buffer.view().substr(0, buffer.cursor()).ends_with('-'));
    return current && event.key == Key::Escape;
}

} // namespace gpulab
