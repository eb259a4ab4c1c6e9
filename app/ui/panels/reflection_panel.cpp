#include "ui/panels/reflection_panel.h"

#include "base/files.h"
#include "compiler/source/lexer.h"

namespace gpulab {
namespace {

/// The last stage that starts at or before the cursor, or else the file's first.
std::optional<std::size_t> stageAt(const PassInfo& pass, const Location& cursor) {
    std::optional<std::size_t> best;
    const auto rank = [&](std::size_t i) {
        const int line = pass.listings[i].where.line;
        return line <= cursor.line ? line : -line;
    };
    for (std::size_t i = 0; i < pass.listings.size(); ++i)
        if (pass.listings[i].where.file == cursor.file && (!best || rank(i) > rank(*best)))
            best = i;
    return best;
}

/// Its declaration if that is known, or else where the stage's file first has the name.
Location placeOf(LessonSession& session, const StageListing& stage, const ListedName& name) {
    if (name.where.line > 0 && isFile(name.where.file))
        return name.where;
    if (const Document* document = session.documents.find(stage.where.file)) {
        const std::string_view text = document->text();
        for (const Token& token : tokenize(text))
            if (token == name.name)
                return {stage.where.file, token.line,
                        static_cast<int>(token.offset - text.rfind('\n', token.offset))};
    }
    return stage.where;
}

/// Takes the next line of the list as a button.
struct Line {
    Line(const Theme& theme, float height) {
        ImGui::PushID(static_cast<int>(ImGui::GetCursorPosY()));
        clicked = ImGui::InvisibleButton("line", {std::max(1.0F, ImGui::GetContentRegionAvail().x), height});
        ImGui::PopID();
        box = itemBox();
        if (ImGui::IsItemHovered()) {
            fill(box.inset(-theme.px(4), 0), theme.colours.hover, theme.px(3));
            ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
        }
    }

    /// Writes at the left of what is still free, and takes `width` or else the text's own.
    void write(ImFont* font, ImU32 colour, const std::string& text, float gap, float width = 0) {
        cut |= textWidth(font, text) > (width > 0 ? std::min(width, box.width()) : box.width());
        if (box.width() < fontSize(font))
            return;
        const std::string fitted = elide(font, text, width > 0 ? std::min(width, box.width()) : box.width());
        drawText(font, {box.min.x, box.centre().y}, colour, fitted, {0, 0.5F});
        box.cutLeft((width > 0 ? width : textWidth(font, fitted)) + gap);
    }

    Box box;
    bool clicked;
    bool cut = false; ///< Some text did not fit.
};

/// Pills that wrap at the right edge.
void drawFacts(const Theme& theme, const Names& facts) {
    const float gap = theme.px(4);
    const float room = ImGui::GetContentRegionAvail().x;
    float used = 0;
    for (const std::string& fact : facts) {
        const ImVec2 size{textWidth(theme.small, fact) + theme.px(12), fontSize(theme.small) + theme.px(4)};
        if (used > 0 && used + size.x <= room)
            ImGui::SameLine(0, gap);
        else
            used = 0;
        used += size.x + gap;
        ImGui::Dummy(size + ImVec2(0, gap));
        const Box pill{ImGui::GetItemRectMin(), ImGui::GetItemRectMin() + size};
        fill(pill, theme.colours.raised, theme.px(4));
        drawText(theme.small, pill.centre(), theme.colours.text, fact, {0.5F, 0.5F});
    }
}

void drawGroups(Shell& shell, LessonSession& session, const StageListing& stage) {
    Theme& theme = shell.theme;
    const Palette& colours = theme.colours;
    ImFont* font = theme.smallMono;
    const float indent = theme.px(10);
    const float gap = theme.px(10);
    float titles = 0;
    float names = 0;
    float types = 0;
    for (const ListedGroup& group : stage.groups) {
        titles = std::max(titles, textWidth(theme.small, group.title));
        for (const ListedName& name : group.names) {
            names = std::max(names, textWidth(font, name.name) + indent * name.depth);
            types = std::max(types, textWidth(font, name.type));
        }
    }
    // Where there is room, a group's title stands beside its first name rather than above it.
    const float room = ImGui::GetContentRegionAvail().x;
    const bool beside = room >= titles + names + types + 3 * gap + theme.px(96);
    names = std::min(names, room * 0.55F) + 1;
    types = std::min(types, room * 0.35F) + 1;
    for (const ListedGroup& group : stage.groups) {
        ImGui::Dummy({1, theme.px(3)});
        if (!beside)
            label(colours.dimText, group.title);
        for (const ListedName& name : group.names) {
            Line line(theme, fontSize(font) + theme.px(3));
            if (!ImGui::IsItemVisible())
                continue;
            const std::string note = name.builtIn ? "built-in"
                                     : name.used  ? name.note
                                                  : "unused" + (name.note.empty() ? "" : ", " + name.note);
            if (beside)
                line.write(theme.small, colours.dimText, &name == group.names.data() ? group.title : "", gap,
                           titles + 1);
            line.box.cutLeft(indent * name.depth);
            line.write(font,
                       name.builtIn ? colours.builtIn
                       : name.used  ? colours.text
                                    : colours.dimText,
                       name.name, gap, std::max(1.0F, names - indent * name.depth));
            line.write(font, colours.type, name.type, gap, types);
            line.write(theme.small, colours.dimText, note, 0);
            if (line.cut)
                tooltip(theme,
                        fmt::format("{} {}{}{}", name.type, name.name, note.empty() ? "" : "\n", note));
            if (line.clicked)
                shell.jumpTo = placeOf(session, stage, name);
        }
    }
}

void drawStage(Shell& shell, LessonSession& session, const StageListing& stage, bool current) {
    Theme& theme = shell.theme;
    const float top = ImGui::GetCursorScreenPos().y;
    Line line(theme, fontSize(theme.bold) + theme.px(6));
    theme.needGlyphs(stage.where.file);
    line.write(theme.bold, theme.colours.text, stage.title, theme.px(8));
    line.write(theme.small, theme.colours.dimText, fileNameOf(stage.where.file), 0);
    if (line.clicked)
        shell.jumpTo = stage.where;
    drawFacts(theme, stage.facts);
    drawGroups(shell, session, stage);
    const ImVec2 end = ImGui::GetCursorScreenPos();
    fill({{end.x - theme.px(9), top + theme.px(3)}, {end.x - theme.px(7), end.y}},
         current ? theme.colours.accent : theme.colours.border, theme.px(1));
    ImGui::Dummy({1, theme.px(10)});
}

} // namespace

void ReflectionPanel::follow(const LessonInfo& lesson, const Location& cursor) {
    const PassInfo* pass = findNamed(lesson.passes, pass_);
    const bool usable = pass && !pass->listings.empty();
    const bool moved = std::exchange(cursor_, cursor) != cursor;
    // A pass that uses the file stays, since several may; so does any pass while an include is shown.
    if (!usable || (moved && !stageAt(*pass, cursor))) {
        pass = usable ? pass : nullptr;
        for (const PassInfo& other : lesson.passes)
            if (!other.listings.empty() && (!pass || (stageAt(other, cursor) && !stageAt(*pass, cursor))))
                pass = &other;
    }
    if (!pass)
        return;
    const std::optional<std::size_t> stage = stageAt(*pass, cursor);
    reveals_ |= pass->name != pass_ || stage != stage_;
    pass_ = pass->name;
    stage_ = stage;
}

void ReflectionPanel::drawHeader(const Shell& shell, const LessonInfo& lesson, bool stale, const Box& box) {
    const Theme& theme = shell.theme;
    const Pane pane("reflection header", box, {theme.px(8), theme.px(3)});
    shell.headerTitle("Reflection");
    const float button = ImGui::GetFrameHeight();
    const float note = stale ? textWidth(theme.body, "stale") + theme.px(10) : 0;
    ImGui::SameLine();
    if (!pass_.empty() &&
        beginDropDown(theme, "pass", pass_, ImGui::GetContentRegionAvail().x - button - note,
                      theme.colours.dimText)) {
        for (const PassInfo& pass : lesson.passes)
            if (!pass.listings.empty() && ImGui::MenuItem(pass.name.c_str(), nullptr, pass.name == pass_))
                pass_ = pass.name;
        ImGui::EndPopup();
    }
    if (stale) {
        ImGui::SameLine();
        label(theme.colours.warning, "stale");
        tooltip(theme, "From the last text that compiled");
    }
    alignRight(button - theme.px(5));
    if (flatButton(theme, Icon::Close, "##close", "Hide the reflection (Shift+F2)"))
        shown = false;
}

void ReflectionPanel::draw(Shell& shell, LessonSession& session, Document& document, Box box) {
    const Theme& theme = shell.theme;
    const LessonInfo& lesson = session.lesson();
    follow(lesson, {document.path(), document.editor().line()});
    const PassInfo* pass = findNamed(lesson.passes, pass_);
    const bool listed = pass && !pass->listings.empty();
    drawHeader(shell, lesson, listed && session.problems.loadFailed(), box.cutTop(shell.headerHeight()));
    if (!listed)
        return drawMessage(theme, box,
                           session.stale() ? "There is no reflection until the lesson compiles."
                                           : "No pass of this lesson has a kernel.");
    const Pane pane("reflection", box, {theme.px(16), theme.px(4)}, Pane::scrolling);
    const FontScope font(theme.small);
    // Stages stand side by side if all of them fit.
    const std::size_t count = pass->listings.size();
    const float width = ImGui::GetContentRegionAvail().x / static_cast<float>(count);
    const bool sideBySide = count > 1 && width >= theme.px(340);
    // The list holds still under a pointer that has just chosen a name in it.
    const bool clicking =
        ImGui::IsWindowHovered() && ImGui::GetIO().MouseClickedTime[0] > ImGui::GetTime() - 1;
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
    for (std::size_t i = 0; i < count; ++i) {
        ImGui::PushID(static_cast<int>(i));
        if (sideBySide) {
            const float left = box.min.x + width * static_cast<float>(i);
            const Pane column("stage", {{left, box.min.y}, {left + width, box.max.y - theme.px(4)}},
                              {theme.px(16), theme.px(4)}, Pane::scrolling);
            drawStage(shell, session, pass->listings[i], i == stage_);
        } else {
            if (reveals_ && i == stage_.value_or(0) && !clicking)
                ImGui::SetScrollY(ImGui::GetCursorPosY() - theme.px(4));
            drawStage(shell, session, pass->listings[i], i == stage_);
        }
        ImGui::PopID();
    }
    ImGui::PopStyleVar();
    // A new pane cannot scroll until it has measured its contents.
    reveals_ &= ImGui::IsWindowAppearing();
}

} // namespace gpulab
