#include "editor/text_view.h"

#include "compiler/source/lexer.h"
#include "editor/editing.h"
#include "editor/utf8.h"
#include "widgets/controls.h"

#include <cmath>

namespace gpulab {
namespace {

ImU32 colourOf(const Palette& colours, Severity severity) {
    return severity == Severity::Error     ? colours.error
           : severity == Severity::Warning ? colours.warning
                                           : colours.dimText;
}

ImU32 faint(ImU32 colour) {
    return faded(colour, 0.24F);
}

void drawSquiggle(const Theme& theme, float left, float right, float y, ImU32 colour) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const float step = std::max(1.0F, theme.px(2));
    const int first = static_cast<int>(std::max(left, list.GetClipRectMin().x) / step);
    const int last = static_cast<int>(std::min(right, list.GetClipRectMax().x) / step);
    for (int i = first; i <= last; ++i)
        list.PathLineTo({static_cast<float>(i) * step, i % 2 == 0 ? y : y + step});
    list.PathStroke(colour, 0, theme.px(1));
}

void showMessages(Theme& theme, const std::vector<const Diagnostic*>& diagnostics) {
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(theme.px(460));
    for (const Diagnostic* diagnostic : diagnostics) {
        theme.needGlyphs(diagnostic->message);
        ImGui::TextColored(ImColor(colourOf(theme.colours, diagnostic->severity)), "%s",
                           toString(diagnostic->severity));
        ImGui::SameLine();
        ImGui::TextUnformatted(diagnostic->message.c_str());
    }
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

} // namespace

void drawCodeLine(const Theme& theme, ImVec2 origin, std::string_view line, const LineSyntax& syntax) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const float width = glyphWidth(theme.mono, '0');
    int cell = 0;
    for (std::size_t at = 0; at < line.size();) {
        const auto [code, length] = characterAt(line, at);
        const float x = origin.x + width * static_cast<float>(cell);
        if (x > list.GetClipRectMax().x)
            break;
        if (code != ' ' && code != '\t' && x + 2 * width > list.GetClipRectMin().x) {
            const auto glyph =
                static_cast<ImWchar>(code < ' ' || code > 0xFFFF ? replacementCharacter : code);
            const ImU32 colour = theme.colours.*colourOf(syntax.empty() ? Syntax::Plain : syntax[at]);
            theme.mono->RenderChar(&list, fontSize(theme.mono), {x, origin.y}, colour, glyph);
        }
        cell += cellWidth(code, cell);
        at += length;
    }
}

TextSelection underlinedRange(std::string_view line, int column) {
    const std::string_view text = trim(line);
    if (text.empty())
        return TextSelection::at(0);
    const auto start = static_cast<std::size_t>(text.data() - line.data());
    if (column <= 0)
        return {start, start + text.size()};
    // A column in a gap means the next token, and one past the end the last.
    const Tokens tokens = tokenize(line, true);
    if (tokens.empty())
        return {start, start + text.size()};
    const Token& token = *std::find_if(tokens.begin(), tokens.end() - 1, [&](const Token& candidate) {
        return candidate.end() >= static_cast<std::size_t>(column);
    });
    const std::size_t begin = characterStart(line, token.offset);
    return {begin, std::max(token.end(), begin + characterAt(line, begin).length)};
}

ImVec2 TextView::cornerOf(const TextBuffer& buffer, std::size_t offset) const {
    return {origin_.x + cell_.x * static_cast<float>(cellAt(buffer, offset)), topOf(buffer.lineAt(offset))};
}

void TextView::fillRange(const TextBuffer& buffer, TextSelection range, ImU32 colour) const {
    const int last = std::min(lastLine_, buffer.lineAt(range.end()));
    for (int row = std::max(firstLine_, buffer.lineAt(range.begin())); row <= last; ++row) {
        const ImVec2 from = cornerOf(buffer, std::max(range.begin(), buffer.lineStart(row)));
        const float lineBreak = range.end() > buffer.lineEnd(row) ? cell_.x : 0;
        const float right = cornerOf(buffer, std::min(range.end(), buffer.lineEnd(row))).x + lineBreak;
        if (right > from.x && right > areaMin_.x && from.x < areaMax_.x)
            ImGui::GetWindowDrawList()->AddRectFilled(from, {right, from.y + cell_.y}, colour);
    }
}

void TextView::paint(Theme& theme, const Content& content) {
    const TextBuffer& buffer = content.buffer;
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const ImVec2 cursor = cornerOf(buffer, buffer.cursor());
    if (buffer.selection().empty())
        list.AddRectFilled({areaMin_.x, cursor.y}, {areaMax_.x, cursor.y + cell_.y},
                           theme.colours.currentLine);
    paintMarks(theme);
    paintCosts(theme);
    paintLineNumbers(theme, buffer);
    paintDiagnostics(theme, content);

    list.PushClipRect({areaMin_.x + gutter_ - theme.px(2), areaMin_.y}, areaMax_, true);
    paintRanges(theme, content);
    for (int row = firstLine_; row <= lastLine_; ++row) {
        theme.needGlyphs(buffer.line(row));
        drawCodeLine(theme, {origin_.x, topOf(row) + theme.px(1)}, buffer.line(row),
                     content.highlighter.line(buffer, row));
    }
    if (content.showCursor)
        list.AddRectFilled({cursor.x - theme.px(1), cursor.y}, {cursor.x + theme.px(1), cursor.y + cell_.y},
                           theme.colours.accent);
    list.PopClipRect();
}

void TextView::paintRanges(const Theme& theme, const Content& content) {
    const TextBuffer& buffer = content.buffer;
    fillRange(buffer, buffer.selection(), theme.colours.selection);
    // Only the matches in view, because one long line can hold thousands.
    for (int row = firstLine_; row <= lastLine_ && !content.matches.empty(); ++row) {
        const auto offsetAt = [&](float x) {
            return buffer.lineStart(row) + offsetAtCell(buffer.line(row), (x - origin_.x) / cell_.x);
        };
        const TextSelection shown{offsetAt(areaMin_.x), offsetAt(areaMax_.x)};
        auto match =
            std::partition_point(content.matches.begin(), content.matches.end(),
                                 [&](const TextSelection& one) { return one.end() <= shown.begin(); });
        for (; match != content.matches.end() && match->begin() < shown.end(); ++match)
            if (*match != buffer.selection())
                fillRange(buffer, *match, faint(theme.colours.warning));
    }

    if (!content.showCursor || !buffer.selection().empty())
        return;
    if (const std::pair state{buffer.revision(), buffer.cursor()}; bracketsFor_ != state) {
        bracketsFor_ = state;
        brackets_ = content.highlighter.bracketsAtCursor(buffer);
    }
    if (brackets_)
        for (const std::size_t at : {brackets_->anchor, brackets_->cursor})
            fillRange(buffer, {at, at + 1}, faint(theme.colours.accent));
}

void TextView::paintCosts(const Theme& theme) const {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    for (const auto& [line, share] : marks.costs) {
        if (share < 0.015 || !shows(line - 1))
            continue;
        const ImVec2 corner{areaMin_.x + theme.px(1), topOf(line - 1) + theme.px(1)};
        const float width = (gutter_ - 1.5F * cell_.x) * static_cast<float>(share);
        list.AddRectFilled(corner, {corner.x + std::max(width, theme.px(2)), topOf(line) - theme.px(1)},
                           faded(theme.colours.warning, 0.3F), theme.px(2));
        const std::string text = std::to_string(std::min(std::lround(100 * share), 99L)) + "%";
        list.AddText(theme.smallMono, fontSize(theme.smallMono) * 0.85F,
                     {corner.x + theme.px(1), corner.y + theme.px(3)}, theme.colours.warning, text.c_str());
    }
}

void TextView::paintMarks(const Theme& theme) const {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const float right = areaMin_.x + gutter_ - 1.5F * cell_.x;
    if (marks.current > 0) {
        const float top = topOf(marks.current - 1);
        const float middle = top + cell_.y / 2;
        list.AddRectFilled({areaMin_.x, top}, {areaMax_.x, top + cell_.y}, theme.colours.selection);
        list.AddTriangleFilled({right + theme.px(2), middle - theme.px(5)}, {right + theme.px(9), middle},
                               {right + theme.px(2), middle + theme.px(5)}, theme.colours.accent);
    }
    for (const int line : marks.breakpoints)
        list.AddRectFilled({areaMin_.x + theme.px(13), topOf(line - 1) + theme.px(1)},
                           {right, topOf(line) - theme.px(1)}, theme.colours.keyword, theme.px(4));
}

void TextView::paintLineNumbers(const Theme& theme, const TextBuffer& buffer) const {
    ImFont& font = *theme.smallMono;
    const int current = buffer.lineAt(buffer.cursor());
    for (int row = firstLine_; row <= lastLine_; ++row) {
        const std::string number = std::to_string(row + 1);
        const float width = glyphWidth(&font, '0') * static_cast<float>(number.size());
        const ImVec2 corner{areaMin_.x + gutter_ - 2 * cell_.x - width, topOf(row) + theme.px(3)};
        ImGui::GetWindowDrawList()->AddText(&font, fontSize(&font), corner,
                                            marks.breakpoints.contains(row + 1) ? theme.colours.code
                                            : row == current                    ? theme.colours.text
                                                                                : theme.colours.comment,
                                            number.c_str());
    }
}

void TextView::paintDiagnostics(Theme& theme, const Content& content) {
    const TextBuffer& buffer = content.buffer;
    const ImVec2 mouse = ImGui::GetMousePos();
    const float textLeft = areaMin_.x + gutter_;
    std::vector<const Diagnostic*> messages;
    // Errors go last, to cover the marks of lesser ones.
    for (const Severity severity : {Severity::Note, Severity::Warning, Severity::Error}) {
        for (const Diagnostic& diagnostic : content.diagnostics) {
            const int row = std::min(diagnostic.where.line, buffer.lineCount()) - 1;
            if (diagnostic.severity != severity || row < firstLine_ || row > lastLine_)
                continue;
            const TextSelection range = underlinedRange(buffer.line(row), diagnostic.where.column);
            const float start = cornerOf(buffer, buffer.lineStart(row) + range.begin()).x;
            const float right =
                std::max(start + cell_.x, cornerOf(buffer, buffer.lineStart(row) + range.end()).x);
            const ImU32 colour = colourOf(theme.colours, severity);
            ImGui::GetWindowDrawList()->AddCircleFilled({areaMin_.x + theme.px(8), topOf(row) + cell_.y / 2},
                                                        theme.px(3), colour);
            drawSquiggle(theme, std::max(start, textLeft), right, topOf(row) + cell_.y - theme.px(2), colour);
            if (hovered_ && lineAtHeight(mouse.y) == row &&
                (mouse.x < textLeft || (mouse.x >= start && mouse.x <= right)))
                messages.push_back(&diagnostic);
        }
    }
    showsMessages_ = !messages.empty();
    if (showsMessages_)
        showMessages(theme, messages);
}

} // namespace gpulab
