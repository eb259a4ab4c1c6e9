// The bar above the text. Its fields are TextBuffers, not ImGui's, so that they too take ordered key events.
#include "editor/code_editor.h"

#include "base/text.h"
#include "editor/editing.h"
#include "editor/utf8.h"

#include <charconv>

namespace gpulab {
namespace {

auto firstMatchFrom(const std::vector<TextSelection>& matches, std::size_t offset) {
    return std::partition_point(matches.begin(), matches.end(),
                                [&](const TextSelection& match) { return match.begin() < offset; });
}

/// Counts from 1; 0 if the selection is not a match.
std::ptrdiff_t matchNumber(const std::vector<TextSelection>& matches, TextSelection selection) {
    const auto match = firstMatchFrom(matches, selection.begin());
    const bool same = match != matches.end() && *match == TextSelection{selection.begin(), selection.end()};
    return same ? match - matches.begin() + 1 : 0;
}

bool barButton(const char* label, const char* tip, ImU32 fill = 0) {
    ImGui::SameLine();
    ImGui::PushStyleColor(ImGuiCol_Button, fill);
    const bool pressed = ImGui::Button(label);
    ImGui::PopStyleColor();
    if (ImGui::IsItemHovered())
        ImGui::SetTooltip("%s", tip);
    return pressed;
}

} // namespace

void CodeEditor::openBar(Bar bar) {
    const std::string_view selected = buffer_.selectedText();
    if (bar != Bar::GoToLine && field_ == Document && !selected.empty() && !contains(selected, '\n'))
        fields_[Wanted].replaceText(std::string(selected));
    bar_ = bar;
    field_ = bar == Bar::GoToLine ? LineNumber : Wanted;
    target().select({0, target().size()});
}

void CodeEditor::closeBar() {
    bar_ = Bar::None;
    field_ = Document;
}

void CodeEditor::handleBarKey(const KeyEvent& event) {
    if (event.key == Key::Tab && !event.ctrl && bar_ == Bar::Replace) {
        field_ = field_ == Wanted ? Replacement : Wanted;
        target().select({0, target().size()});
    } else if (event == KeyEvent{.key = Key{'C'}, .alt = true}) {
        matchCase_ = !matchCase_;
    } else if (event.key == Key::Enter) {
        if (field_ == LineNumber)
            goToTypedLine();
        else if (bar_ == Bar::Replace && event.alt)
            replaceEvery();
        else if (field_ == Replacement)
            replaceOne();
        else
            selectMatch(event.shift ? buffer_.selection().begin() : buffer_.selection().end(), event.shift);
    }
}

const std::vector<TextSelection>& CodeEditor::matches() {
    const Search search{buffer_.revision(), fields_[Wanted].text(), matchCase_};
    if (search != searched_) {
        searched_ = search;
        matches_ = findAll(buffer_.view(), search.wanted, search.matchCase);
    }
    return matches_;
}

void CodeEditor::selectMatch(std::size_t from, bool backward) {
    const std::vector<TextSelection>& all = matches();
    if (all.empty()) {
        buffer_.moveTo(buffer_.selection().begin());
        return;
    }
    const auto index = static_cast<std::size_t>(firstMatchFrom(all, from) - all.begin());
    buffer_.select(all[(backward ? index + all.size() - 1 : index) % all.size()]);
    view_.revealCursor(true);
}

void CodeEditor::replaceOne() {
    if (matchNumber(matches(), buffer_.selection()) != 0)
        buffer_.insert(fields_[Replacement].view());
    selectMatch(buffer_.selection().begin(), false);
}

void CodeEditor::replaceEvery() {
    replaceMatches(buffer_, matches(), fields_[Replacement].view());
    // So that the next undo takes back the replacement and not the typing in the field.
    field_ = Document;
}

void CodeEditor::goToTypedLine() {
    const std::string_view text = trim(fields_[LineNumber].view());
    const char* end = text.data() + text.size();
    int line = 0;
    int column = 0;
    const char* rest = std::from_chars(text.data(), end, line).ptr;
    if (rest != end && *rest == ':')
        rest = std::from_chars(rest + 1, end, column).ptr;
    if (line <= 0 || rest != end) {
        target().select({0, target().size()});
        return;
    }
    closeBar();
    goTo(line, column);
}

void CodeEditor::drawBar(Theme& theme) {
    const float margin = theme.px(5);
    const float left = ImGui::GetCursorPosX() + margin;
    const float width = ImGui::GetContentRegionAvail().x - 2 * margin;
    const float fieldWidth = std::clamp(width - theme.px(190), theme.px(60), theme.px(320));
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {theme.px(2), margin});
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {theme.px(6), theme.px(4)});
    ImGui::SetCursorPos({left, ImGui::GetCursorPosY() + margin});
    if (bar_ == Bar::GoToLine) {
        drawField(theme, LineNumber, "Line or line:column", fieldWidth);
        ImGui::SameLine(0, margin);
        ImGui::AlignTextToFramePadding();
        ImGui::TextDisabled("1 to %d", buffer_.lineCount());
    } else {
        drawFindRow(theme, fieldWidth);
    }
    if (barButton("×", "Close (Escape)"))
        closeBar();
    if (bar_ == Bar::Replace) {
        ImGui::SetCursorPosX(left);
        drawField(theme, Replacement, "Replace with", fieldWidth);
        if (barButton("Replace", "Replace this match (Enter)"))
            replaceOne();
        if (barButton("Replace all", "Replace every match (Alt+Enter)"))
            replaceEvery();
    }
    ImGui::PopStyleVar(2);
}

void CodeEditor::drawFindRow(Theme& theme, float fieldWidth) {
    drawField(theme, Wanted, "Find", fieldWidth);
    if (barButton("Aa", "Match case (Alt+C)", matchCase_ ? theme.colours.selection : 0))
        matchCase_ = !matchCase_;
    if (barButton("↑", "Previous match (Shift+F3)"))
        run(EditCommand::FindPrevious);
    if (barButton("↓", "Next match (F3)"))
        run(EditCommand::FindNext);

    const std::size_t count = matches().size();
    const std::ptrdiff_t number = matchNumber(matches(), buffer_.selection());
    const std::string label = fields_[Wanted].size() == 0 ? ""
                              : count == 0                ? "No matches"
                              : number == 0               ? fmt::format("{} found", count)
                                                          : fmt::format("{} of {}", number, count);
    ImGui::SameLine();
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    pushFont(theme.small);
    const ImVec2 size = ImGui::CalcTextSize(label.c_str());
    ImGui::GetWindowDrawList()->AddText({corner.x + theme.px(3), corner.y + theme.px(5)},
                                        count == 0 ? theme.colours.error : theme.colours.dimText,
                                        label.c_str());
    ImGui::PopFont();
    ImGui::Dummy({std::max(size.x + theme.px(5), theme.px(72)), size.y});
}

void CodeEditor::drawField(Theme& theme, Field field, const char* hint, float width) {
    TextBuffer& text = fields_[field];
    theme.needGlyphs(text.view());
    ImGui::InvisibleButton(hint, {width, ImGui::GetFrameHeight()});
    const ImVec2 min = ImGui::GetItemRectMin();
    const ImVec2 max = ImGui::GetItemRectMax();
    const float cell = glyphWidth(theme.mono, '0');
    const float padding = theme.px(6);
    const auto widthTo = [&](std::size_t offset) { return cell * static_cast<float>(cellAt(text, offset)); };
    const ImVec2 origin{min.x + padding - std::max(0.0F, widthTo(text.cursor()) - (width - 2 * padding)),
                        (min.y + max.y - fontSize(theme.mono)) / 2};
    if (ImGui::IsItemHovered())
        ImGui::SetMouseCursor(ImGuiMouseCursor_TextInput);
    if (ImGui::IsItemActivated() && ImGui::GetMouseClickedCount(ImGuiMouseButton_Left) > 1) {
        text.select({0, text.size()});
    } else if (ImGui::IsItemActivated() ||
               (ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left))) {
        text.moveTo(offsetAtCell(text.view(), (ImGui::GetMousePos().x - origin.x) / cell),
                    !ImGui::IsItemActivated());
    }
    if (ImGui::IsItemActivated())
        field_ = field;

    const Palette& colours = theme.colours;
    const bool active = focused_ && field_ == field;
    const float rounding = ImGui::GetStyle().FrameRounding;
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(min, max, colours.code, rounding);
    list.AddRect(min, max, active ? colours.accent : colours.border, rounding);
    list.PushClipRect({min.x + 2, min.y}, {max.x - 2, max.y}, true);
    const float bottom = origin.y + fontSize(theme.mono);
    if (active)
        list.AddRectFilled({origin.x + widthTo(text.selection().begin()), origin.y},
                           {origin.x + widthTo(text.selection().end()), bottom}, colours.selection);
    if (text.size() == 0)
        list.AddText({origin.x + theme.px(2), origin.y}, colours.dimText, hint);
    drawCodeLine(theme, origin, text.view(), {});
    const float cursor = origin.x + widthTo(text.cursor());
    if (active)
        list.AddRectFilled({cursor, origin.y}, {cursor + theme.px(1), bottom}, colours.accent);
    list.PopClipRect();
}

} // namespace gpulab
