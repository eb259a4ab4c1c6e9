#include "editor/editing.h"

#include "compiler/source/lexer.h"
#include "editor/utf8.h"

namespace gpulab {
namespace {

using Grouping = TextBuffer::Grouping;

enum class CharClass { Blank, Word, Symbol, LineBreak };

CharClass classAt(const TextBuffer& buffer, std::size_t offset) {
    const char c = offset < buffer.size() ? buffer.view()[offset] : '\n';
    if (c == '\n' || c == '\r')
        return CharClass::LineBreak;
    if (c == ' ' || c == '\t')
        return CharClass::Blank;
    return isIdentifierChar(c) || static_cast<unsigned char>(c) >= 0x80 ? CharClass::Word : CharClass::Symbol;
}

std::size_t skipLeft(const TextBuffer& buffer, std::size_t offset, CharClass kind) {
    while (kind != CharClass::LineBreak && offset > 0 && classAt(buffer, offset - 1) == kind)
        --offset;
    return offset;
}

std::size_t skipRight(const TextBuffer& buffer, std::size_t offset, CharClass kind) {
    while (kind != CharClass::LineBreak && classAt(buffer, offset) == kind)
        ++offset;
    return offset;
}

std::string_view indentOf(std::string_view line) {
    return line.substr(0, line.find_first_not_of(" \t"));
}

std::string_view beforeInLine(const TextBuffer& buffer, std::size_t offset) {
    const std::size_t start = buffer.lineStart(buffer.lineAt(offset));
    return buffer.view().substr(start, offset - start);
}

/// A file that is indented with tabs stays so.
std::string indentUnit(const TextBuffer& buffer) {
    const bool tabs =
        buffer.view().starts_with('\t') || buffer.view().find("\n\t") < buffer.view().find("\n  ");
    return tabs ? "\t" : std::string(tabWidth, ' ');
}

struct Lines {
    int first, last;
};

/// A selection that ends at the start of a line leaves that line out.
Lines selectedLines(const TextBuffer& buffer) {
    const TextSelection selection = buffer.selection();
    return {buffer.lineAt(selection.begin()), buffer.lineAt(selection.end() - (selection.empty() ? 0 : 1))};
}

std::string textOf(const TextBuffer& buffer, Lines lines) {
    const std::size_t start = buffer.lineStart(lines.first);
    return std::string(buffer.view().substr(start, buffer.lineEnd(lines.last) - start));
}

std::string lineBreakAfter(const TextBuffer& buffer, int line) {
    return buffer.view().substr(buffer.lineEnd(line)).starts_with('\r') ? "\r\n" : "\n";
}

/// Makes ordered changes as one step. The selection follows its text.
void applyAll(TextBuffer& buffer, std::vector<Splice> splices) {
    if (splices.empty())
        return;
    const TextSelection selection = buffer.selection();
    const auto follow = [&](std::size_t offset) {
        const bool holdsStart = !selection.empty() && offset == selection.begin();
        std::size_t moved = offset;
        for (const Splice& splice : splices)
            if (splice.offset < offset || (splice.offset == offset && !holdsStart && splice.erase == 0))
                moved = moved + splice.insert.size() - std::min(splice.erase, offset - splice.offset);
        return moved;
    };
    const TextSelection after{follow(selection.anchor), follow(selection.cursor)};
    const std::size_t begin = splices.front().offset;
    const std::size_t end = splices.back().offset + splices.back().erase;
    for (Splice& splice : splices)
        splice.offset -= begin;
    buffer.replace(begin, end, applySplices(buffer.view().substr(begin, end - begin), std::move(splices)),
                   after);
}

void erase(TextBuffer& buffer, TextSelection range) {
    if (buffer.selection().empty())
        buffer.replace(range.begin(), range.end(), "", TextSelection::at(range.begin()), Grouping::Erasing);
    else
        buffer.insert("");
}

} // namespace

std::size_t wordLeft(const TextBuffer& buffer, std::size_t offset) {
    if (offset == 0 || classAt(buffer, offset - 1) == CharClass::LineBreak)
        return buffer.previous(offset);
    offset = skipLeft(buffer, offset, CharClass::Blank);
    return offset == 0 ? 0 : skipLeft(buffer, offset, classAt(buffer, offset - 1));
}

std::size_t wordRight(const TextBuffer& buffer, std::size_t offset) {
    if (classAt(buffer, offset) == CharClass::LineBreak)
        return buffer.next(offset);
    offset = skipRight(buffer, offset, CharClass::Blank);
    return skipRight(buffer, offset, classAt(buffer, offset));
}

TextSelection wordAt(const TextBuffer& buffer, std::size_t offset) {
    CharClass kind = classAt(buffer, offset);
    if (kind == CharClass::LineBreak && offset > 0)
        kind = classAt(buffer, offset - 1);
    return {skipLeft(buffer, offset, kind), skipRight(buffer, offset, kind)};
}

TextSelection wholeLine(const TextBuffer& buffer, int line) {
    return {buffer.lineStart(line), buffer.next(buffer.lineEnd(line))};
}

std::size_t smartHome(const TextBuffer& buffer) {
    const std::size_t start = buffer.lineStart(buffer.lineAt(buffer.cursor()));
    const std::size_t code = skipRight(buffer, start, CharClass::Blank);
    return buffer.cursor() == code ? start : code;
}

int cellAt(const TextBuffer& buffer, std::size_t offset) {
    return cellCount(beforeInLine(buffer, offset));
}

void typeCharacter(TextBuffer& buffer, Highlighter& highlighter, char32_t character) {
    const TextSelection selection = buffer.selection();
    const std::string_view before = beforeInLine(buffer, selection.begin());
    if (character == '}' && indentOf(before) == before) {
        if (const auto opening = highlighter.partnerOf(buffer, selection.begin(), '}')) {
            const std::string text = std::string(indentOf(buffer.line(buffer.lineAt(*opening)))) + '}';
            const std::size_t start = selection.begin() - before.size();
            buffer.replace(start, selection.end(), text, TextSelection::at(start + text.size()),
                           Grouping::Typing);
            return;
        }
    }
    buffer.insert(toUtf8(character), Grouping::Typing);
}

void breakLine(TextBuffer& buffer) {
    const TextSelection selection = buffer.selection();
    const std::string_view before = beforeInLine(buffer, selection.begin());
    const std::string_view code = trim(before);
    const std::string fresh = '\n' + std::string(indentOf(before));
    const std::size_t opener = code.empty() ? std::string::npos : std::string_view("{[(").find(code.back());
    // No blanks are left at the end of a blank line, nor carried to the start of the new one.
    const std::size_t begin = selection.begin() - (code.empty() ? before.size() : 0);
    const std::size_t end =
        code.empty() ? selection.end() : skipRight(buffer, selection.end(), CharClass::Blank);
    std::string text = opener == std::string::npos ? fresh : fresh + indentUnit(buffer);
    const TextSelection after = TextSelection::at(begin + text.size());
    if (opener != std::string::npos && buffer.view().substr(end).starts_with("}])"[opener]))
        text += fresh;
    buffer.replace(begin, end, text, after);
}

void eraseBackward(TextBuffer& buffer, bool word) {
    const std::size_t cursor = buffer.cursor();
    const std::string_view before = beforeInLine(buffer, cursor);
    if (word)
        erase(buffer, {wordLeft(buffer, cursor), cursor});
    else if (!before.empty() && before.find_first_not_of(' ') == std::string::npos)
        erase(buffer, {cursor - 1 - (before.size() - 1) % tabWidth, cursor});
    else
        erase(buffer, {buffer.previous(cursor), cursor});
}

void eraseForward(TextBuffer& buffer, bool word) {
    const std::size_t cursor = buffer.cursor();
    erase(buffer, {cursor, word ? wordRight(buffer, cursor) : buffer.next(cursor)});
}

void insertTab(TextBuffer& buffer) {
    if (!buffer.selection().empty())
        indentLines(buffer);
    else if (indentUnit(buffer) == "\t")
        buffer.insert("\t", Grouping::Typing);
    else
        buffer.insert(std::string(cellWidth('\t', cellAt(buffer, buffer.cursor())), ' '), Grouping::Typing);
}

void indentLines(TextBuffer& buffer) {
    const auto [first, last] = selectedLines(buffer);
    const std::string unit = indentUnit(buffer);
    std::vector<Splice> splices;
    for (int line = first; line <= last; ++line)
        if (first == last || !buffer.line(line).empty())
            splices.push_back({buffer.lineStart(line), 0, unit});
    applyAll(buffer, std::move(splices));
}

void unindentLines(TextBuffer& buffer) {
    const auto [first, last] = selectedLines(buffer);
    std::vector<Splice> splices;
    for (int line = first; line <= last; ++line) {
        const std::string_view indent = indentOf(buffer.line(line)).substr(0, tabWidth);
        const std::size_t tab = indent.find('\t');
        if (!indent.empty())
            splices.push_back(
                {buffer.lineStart(line), tab == std::string::npos ? indent.size() : tab + 1, ""});
    }
    applyAll(buffer, std::move(splices));
}

void toggleComment(TextBuffer& buffer, TextLanguage language) {
    const std::string open = language == TextLanguage::Markdown ? "<!--" : "//";
    const std::string close = language == TextLanguage::Markdown ? " -->" : "";
    const auto [first, last] = selectedLines(buffer);
    std::vector<int> lines;
    std::size_t margin = std::string::npos;
    bool commented = true;
    for (int line = first; line <= last; ++line) {
        const std::string_view text = buffer.line(line);
        if (first != last && indentOf(text) == text)
            continue;
        lines.push_back(line);
        margin = std::min(margin, indentOf(text).size());
        commented = commented && text.substr(indentOf(text).size()).starts_with(open);
    }
    std::vector<Splice> splices;
    for (const int line : lines) {
        const std::size_t start = buffer.lineStart(line);
        if (!commented) {
            splices.push_back({start + margin, 0, open + ' '});
            if (!close.empty())
                splices.push_back({buffer.lineEnd(line), 0, close});
            continue;
        }
        const std::size_t indent = indentOf(buffer.line(line)).size();
        const std::string_view comment = buffer.line(line).substr(indent);
        const std::size_t length = open.size() + (comment.starts_with(open + ' ') ? 1 : 0);
        splices.push_back({start + indent, length, ""});
        if (!close.empty() && comment.substr(length).ends_with(close))
            splices.push_back({buffer.lineEnd(line) - close.size(), close.size(), ""});
    }
    applyAll(buffer, std::move(splices));
}

void duplicateLines(TextBuffer& buffer) {
    const Lines lines = selectedLines(buffer);
    const std::string copy = textOf(buffer, lines) + lineBreakAfter(buffer, lines.last);
    const std::size_t start = buffer.lineStart(lines.first);
    buffer.replace(start, start, copy,
                   {buffer.selection().anchor + copy.size(), buffer.cursor() + copy.size()});
}

void moveLines(TextBuffer& buffer, bool up) {
    const Lines lines = selectedLines(buffer);
    const int other = up ? lines.first - 1 : lines.last + 1;
    if (other < 0 || other >= buffer.lineCount())
        return;
    const Lines upper = up ? Lines{other, other} : lines;
    const Lines lower = up ? lines : Lines{other, other};
    const std::string lineBreak = lineBreakAfter(buffer, upper.last);
    const std::size_t distance = buffer.line(other).size() + lineBreak.size();
    const auto follow = [&](std::size_t offset) { return up ? offset - distance : offset + distance; };
    buffer.replace(buffer.lineStart(upper.first), buffer.lineEnd(lower.last),
                   textOf(buffer, lower) + lineBreak + textOf(buffer, upper),
                   {follow(buffer.selection().anchor), follow(buffer.cursor())});
}

std::vector<TextSelection> findAll(std::string_view text, std::string_view wanted, bool matchCase) {
    std::vector<TextSelection> matches;
    if (wanted.empty())
        return matches;
    if (!matchCase)
        return findAll(toLower(text), toLower(wanted), true);
    for (auto at = text.find(wanted); at != std::string::npos; at = text.find(wanted, at + wanted.size()))
        matches.push_back({at, at + wanted.size()});
    return matches;
}

void replaceMatches(TextBuffer& buffer, const std::vector<TextSelection>& matches,
                    std::string_view replacement) {
    std::vector<Splice> splices;
    splices.reserve(matches.size());
    for (const TextSelection& match : matches)
        splices.push_back({match.begin(), match.end() - match.begin(), std::string(replacement)});
    applyAll(buffer, std::move(splices));
}

} // namespace gpulab
