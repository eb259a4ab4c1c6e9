#pragma once

#include "editor/syntax.h"

namespace gpulab {

std::size_t wordLeft(const TextBuffer& buffer, std::size_t offset);
std::size_t wordRight(const TextBuffer& buffer, std::size_t offset);
/// The run of word characters, blanks or symbols at an offset.
TextSelection wordAt(const TextBuffer& buffer, std::size_t offset);
/// With its line break.
TextSelection wholeLine(const TextBuffer& buffer, int line);
/// The end of the line's indentation or, from there, the line's start.
std::size_t smartHome(const TextBuffer& buffer);
int cellAt(const TextBuffer& buffer, std::size_t offset);

// Each of these is one undo step at most.

/// A closing brace on a blank line takes the indentation of its opening line.
void typeCharacter(TextBuffer& buffer, Highlighter& highlighter, char32_t character);
/// Keeps the indentation, and adds a level after an opening bracket.
void breakLine(TextBuffer& buffer);
void eraseBackward(TextBuffer& buffer, bool word);
void eraseForward(TextBuffer& buffer, bool word);
/// Indents the lines if there is a selection, else goes to the next tab stop.
void insertTab(TextBuffer& buffer);
void indentLines(TextBuffer& buffer);
void unindentLines(TextBuffer& buffer);
void toggleComment(TextBuffer& buffer, TextLanguage language);
void duplicateLines(TextBuffer& buffer);
void moveLines(TextBuffer& buffer, bool up);

/// Matches in order, without overlaps. Only ASCII letters have a case.
std::vector<TextSelection> findAll(std::string_view text, std::string_view wanted, bool matchCase);
void replaceMatches(TextBuffer& buffer, const std::vector<TextSelection>& matches,
                    std::string_view replacement);

} // namespace gpulab
