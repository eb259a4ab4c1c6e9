#include "ui/app.h"
#include "ui/panels/editor_panel.h"

namespace gpulab {

Places App::arrangePanes(Box box) {
    const Theme& theme = shell.theme;
    const Playground& open = lesson_->playground;
    if (shell.maximised == PaneId::Graph && !open.hasGraph())
        shell.maximised = PaneId::None;
    Debugger& debugger = lesson_->debugger;
    if (debugger.inspector.shown() && !shell.exporting && shell.maximised == PaneId::None)
        return debugger.arrange(theme, box);
    if (shell.presenting && !shell.exporting) {
        if (!debugger.needsRoom() || shell.maximised != PaneId::None)
            return presenter_.arrange(shell, settings, open, box);
        Places places = presenter_.arrange(shell, settings, open,
                                           split(theme, "findings", box, Axis::Y, debugger.codeShare));
        places[PaneId::Problems] = box;
        return places;
    }
    // A picture of the views needs them on screen, and large.
    const PaneId alone = shell.exporting ? PaneId::Views : shell.maximised;
    Places places;
    if (alone == PaneId::Graph && open.inspection.selected()) {
        places[PaneId::Graph] = split(theme, "records", box, Axis::X, settings.recordsShare);
        places[PaneId::Records] = box;
    } else if (alone != PaneId::None) {
        places[alone] = box;
    } else if (open.hasGraph()) {
        places = arrangeAroundGraph(box);
    } else {
        places[PaneId::Lesson] = split(theme, "lesson", box, Axis::X, settings.lessonShare);
        Box middle = split(theme, "editor", box, Axis::X, settings.editorShare);
        places[PaneId::Editor] = split(theme, "code", middle, Axis::Y,
                                       debugger.needsRoom() ? debugger.codeShare : settings.codeShare);
        places[PaneId::Problems] = middle;
        places[PaneId::Views] = split(theme, "views", box, Axis::Y, settings.viewsShare);
        places[PaneId::Timings] = box;
    }
    return places;
}

/// The picture and the graph need half the window, so problems, timings and records share one place.
Places App::arrangeAroundGraph(Box box) {
    const Theme& theme = shell.theme;
    const Playground& open = lesson_->playground;
    Places places;
    Debugger& debugger = lesson_->debugger;
    const bool bare =
        isKernelFile(open.lesson().file) && open.lesson().params.empty() && open.request.inputs.empty();
    Box left =
        split(theme, "editor", box, Axis::X, bare ? settings.bareGraphLeftShare : settings.graphLeftShare);
    places[PaneId::Views] =
        split(theme, "views", box, Axis::Y, bare ? settings.bareGraphViewsShare : settings.graphViewsShare);
    places[PaneId::Graph] = box;
    if (!bare)
        places[PaneId::Lesson] = split(theme, "lesson", left, Axis::X, settings.graphLessonShare);
    places[PaneId::Editor] = split(theme, "code", left, Axis::Y,
                                   debugger.needsRoom() ? debugger.codeShare : settings.graphCodeShare);

    const bool records = open.inspection.selected() != nullptr;
    if ((open.stale() || debugger.needsRoom()) && !records) {
        places[PaneId::Problems] = left;
        return places;
    }
    if (!open.diagnostics().empty() || !debugger.unaskedFindings().empty() || !open.printed().empty() ||
        debugger.needsRoom() || debugger.inspector.busy()) {
        places[PaneId::Problems] = left.cutTop(std::min(theme.px(76), left.height() / 2));
        fill(left.cutTop(theme.px(3)), theme.colours.window);
    }
    places[records ? PaneId::Records : PaneId::Timings] = left;
    return places;
}

void App::drawEditor(const Box& box) {
    Playground& open = lesson_->playground;
    const bool watching = shell.presenting && !presenter_.typing;
    const KeyEvents allKeys = shell.keys;
    std::erase_if(shell.keys, [&](const KeyEvent& event) { return watching && event.key != Key::Escape; });
    drawEditorPanel(shell, open, lesson_->debugger.marks(), lesson_->generated, lesson_->reflection,
                    lesson_->diff.draw(shell, lesson_->tutor, box), settings.glslShare);
    shell.keys = allKeys;
    if (Document* document = open.documents.current(); watching && document && document->editor().focused())
        ImGui::SetWindowFocus();
}

void App::drawPanes(Box box) {
    Playground& open = lesson_->playground;
    if (Document* document = open.documents.current(); document && editorNeedsFocus_ && !dialogueIsOpen()) {
        if (!shell.presenting || presenter_.typing)
            document->editor().focus();
        editorNeedsFocus_ = false;
    }
    for (const auto& [pane, place] : arrangePanes(box)) {
        if (pane == PaneId::Lesson)
            lesson_->text.draw(shell, lesson_->tutor, place, settings.textShare);
        else if (pane == PaneId::Editor)
            drawEditor(place);
        else if (pane == PaneId::Problems)
            lesson_->debugger.drawProblems(shell, place);
        else if (pane == PaneId::Inspector)
            lesson_->debugger.drawInspector(shell, place);
        else if (pane == PaneId::Views)
            lesson_->views.draw(shell, open, place);
        else if (pane == PaneId::Timings)
            lesson_->timings.draw(shell, open, place);
        else if (pane == PaneId::Graph)
            lesson_->graph.draw(shell, open, place);
        else if (open.inspection.selected()) // The graph may just have dropped it.
            drawRecordsPanel(shell, open, place);
    }
}

} // namespace gpulab
