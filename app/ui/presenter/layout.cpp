#include "ui/presenter/presenter.h"

namespace gpulab {
namespace {

struct PaneChoice {
    PaneId pane;
    const char* name; ///< In the settings, and for --panes.
    const char* label;
};
constexpr PaneChoice choices[] = {{PaneId::Lesson, "lesson", "Text and task"},
                                  {PaneId::Editor, "editor", "Editor"},
                                  {PaneId::Views, "views", "Views"},
                                  {PaneId::Timings, "timings", "Timings"},
                                  {PaneId::Graph, "graph", "Graph"}};

/// Never none.
std::vector<PaneId> shownPanes(const Settings& settings, const Playground& playground) {
    std::vector<PaneId> panes;
    for (const PaneChoice& choice : choices)
        if (contains(settings.presenterPanes, choice.name) &&
            (choice.pane != PaneId::Graph || playground.hasGraph()))
            panes.push_back(choice.pane);
    return panes.empty() ? std::vector{PaneId::Views} : panes;
}

/// The views, the graph and the timings, along the box's longer side.
void arrangeResults(const Theme& theme, Settings& settings, std::vector<PaneId> panes, Box box,
                    Places& places) {
    const Axis axis = box.width() > 1.6F * box.height() ? Axis::X : Axis::Y;
    if (panes.size() == 3) {
        places[PaneId::Timings] = box.cutBottom(std::min(theme.px(130), box.height() / 3));
        fill(box.cutBottom(theme.px(5)), theme.colours.window);
        std::erase(panes, PaneId::Timings);
    }
    if (panes.size() == 2 && panes[0] == PaneId::Timings)
        std::swap(panes[0], panes[1]);
    if (panes.size() == 2)
        places[panes[0]] = split(theme, "views", box, axis, settings.presenterViewsShare);
    places[panes.back()] = box;
}

} // namespace

Names presenterPaneNames() {
    return namesOf(choices);
}

std::vector<Action> screenActions(Shell& shell, double& zoom, double normal) {
    const auto change = [&zoom](double step) {
        return [&zoom, step] { zoom = std::clamp(zoom + step, 0.5, 4.0); };
    };
    return {{"Full screen",
             {Key{'F'}, true, true},
             [&shell] { shell.fullScreen = !shell.fullScreen; },
             true,
             shell.fullScreen},
            {"Larger", withCtrl('='), change(0.125)},
            {"Smaller", withCtrl('-'), change(-0.125)},
            {"Normal size", withCtrl('0'), [&zoom, normal] { zoom = normal; }}};
}

std::vector<Action> Presenter::paneActions(Shell& shell, Settings& settings, const Playground& playground) {
    const std::vector<PaneId> shown = shownPanes(settings, playground);
    std::vector<Action> actions;
    for (const PaneChoice& choice : choices) {
        const bool on = contains(shown, choice.pane);
        const auto toggle = [&shell, &settings, &choice, on, shown] {
            // The pane that stands in for an empty choice stays when another joins it.
            for (const PaneChoice& other : choices)
                if (contains(shown, other.pane) && !contains(settings.presenterPanes, other.name))
                    settings.presenterPanes.emplace_back(other.name);
            on ? void(std::erase(settings.presenterPanes, choice.name))
               : void(settings.presenterPanes.emplace_back(choice.name));
            shell.maximised = PaneId::None;
        };
        const KeyEvent key = withCtrl(static_cast<char>('0' + static_cast<int>(choice.pane)));
        actions.push_back({choice.label, shell.presenting ? key : KeyEvent{}, toggle,
                           on ? shown.size() > 1 : choice.pane != PaneId::Graph || playground.hasGraph(),
                           on});
    }
    return actions;
}

Places Presenter::arrange(Shell& shell, Settings& settings, const Playground& playground, Box box) {
    const Theme& theme = shell.theme;
    std::vector<PaneId> results =
        shell.maximised == PaneId::None ? shownPanes(settings, playground) : std::vector{shell.maximised};
    const bool lesson = std::erase(results, PaneId::Lesson) > 0;
    const bool editor = std::erase(results, PaneId::Editor) > 0;
    Places places;
    // Three columns would cut the code's lines short, so the text then goes above the editor.
    if (lesson && editor && !results.empty() && box.width() < theme.px(1180)) {
        Box left = split(theme, "editor", box, Axis::X, settings.presenterEditorShare);
        places[PaneId::Lesson] = split(theme, "text", left, Axis::Y, stackedShare_);
        places[PaneId::Editor] = left;
    } else {
        if (lesson)
            places[PaneId::Lesson] = editor || !results.empty()
                                         ? split(theme, "lesson", box, Axis::X, settings.presenterLessonShare)
                                         : box;
        if (editor)
            places[PaneId::Editor] =
                results.empty() ? box : split(theme, "editor", box, Axis::X, settings.presenterEditorShare);
    }
    if (!results.empty())
        arrangeResults(theme, settings, results, box, places);

    // Problems and records come only when there are some.
    if (editor && (playground.stale() || !playground.printed().empty())) {
        Box& code = places[PaneId::Editor];
        places[PaneId::Problems] = code.cutBottom(std::min(theme.px(96), code.height() / 2));
    }
    if (places.contains(PaneId::Graph) && playground.inspection.selected()) {
        Box rest = places[PaneId::Graph];
        places[PaneId::Graph] = split(theme, "records", rest, Axis::X, settings.recordsShare);
        places[PaneId::Records] = rest;
    }
    editor_ = editor ? std::optional(places[PaneId::Editor]) : std::nullopt;
    return places;
}

} // namespace gpulab
