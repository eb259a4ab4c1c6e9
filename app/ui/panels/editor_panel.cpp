#include "ui/panels/editor_panel.h"

namespace gpulab {
namespace {

Diagnostics diagnosticsOf(const Playground& playground, const Document& document) {
    Diagnostics own = playground.diagnostics();
    std::erase_if(own, [&](const Diagnostic& each) { return each.where.file != document.path(); });
    return own;
}

void drawTab(Shell& shell, Playground& playground, Document& document) {
    Theme& theme = shell.theme;
    const std::string name = fileNameOf(document.path());
    theme.needGlyphs(name);
    const bool current = playground.documents.current() == &document;
    if (ImGui::InvisibleButton(document.path().c_str(),
                               {textWidth(theme.body, name) + theme.px(26), ImGui::GetFrameHeight()}))
        shell.jumpTo = {document.path()};
    if (ImGui::IsItemClicked(ImGuiMouseButton_Middle) && !document.dirty())
        playground.documents.hide(document);
    const Box box{ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
    if (current || ImGui::IsItemHovered())
        fill(box, current ? theme.colours.raised : theme.colours.hover, theme.px(4));
    if (current) {
        fill({{box.min.x, box.max.y}, box.max + ImVec2(0, theme.px(2))}, theme.colours.accent);
        const float left = ImGui::GetWindowPos().x;
        if (box.min.x < left || box.max.x > left + ImGui::GetWindowWidth())
            ImGui::SetScrollHereX();
    }
    const ImU32 colour = hasErrors(diagnosticsOf(playground, document)) ? theme.colours.error
                         : document.clashes()                           ? theme.colours.warning
                         : current                                      ? theme.colours.text
                                                                        : theme.colours.dimText;
    drawText(theme.body, {box.min.x + theme.px(document.dirty() ? 8 : 13), box.centre().y}, colour, name,
             {0, 0.5F});
    if (document.dirty())
        ImGui::GetWindowDrawList()->AddCircleFilled({box.max.x - theme.px(9), box.centre().y}, theme.px(3),
                                                    theme.colours.warning);
    tooltip(theme, document.path() + (document.dirty() ? "\nNot saved: Ctrl+S" : ""));
    ImGui::SameLine(0, theme.px(2));
}

void drawTabs(Shell& shell, Playground& playground) {
    if (flatButton(shell.theme, Icon::Folder, "##files", "All files of this lesson"))
        ImGui::OpenPopup("files");
    if (beginPopupBelow("files")) {
        Names files = playground.lesson().files;
        for (const auto& document : playground.documents.all())
            if (document->shown && !contains(files, document->path()))
                files.push_back(document->path());
        for (const std::string& file : files) {
            const std::string name = relativePath(file, folderOf(playground.request.path));
            if (ImGui::MenuItem((name.starts_with("..") ? file : name).c_str()))
                shell.jumpTo = {file};
        }
        ImGui::EndPopup();
    }
    ImGui::SameLine(0, shell.theme.px(4));
    const Pane strip("tabs", {ImGui::GetCursorScreenPos(), ImGui::GetWindowPos() + ImGui::GetWindowSize()});
    for (const auto& document : playground.documents.all())
        if (document->shown || document->dirty())
            drawTab(shell, playground, *document);
}

void drawClash(Shell& shell, Playground& playground, Document& document, Box& box) {
    const Theme& theme = shell.theme;
    const std::string question = fileNameOf(document.path()) +
                                 " was saved outside gpulab while you had unsaved changes. The version "
                                 "that you drop is kept as a backup.";
    const float height = ImGui::CalcTextSize(question.c_str(), nullptr, false, box.width() - theme.px(20)).y;
    const Box banner = box.cutTop(height + ImGui::GetFrameHeightWithSpacing() + theme.px(16));
    fill(banner, faded(theme.colours.warning, 0.18F));
    const Pane pane("clash", banner, {theme.px(10), theme.px(8)});
    wrapped(theme.colours.text, question);
    const bool mine = primaryButton(theme, "Keep mine");
    ImGui::SameLine();
    if (ImGui::Button("Take the outside version") || mine)
        shell.attempt([&] { playground.resolveClash(document, mine); });
}

} // namespace

void drawEditorPanel(Shell& shell, Playground& playground, Box box) {
    shell.header(box, PaneId::Editor, [&] { drawTabs(shell, playground); });
    Document* document = playground.documents.current();
    if (document && document->clashes())
        drawClash(shell, playground, *document, box);
    if (!document)
        return drawText(shell.theme.small, box.centre(), shell.theme.colours.dimText,
                        playground.waiting() ? "" : "No file is open.", {0.5F, 0.5F});
    const Pane pane(document->path().c_str(), box);
    document->editor().draw(shell.theme, shell.keys, diagnosticsOf(playground, *document));
}

void drawProblemsPanel(Shell& shell, const Playground& playground, Box box) {
    Theme& theme = shell.theme;
    const Diagnostics diagnostics = playground.diagnostics();
    shell.header(box, PaneId::Problems, [&] {
        shell.headerTitle("Problems");
        ImGui::SameLine();
        label(diagnostics.empty() ? theme.colours.dimText : colourOf(theme, diagnostics[0].severity),
              diagnostics.empty() ? "none" : std::to_string(diagnostics.size()));
    });
    const Pane pane("problems", box, {theme.px(10), theme.px(6)}, Pane::scrolling);
    const FontScope font(theme.small);
    for (const auto& [severity, where, message] : diagnostics) {
        const std::string place =
            where.file.empty()
                ? toString(severity)
                : fileNameOf(where.file) + (where.line > 0 ? fmt::format(":{}", where.line) : "");
        theme.needGlyphs(place + message);
        ImGui::BeginGroup();
        label(colourOf(theme, severity), place);
        ImGui::SameLine();
        wrapped(theme.colours.text, message);
        ImGui::EndGroup();
        if (ImGui::IsItemHovered() && !where.file.empty())
            ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
        if (ImGui::IsItemClicked() && !where.file.empty())
            shell.jumpTo = where;
    }
}

} // namespace gpulab
