#include "ui/panels/diff_panel.h"

#include "base/quantity.h"
#include "editor/utf8.h"

namespace gpulab {
namespace {

using Kind = DiffLine::Kind;

constexpr std::size_t contextLines = 2;
constexpr std::size_t gutterColumns = 7;

Names linesOf(std::string text) {
    if (text.ends_with('\n'))
        text.pop_back();
    Names lines = split(replaceAll(std::move(text), "\t", "    "), '\n');
    for (std::string& line : lines)
        line.erase(line.find_last_not_of(' ') + 1);
    return lines;
}

std::vector<LineSyntax> syntaxOf(TextLanguage language, const Names& lines) {
    std::vector<LineSyntax> syntax;
    bool inBlock = false;
    for (const std::string& line : lines)
        syntax.push_back(highlightLine(language, line, inBlock));
    return syntax;
}

bool nearAChange(const std::vector<DiffLine>& diff, std::size_t index) {
    for (std::size_t i = index - std::min(index, contextLines); i <= index + contextLines && i < diff.size();
         ++i)
        if (diff[i].kind != Kind::Same)
            return true;
    return false;
}

float digitWidth(const Theme& theme) {
    return textWidth(theme.mono, "0000000000") / 10;
}

} // namespace

void DiffPanel::refresh(Tutor& tutor, const std::string& file, std::size_t columns) {
    // Every edit, in here or outside, leads to a load.
    const std::string key = fmt::format("{} {} {}", file, columns, tutor.session().loads());
    if (std::exchange(madeFor_, key) == key)
        return;
    file_ = file;
    rows_.clear();
    removed_ = added_ = 0;
    const std::optional<std::string> solution = tutor.textOf(tutor.solutionFile(file));
    if (!solution) {
        message_ = file.empty() ? "No file is open." : "The solution leaves this file as it is.";
        return;
    }
    const std::array sides{linesOf(tutor.textOf(file).value_or("")), linesOf(*solution)};
    const TextLanguage language = languageOfFile(file, *solution);
    const std::array syntaxes{syntaxOf(language, sides[0]), syntaxOf(language, sides[1])};
    const std::vector<DiffLine> diff = diffLines(sides[0], sides[1]);
    for (std::size_t i = 0; i < diff.size(); ++i) {
        const DiffLine& line = diff[i];
        removed_ += line.kind == Kind::Removed;
        added_ += line.kind == Kind::Added;
        if (!nearAChange(diff, i)) {
            if (rows_.empty() || rows_.back().leftOut == 0)
                rows_.push_back({line});
            ++rows_.back().leftOut;
            continue;
        }
        const bool added = line.kind == Kind::Added;
        const std::string& text = sides[added][added ? line.after : line.before];
        const LineSyntax& syntax = syntaxes[added][added ? line.after : line.before];
        std::size_t end = 0;
        do {
            const std::size_t start = end;
            for (std::size_t column = 0; column < columns && end < text.size(); ++column)
                end += characterAt(text, end).length;
            if (const std::size_t space = text.rfind(' ', end);
                end < text.size() && space != std::string::npos && space > start + columns / 2)
                end = space + 1;
            rows_.push_back({line, text.substr(start, end - start),
                             LineSyntax(syntax.data() + start, syntax.data() + end), start > 0});
        } while (end < text.size());
    }
    message_ = removed_ + added_ == 0 ? "Your file is the same as the solution's." : "";
}

void DiffPanel::drawHeader(Shell& shell, Tutor& tutor, const Box& box) const {
    const Theme& theme = shell.theme;
    drawRuleBelow(theme, box);
    const Pane pane("diff header", box, {theme.px(8), theme.px(3)});
    shell.headerTitle("Diff");
    if (message_.empty()) {
        const FontScope font(theme.small);
        ImGui::SameLine(0, theme.px(12));
        const ImVec2 start{ImGui::GetCursorScreenPos().x, box.centre().y};
        const std::string yours = fmt::format("- {} only in yours", removed_);
        const std::string theirs = fmt::format("+ {} only in the solution", added_);
        const float step = textWidth(theme.small, yours) + theme.px(12);
        drawText(theme.small, start, theme.colours.error, yours, {0, 0.5F});
        drawText(theme.small, start + ImVec2(step, 0), theme.colours.good,
                 elide(theme.small, theirs, box.max.x - start.x - step - theme.px(34)), {0, 0.5F});
    }
    alignRight(ImGui::GetFrameHeight() - theme.px(5));
    if (flatButton(theme, Icon::Close, "##close", "Close the diff (Shift+F9)"))
        tutor.showsDiff = false;
}

void DiffPanel::drawRow(Shell& shell, const Row& row, const Box& box) const {
    Theme& theme = shell.theme;
    const Palette& colours = theme.colours;
    const float digit = digitWidth(theme);
    const auto at = [&](float column) { return ImVec2(box.min.x + column * digit, box.centre().y); };
    if (ImGui::IsItemClicked())
        shell.jumpTo = {file_, static_cast<int>(row.line.before) + 1};
    if (row.leftOut > 0 || ImGui::IsItemHovered())
        fill(box, colours.currentLine);
    if (row.leftOut > 0)
        return drawText(theme.small, at(gutterColumns), colours.dimText, quantity(row.leftOut, "equal line"),
                        {0, 0.5F});

    const bool added = row.line.kind == Kind::Added;
    const ImU32 tint = added ? colours.good : colours.error;
    if (row.line.kind != Kind::Same)
        fill(box, faded(tint, 0.14F));
    if (row.line.kind != Kind::Same && !row.continues)
        drawText(theme.mono, at(5), tint, added ? "+" : "-", {0, 0.5F});
    if (!added && !row.continues)
        drawText(theme.smallMono, at(4), colours.dimText, std::to_string(row.line.before + 1), {1, 0.5F});
    theme.needGlyphs(row.text);
    for (std::size_t start = 0, end = 0; start < row.text.size(); start = end) {
        while (end < row.text.size() && row.syntax[end] == row.syntax[start])
            ++end;
        drawText(theme.mono, at(gutterColumns) + ImVec2(textWidth(theme.mono, row.text.substr(0, start)), 0),
                 colours.*colourOf(row.syntax[start]), row.text.substr(start, end - start), {0, 0.5F});
    }
}

Box DiffPanel::draw(Shell& shell, Tutor& tutor, Box editor) {
    if (!tutor.showsDiff)
        return editor;
    const Theme& theme = shell.theme;
    Box box = editor;
    editor = split(theme, "diff", box, box.width() >= theme.px(1000) ? Axis::X : Axis::Y, share_);
    const Document* document = tutor.session().documents.current();
    const float columns = (box.width() - ImGui::GetStyle().ScrollbarSize) / digitWidth(theme) - gutterColumns;
    refresh(tutor, document ? tutor.learnersFile(document->path()) : "",
            static_cast<std::size_t>(std::max(columns, 8.0F)));
    drawHeader(shell, tutor, box.cutTop(shell.headerHeight()));
    fill(box, theme.colours.code);
    if (!message_.empty()) {
        drawMessage(theme, box, message_);
        return editor;
    }

    const Pane pane(("diff " + file_).c_str(), box, {}, Pane::scrolling);
    const ImVec2 size{std::max(1.0F, ImGui::GetContentRegionAvail().x), fontSize(theme.mono) + theme.px(3)};
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
    ImGuiListClipper clipper;
    for (clipper.Begin(static_cast<int>(rows_.size()), size.y); clipper.Step();)
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
            ImGui::Dummy(size);
            drawRow(shell, rows_[i], itemBox());
        }
    ImGui::PopStyleVar();
    return editor;
}

} // namespace gpulab
