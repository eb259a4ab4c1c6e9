#include "ui/pane_layout.h"

#include "lesson/catalog.h"
#include "ui/panels/editor_panel.h"

namespace gpulab {
namespace {

/// The picture and the graph need half the window, so problems, timings and records share one box.
PaneBoxes arrangeAroundGraph(const Theme& theme, Settings& settings, OpenLesson& lesson, Box box) {
    const LessonSession& open = lesson.session;
    PaneBoxes boxes;
    Debugger& debugger = lesson.debugger;
    const bool bare = isKernelFile(open.lesson().file) && open.lesson().params.empty() &&
                      open.request.inputs.empty() && open.lesson().entries.size() < 2;
    Box left =
        split(theme, "editor", box, Axis::X, bare ? settings.bareGraphLeftShare : settings.graphLeftShare);
    boxes[PaneId::Views] =
        split(theme, "views", box, Axis::Y, bare ? settings.bareGraphViewsShare : settings.graphViewsShare);
    boxes[PaneId::Graph] = box;
    if (!bare)
        boxes[PaneId::Lesson] = split(theme, "lesson", left, Axis::X, settings.graphLessonShare);
    boxes[PaneId::Editor] = split(theme, "code", left, Axis::Y,
                                  debugger.needsRoom() ? debugger.codeShare : settings.graphCodeShare);

    const bool records = open.inspection.selected() != nullptr;
    if ((open.stale() || debugger.needsRoom()) && !records) {
        boxes[PaneId::Problems] = left;
        return boxes;
    }
    if (!open.diagnostics().empty() || !debugger.unaskedFindings().empty() || !open.printed().empty() ||
        debugger.needsRoom() || debugger.inspector.busy()) {
        boxes[PaneId::Problems] = left.cutTop(std::min(theme.px(76), left.height() / 2));
        fill(left.cutTop(theme.px(3)), theme.colours.window);
    }
    boxes[records ? PaneId::Records : PaneId::Timings] = left;
    return boxes;
}

PaneBoxes arrangePanes(Shell& shell, Settings& settings, OpenLesson& lesson, Presenter& presenter, Box box) {
    const Theme& theme = shell.theme;
    const LessonSession& open = lesson.session;
    if (shell.maximised == PaneId::Graph && !open.hasGraph())
        shell.maximised = PaneId::None;
    Debugger& debugger = lesson.debugger;
    if (debugger.inspector.shown() && !shell.exporting && shell.maximised == PaneId::None) {
        // A task's text says what to do in the inspector.
        const bool keepsText =
            !lesson.tutor.tasks().empty() && !shell.presenting && box.width() >= theme.px(1250);
        const Box text = keepsText ? split(theme, "lesson", box, Axis::X, settings.lessonShare) : Box{};
        PaneBoxes boxes = debugger.arrange(theme, box);
        if (keepsText)
            boxes[PaneId::Lesson] = text;
        return boxes;
    }
    if (shell.presenting && !shell.exporting) {
        if (!debugger.needsRoom() || shell.maximised != PaneId::None)
            return presenter.arrange(shell, settings, open, box);
        PaneBoxes boxes = presenter.arrange(shell, settings, open,
                                            split(theme, "findings", box, Axis::Y, debugger.codeShare));
        boxes[PaneId::Problems] = box;
        return boxes;
    }
    // A picture of the views needs them on screen, and large.
    const PaneId alone = !shell.exporting                               ? shell.maximised
                         : shell.exporting->part == Shot::Part::Timings ? PaneId::Timings
                                                                        : PaneId::Views;
    PaneBoxes boxes;
    if (alone == PaneId::Graph && open.inspection.selected()) {
        boxes[PaneId::Graph] = split(theme, "records", box, Axis::X, settings.recordsShare);
        boxes[PaneId::Records] = box;
    } else if (alone != PaneId::None) {
        boxes[alone] = box;
    } else if (open.hasGraph()) {
        boxes = arrangeAroundGraph(theme, settings, lesson, box);
    } else {
        boxes[PaneId::Lesson] = split(theme, "lesson", box, Axis::X, settings.lessonShare);
        Box middle = split(theme, "editor", box, Axis::X, settings.editorShare);
        boxes[PaneId::Editor] = split(theme, "code", middle, Axis::Y,
                                      debugger.needsRoom() ? debugger.codeShare : settings.codeShare);
        boxes[PaneId::Problems] = middle;
        boxes[PaneId::Views] = split(theme, "views", box, Axis::Y, settings.viewsShare);
        boxes[PaneId::Timings] = box;
    }
    return boxes;
}

void drawEditor(Shell& shell, Settings& settings, OpenLesson& lesson, const Presenter& presenter,
                const Box& box) {
    LessonSession& open = lesson.session;
    const bool watching = shell.presenting && !presenter.typing;
    const KeyEvents allKeys = shell.keys;
    std::erase_if(shell.keys, [&](const KeyEvent& event) { return watching && event.key != Key::Escape; });
    drawEditorPanel(shell, open, lesson.debugger.marks(), lesson.generated, lesson.reflection,
                    lesson.diff.draw(shell, lesson.tutor, box), settings.glslShare);
    shell.keys = allKeys;
    if (Document* document = open.documents.current(); watching && document && document->editor().focused())
        ImGui::SetWindowFocus();
}

} // namespace

void drawPanes(Shell& shell, Settings& settings, OpenLesson& lesson, Presenter& presenter, Box box,
               bool mayFocus) {
    LessonSession& open = lesson.session;
    if (Document* document = open.documents.current(); document && shell.focusEditor && mayFocus) {
        if (!shell.presenting || presenter.typing)
            document->editor().focus();
        shell.focusEditor = false;
    }
    for (const auto& [pane, area] : arrangePanes(shell, settings, lesson, presenter, box)) {
        if (pane == PaneId::Lesson && lesson.pipeline.shown)
            lesson.pipeline.draw(shell, area);
        else if (pane == PaneId::Lesson)
            lesson.text.draw(shell, lesson.tutor, area, settings.textShare);
        else if (pane == PaneId::Editor)
            drawEditor(shell, settings, lesson, presenter, area);
        else if (pane == PaneId::Problems)
            lesson.debugger.drawProblems(shell, area);
        else if (pane == PaneId::Inspector)
            lesson.debugger.drawInspector(shell, area);
        else if (pane == PaneId::Views)
            lesson.views.draw(shell, open, area);
        else if (pane == PaneId::Timings)
            lesson.timings.draw(shell, open, lesson.profiler, lesson.debugger, area);
        else if (pane == PaneId::Graph)
            lesson.graph.draw(shell, open, area);
        else if (open.inspection.selected()) // The graph may just have dropped it.
            drawRecordsPanel(shell, open, area);
    }
}

} // namespace gpulab
