#include "editor/text_buffer.h"

#include "editor/utf8.h"

namespace gpulab {

TextBuffer::TextBuffer(std::string text) : text_(std::move(text)) {
    for (std::size_t at = text_.find('\n'); at != std::string::npos; at = text_.find('\n', at + 1))
        lineStarts_.push_back(at + 1);
}

int TextBuffer::lineAt(std::size_t offset) const {
    const auto after = std::upper_bound(lineStarts_.begin(), lineStarts_.end(), offset);
    return static_cast<int>(after - lineStarts_.begin()) - 1;
}

std::size_t TextBuffer::lineEnd(int line) const {
    return line + 1 == lineCount() ? size() : snap(lineStarts_[line + 1] - 1);
}

std::string_view TextBuffer::line(int line) const {
    return view().substr(lineStart(line), lineEnd(line) - lineStart(line));
}

std::size_t TextBuffer::snap(std::size_t offset) const {
    offset = characterStart(text_, offset);
    return offset > 0 && text_[offset] == '\n' && text_[offset - 1] == '\r' ? offset - 1 : offset;
}

std::size_t TextBuffer::next(std::size_t offset) const {
    if (offset >= size())
        return size();
    return offset + (view().substr(offset).starts_with("\r\n") ? 2 : characterAt(text_, offset).length);
}

std::size_t TextBuffer::previous(std::size_t offset) const {
    return offset == 0 ? 0 : snap(offset - 1);
}

std::string_view TextBuffer::selectedText() const {
    return view().substr(selection_.begin(), selection_.end() - selection_.begin());
}

void TextBuffer::select(TextSelection selection) {
    selection_ = {snap(selection.anchor), snap(selection.cursor)};
    openGroup_ = Grouping::Alone;
}

void TextBuffer::moveTo(std::size_t offset, bool extend) {
    select({extend ? selection_.anchor : offset, offset});
}

void TextBuffer::insert(std::string_view text, Grouping grouping) {
    replace(selection_.begin(), selection_.end(), text, TextSelection::at(selection_.begin() + text.size()),
            grouping);
}

void TextBuffer::replace(std::size_t begin, std::size_t end, std::string_view text, TextSelection after,
                         Grouping grouping) {
    Step step{begin, text_.substr(begin, end - begin), std::string(text), selection_, {}};
    if (step.removed == step.inserted) {
        select(after);
        return;
    }
    splice(begin, step.removed.size(), step.inserted);
    step.after = selection_ = {snap(after.anchor), snap(after.cursor)};
    history_.resize(done_);
    if (!mergeIntoLastStep(step, grouping))
        history_.push_back(std::move(step));
    done_ = history_.size();
    openGroup_ = grouping;
}

bool TextBuffer::mergeIntoLastStep(const Step& step, Grouping grouping) {
    if (grouping == Grouping::Alone || grouping != openGroup_)
        return false;
    Step& last = history_.back();
    const bool onlyErased = step.inserted.empty() && last.inserted.empty();
    if (step.removed.empty() && step.offset == last.offset + last.inserted.size()) {
        // Typing is undone a word at a time.
        if (step.inserted == " " && !last.inserted.ends_with(' '))
            return false;
        last.inserted += step.inserted;
    } else if (onlyErased && step.offset == last.offset) {
        last.removed += step.removed;
    } else if (onlyErased && step.offset + step.removed.size() == last.offset) {
        last.removed.insert(0, step.removed);
        last.offset = step.offset;
    } else {
        return false;
    }
    last.after = step.after;
    return true;
}

void TextBuffer::replaceText(const std::string& text) {
    if (text == text_)
        return;
    const std::size_t shorter = std::min(size(), text.size());
    std::size_t head = 0;
    while (head < shorter && text_[head] == text[head])
        ++head;
    std::size_t tail = 0;
    while (head + tail < shorter && text_[size() - 1 - tail] == text[text.size() - 1 - tail])
        ++tail;

    // Outside the changed part a position follows its text; inside, it keeps its line and column.
    const TextBuffer changed(text);
    const auto follow = [&](std::size_t offset) {
        if (offset <= head)
            return offset;
        if (offset >= size() - tail)
            return offset + text.size() - size();
        const int line = std::min(lineAt(offset), changed.lineCount() - 1);
        return std::min(changed.lineStart(line) + offset - lineStart(lineAt(offset)), changed.lineEnd(line));
    };
    replace(head, size() - tail, changed.view().substr(head, text.size() - head - tail),
            {follow(selection_.anchor), follow(selection_.cursor)});
}

void TextBuffer::undo() {
    if (!canUndo())
        return;
    const Step& step = history_[--done_];
    splice(step.offset, step.inserted.size(), step.removed);
    select(step.before);
}

void TextBuffer::redo() {
    if (!canRedo())
        return;
    const Step& step = history_[done_++];
    splice(step.offset, step.removed.size(), step.inserted);
    select(step.after);
}

void TextBuffer::splice(std::size_t offset, std::size_t erase, std::string_view insert) {
    std::vector<std::size_t> added;
    for (std::size_t at = insert.find('\n'); at != std::string::npos; at = insert.find('\n', at + 1))
        added.push_back(offset + at + 1);
    const auto later = lineStarts_.erase(lineStarts_.begin() + lineAt(offset) + 1,
                                         lineStarts_.begin() + lineAt(offset + erase) + 1);
    for (auto start = later; start != lineStarts_.end(); ++start)
        *start = *start + insert.size() - erase;
    lineStarts_.insert(later, added.begin(), added.end());
    text_.replace(offset, erase, insert);
    ++revision_;
}

} // namespace gpulab
