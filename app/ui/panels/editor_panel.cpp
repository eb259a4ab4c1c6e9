#include "ui/panels/editor_panel.h"

namespace gpulab {
namespace {

Diagnostics diagnosticsOf(const LessonSession& session, const Document& document,
                          const Diagnostics& findings = {}) {
    Diagnostics own = session.diagnostics();
    addUnique(own, findings);
    std::erase_if(own, [&](const Diagnostic& each) { return each.where.file != document.path(); });
    return own;
}

std::string tabName(const Document& document) {
    const bool solution = fileNameOf(folderOf(document.path())) == "solution";
    return (solution ? "solution/" : "") + fileNameOf(document.path());
}

float tabWidth(const Theme& theme, const Document& document) {
    return textWidth(theme.body, tabName(document)) + theme.px(26);
}

/// Scrolls to the item before it, but only when it or its position is new, so that the wheel can leave it.
void revealOnce(const std::string& name) {
    const int identity = static_cast<int>(stableHash(fmt::format(
        "{} {:.0f} {}", name, ImGui::GetItemRectMin().x + ImGui::GetScrollX(), ImGui::GetWindowWidth())));
    if (std::exchange(*ImGui::GetStateStorage()->GetIntRef(ImGui::GetID("revealed")), identity) != identity)
        ImGui::SetScrollHereX();
}

/// True if the name is in full view.
bool drawTab(Shell& shell, LessonSession& session, Document& document) {
    Theme& theme = shell.theme;
    const std::string name = tabName(document);
    theme.needGlyphs(document.path()); // The status bar shows all of it.
    const bool current = session.documents.current() == &document;
    if (ImGui::InvisibleButton(document.path().c_str(), {tabWidth(theme, document), ImGui::GetFrameHeight()}))
        shell.jumpTo = {document.path()};
    if (ImGui::IsItemClicked(ImGuiMouseButton_Middle) && !document.dirty())
        session.documents.hide(document);
    const Box box = itemBox();
    if (current || ImGui::IsItemHovered())
        fill(box, current ? theme.colours.raised : theme.colours.hover, theme.px(4));
    if (current) {
        fill({{box.min.x, box.max.y}, box.max + ImVec2(0, theme.px(2))}, theme.colours.accent);
        revealOnce(document.path());
    }
    const ImU32 colour = hasErrors(diagnosticsOf(session, document)) ? theme.colours.error
                         : document.clashes()                        ? theme.colours.warning
                         : current                                   ? theme.colours.text
                                                                     : theme.colours.dimText;
    drawText(theme.body, {box.min.x + theme.px(document.dirty() ? 8 : 13), box.centre().y}, colour, name,
             {0, 0.5F});
    if (document.dirty())
        ImGui::GetWindowDrawList()->AddCircleFilled({box.max.x - theme.px(9), box.centre().y}, theme.px(3),
                                                    theme.colours.warning);
    tooltip(theme, document.path() + (document.dirty() ? "\nNot saved: Ctrl+S" : ""));
    ImGui::SameLine(0, theme.px(2));
    const float left = box.min.x - ImGui::GetWindowPos().x;
    return left > -theme.px(13) && left + box.width() < ImGui::GetWindowWidth() + theme.px(13);
}

/// A name that an end of the strip cuts fades out, rather than stop in the middle of a letter.
void fadeCutTabs(const Theme& theme, Box strip) {
    const ImU32 solid = theme.colours.panel;
    const ImU32 clear = faded(solid, 0);
    const auto fade = [](const Box& box, ImU32 left, ImU32 right) {
        ImGui::GetWindowDrawList()->AddRectFilledMultiColor(box.min, box.max, left, right, right, left);
    };
    const float most = theme.px(24);
    fade(strip.cutLeft(std::min(most, ImGui::GetScrollX())), solid, clear);
    fade(strip.cutRight(std::clamp(ImGui::GetScrollMaxX() - ImGui::GetScrollX(), 0.0F, most)), clear, solid);
}

/// Tabs that do not fit scroll, and a menu at the end counts them.
void drawTabStrip(Shell& shell, LessonSession& session, Box box) {
    const Theme& theme = shell.theme;
    std::vector<Document*> tabs;
    float width = 0;
    for (const auto& document : session.documents.all())
        if (document->shown || document->dirty()) {
            tabs.push_back(document.get());
            width += tabWidth(theme, *document) + theme.px(2);
        }
    const Box more =
        box.cutRight(tabs.size() > 1 && width > box.width() ? theme.px(tabs.size() > 9 ? 50 : 42) : 0);
    int hidden = 0;
    {
        const Pane strip("tabs", box);
        if (const float wheel = ImGui::GetIO().MouseWheel + ImGui::GetIO().MouseWheelH;
            wheel != 0 && ImGui::IsWindowHovered())
            ImGui::SetScrollX(ImGui::GetScrollX() - wheel * theme.px(60));
        for (Document* document : tabs)
            hidden += !drawTab(shell, session, *document);
        fadeCutTabs(theme, box);
    }
    if (more.empty())
        return;
    ImGui::SetCursorScreenPos(more.min);
    if (beginDropDown(theme, "more", fmt::format("+{}", hidden), more.width(), theme.colours.accent)) {
        for (const Document* document : tabs)
            if (ImGui::MenuItem(tabName(*document).c_str(), nullptr, document == session.documents.current()))
                shell.jumpTo = {document->path()};
        ImGui::EndPopup();
    }
}

void drawTabs(Shell& shell, LessonSession& session, bool hasGlsl, bool& showsGlsl, bool& showsReflection) {
    if (flatButton(shell.theme, Icon::Folder, "##files", "All files of this lesson"))
        ImGui::OpenPopup("files");
    if (beginPopupBelow("files")) {
        Names files = session.lesson().files;
        for (const auto& document : session.documents.all())
            if (document->shown && !contains(files, document->path()))
                files.push_back(document->path());
        for (const std::string& file : files) {
            const std::string name = relativePath(file, folderOf(session.request.path));
            if (ImGui::MenuItem((name.starts_with("..") ? file : name).c_str()))
                shell.jumpTo = {file};
        }
        ImGui::EndPopup();
    }
    ImGui::SameLine(0, shell.theme.px(4));
    Box strip{ImGui::GetCursorScreenPos(), ImGui::GetWindowPos() + ImGui::GetWindowSize()};
    strip.cutRight(shell.theme.px(3));
    const Box reflect =
        strip.cutRight(shell.presenting ? 0 : textWidth(shell.theme.body, "I/O") + shell.theme.px(16));
    const Box glsl = strip.cutRight(hasGlsl ? textWidth(shell.theme.body, "GLSL") + shell.theme.px(16) : 0);
    drawTabStrip(shell, session, strip);
    ImGui::SetCursorScreenPos(glsl.min);
    if (hasGlsl && flatButton(shell.theme, Icon::None, "GLSL",
                              "The GLSL that the code at the cursor becomes (F2)", showsGlsl))
        toggleBesideEditor(showsGlsl, showsReflection);
    ImGui::SetCursorScreenPos(reflect.min);
    if (!reflect.empty() &&
        flatButton(shell.theme, Icon::None, "I/O", "Reflection: what each stage takes and gives (Shift+F2)",
                   showsReflection))
        toggleBesideEditor(showsReflection, showsGlsl);
}

void drawClash(Shell& shell, LessonSession& session, Document& document, Box& box) {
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
        shell.attempt([&] { session.files.resolveClash(document, mine); });
}

} // namespace

void toggleBesideEditor(bool& shown, bool& otherShown) {
    shown = !shown;
    otherShown = false;
}

void drawEditorPanel(Shell& shell, LessonSession& session, const Diagnostics& findings,
                     GeneratedPanel& generated, ReflectionPanel& reflection, Box box, float& textShare) {
    const auto isHlsl = [&] {
        const Document* current = session.documents.current();
        return current && GeneratedPanel::appliesTo(session, *current);
    };
    shell.header(box, PaneId::Editor,
                 [&] { drawTabs(shell, session, isHlsl(), generated.shown, reflection.shown); });
    Document* document = session.documents.current();
    if (document && document->clashes())
        drawClash(shell, session, *document, box);
    if (!document)
        return drawText(shell.theme.small, box.centre(), shell.theme.colours.dimText,
                        session.worker.waiting() ? "" : "No file is open.", {0.5F, 0.5F});
    const bool both = reflection.shown || (generated.shown && isHlsl());
    const Axis axis = box.width() >= shell.theme.px(900) ? Axis::X : Axis::Y;
    {
        const Pane pane(document->path().c_str(),
                        both ? split(shell.theme, "glsl", box, axis, textShare) : box);
        document->editor().setBoundary(session.documents.boundary);
        document->editor().setOpenFiles([&documents = session.documents](const std::string& path) {
            const Document* open = documents.find(path);
            return open ? &open->text() : nullptr;
        });
        document->editor().draw(shell.theme, shell.keys, diagnosticsOf(session, *document, findings));
    }
    if (reflection.shown)
        reflection.draw(shell, session, *document, box);
    else if (both)
        generated.draw(shell, session, *document, box);
}

} // namespace gpulab
