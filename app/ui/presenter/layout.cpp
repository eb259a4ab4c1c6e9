#include "ui/presenter/presenter.h"

namespace gpulab {
namespace {

/// Never none.
std::vector<PaneId> shownPanes(const Settings& settings, const LessonSession& session) {
    std::vector<PaneId> panes;
    for (const PresenterPane& choice : presenterPaneChoices)
        if (contains(settings.presenterPanes, choice.name) &&
            (choice.pane != PaneId::Graph || session.hasGraph()))
            panes.push_back(choice.pane);
    return panes.empty() ? std::vector{PaneId::Views} : panes;
}

/// The views, the graph and the timings, along the box's longer side.
void arrangeResults(const Theme& theme, Settings& settings, std::vector<PaneId> panes, Box box,
                    PaneBoxes& boxes) {
    const Axis axis = box.width() > 1.6F * box.height() ? Axis::X : Axis::Y;
    if (panes.size() == 3) {
        boxes[PaneId::Timings] = box.cutBottom(std::min(theme.px(130), box.height() / 3));
        fill(box.cutBottom(theme.px(5)), theme.colours.window);
        std::erase(panes, PaneId::Timings);
    }
    if (panes.size() == 2 && panes[0] == PaneId::Timings)
        std::swap(panes[0], panes[1]);
    if (panes.size() == 2)
        boxes[panes[0]] = split(theme, "views", box, axis, settings.presenterViewsShare);
    boxes[panes.back()] = box;
}

} // namespace

std::vector<Action> screenActions(Shell& shell, double& zoom, double normal) {
    const auto change = [&zoom](double step) {
        return [&zoom, step] { zoom = std::clamp(zoom + step, 0.5, 4.0); };
    };
    return {toggle("Full screen", withCtrl('F', true), &shell.fullScreen),
            {"Larger", withCtrl('='), change(0.125)},
            {"Smaller", withCtrl('-'), change(-0.125)},
            {"Normal size", withCtrl('0'), [&zoom, normal] { zoom = normal; }}};
}

std::vector<Action> Presenter::paneActions(Shell& shell, Settings& settings, const LessonSession& session) {
    const std::vector<PaneId> shown = shownPanes(settings, session);
    std::vector<Action> actions;
    for (const PresenterPane& choice : presenterPaneChoices) {
        const bool on = contains(shown, choice.pane);
        const auto toggle = [&shell, &settings, &choice, on, shown] {
            // The pane that stands in for an empty choice stays when another joins it.
            for (const PresenterPane& other : presenterPaneChoices)
                if (contains(shown, other.pane) && !contains(settings.presenterPanes, other.name))
                    settings.presenterPanes.emplace_back(other.name);
            on ? void(std::erase(settings.presenterPanes, choice.name))
               : void(settings.presenterPanes.emplace_back(choice.name));
            shell.maximised = PaneId::None;
        };
        const KeyEvent key = withCtrl(static_cast<char>('0' + static_cast<int>(choice.pane)));
        actions.push_back({choice.label, shell.presenting ? key : KeyEvent{}, toggle,
                           on ? shown.size() > 1 : choice.pane != PaneId::Graph || session.hasGraph(), on});
    }
    return actions;
}

PaneBoxes Presenter::arrange(Shell& shell, Settings& settings, const LessonSession& session, Box box) {
    const Theme& theme = shell.theme;
    std::vector<PaneId> results =
        shell.maximised == PaneId::None ? shownPanes(settings, session) : std::vector{shell.maximised};
    const bool lesson = std::erase(results, PaneId::Lesson) > 0;
    const bool editor = std::erase(results, PaneId::Editor) > 0;
    PaneBoxes boxes;
    // Three columns would cut the code's lines short, so the text then goes above the editor.
    if (lesson && editor && !results.empty() && box.width() < theme.px(1180)) {
        Box left = split(theme, "editor", box, Axis::X, settings.presenterEditorShare);
        boxes[PaneId::Lesson] = split(theme, "text", left, Axis::Y, stackedShare_);
        boxes[PaneId::Editor] = left;
    } else {
        if (lesson)
            boxes[PaneId::Lesson] = editor || !results.empty()
                                        ? split(theme, "lesson", box, Axis::X, settings.presenterLessonShare)
                                        : box;
        if (editor)
            boxes[PaneId::Editor] =
                results.empty() ? box : split(theme, "editor", box, Axis::X, settings.presenterEditorShare);
    }
    if (!results.empty())
        arrangeResults(theme, settings, results, box, boxes);

    // Problems and records come only when there are some.
    if (editor && (session.stale() || !session.printed().empty())) {
        Box& code = boxes[PaneId::Editor];
        boxes[PaneId::Problems] = code.cutBottom(std::min(theme.px(96), code.height() / 2));
    }
    if (boxes.contains(PaneId::Graph) && session.inspection.selected()) {
        Box rest = boxes[PaneId::Graph];
        boxes[PaneId::Graph] = split(theme, "records", rest, Axis::X, settings.recordsShare);
        boxes[PaneId::Records] = rest;
    }
    editor_ = editor ? std::optional(boxes[PaneId::Editor]) : std::nullopt;
    return boxes;
}

} // namespace gpulab
