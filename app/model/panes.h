#pragma once

#include <array>

namespace gpulab {

enum class PaneId { None, Lesson, Editor, Problems, Views, Timings, Graph, Records, Inspector };

struct PresenterPane {
    PaneId pane;
    const char* name; ///< In the settings, and for --panes.
    const char* label;
};
constexpr std::array<PresenterPane, 5> presenterPaneChoices{{{PaneId::Lesson, "lesson", "Text and task"},
                                                             {PaneId::Editor, "editor", "Editor"},
                                                             {PaneId::Views, "views", "Views"},
                                                             {PaneId::Timings, "timings", "Timings"},
                                                             {PaneId::Graph, "graph", "Graph"}}};

} // namespace gpulab
