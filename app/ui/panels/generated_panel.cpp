#include "ui/panels/generated_panel.h"

#include "model/generated_match.h"

namespace gpulab {

bool GeneratedPanel::appliesTo(const LessonSession& session, const Document& document) {
    const std::string extension = extensionOf(document.path());
    return isOneOf(extension, {".hlsl", ".hlsli"}) ||
           (extension == ".h" && !session.lesson().generated.empty());
}

void GeneratedPanel::follow(const LessonSession& session, const Location& cursor) {
    if (cursor == cursor_ && session.loads() == loads_)
        return;
    cursor_ = cursor;
    loads_ = session.loads();
    marked_.clear();
    const std::optional<GeneratedMatch> match = matchGenerated(session.lesson().generated, cursor, name_);
    if (!match)
        return name_.clear();
    const GeneratedGlsl& generated = session.lesson().generated[match->index];
    name_ = generated.name;
    if (buffer_.view() != generated.text) {
        // A new buffer keeps no undo history, and starts its revisions anew; so must those that cache by
        // them.
        buffer_ = TextBuffer(generated.text);
        highlighter_ = Highlighter(TextLanguage::Glsl);
        view_ = {};
    }
    for (const int line : match->lines)
        if (line < buffer_.lineCount())
            marked_.push_back({buffer_.lineStart(line), buffer_.lineEnd(line)});
    buffer_.moveTo(marked_.empty() ? 0 : marked_[0].anchor);
    view_.revealCursor(true);
}

void GeneratedPanel::drawHeader(const Shell& shell, const Box& box) {
    const Theme& theme = shell.theme;
    const Pane pane("generated header", box, {theme.px(8), theme.px(3)});
    shell.headerTitle("GLSL");
    const float buttons = ImGui::GetFrameHeight() + textWidth(theme.body, "Copy") + theme.px(16);
    ImGui::SameLine();
    label(theme.colours.dimText, elide(theme.body, name_.empty() ? "" : "for " + name_ + ", read-only",
                                       ImGui::GetContentRegionAvail().x - buttons));
    alignRight(buttons - theme.px(5));
    if (flatButton(theme, Icon::None, "Copy", "Copy all of this GLSL"))
        ImGui::SetClipboardText(buffer_.text().c_str());
    ImGui::SameLine(0, 0);
    if (flatButton(theme, Icon::Close, "##close", "Hide the GLSL (F2)"))
        shown = false;
}

void GeneratedPanel::draw(Shell& shell, const LessonSession& session, Document& document, Box box) {
    Theme& theme = shell.theme;
    follow(session, {document.path(), document.editor().line()});
    drawHeader(shell, box.cutTop(shell.headerHeight()));
    if (name_.empty())
        return drawMessage(theme, box,
                           session.stale() ? "There is no GLSL until the file compiles."
                                           : "No kernel or node uses this file's code.");
    const Pane pane("generated", box);
    const Diagnostics none;
    view_.draw(theme, {buffer_, highlighter_, none, marked_, false});
    if (!ImGui::IsWindowFocused(ImGuiFocusedFlags_ChildWindows))
        return;
    if (contains(shell.keys, KeyEvent{Key{'A'}, true}))
        buffer_.select({0, buffer_.size()});
    if (contains(shell.keys, KeyEvent{Key{'C'}, true}))
        ImGui::SetClipboardText(std::string(buffer_.selectedText()).c_str());
}

} // namespace gpulab
