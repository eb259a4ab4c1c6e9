#pragma once

#include "ui/graph/graph_canvas.h"

namespace gpulab {

/// The work graph, with the controls that step and shuffle it.
class GraphPanel {
public:
    void draw(Shell& shell, LessonSession& session, Box box);
    void fit() { canvas_.fit(); }

private:
    GraphCanvas canvas_;
};

/// The table of the selected edge's records. There must be such an edge.
void drawRecordsPanel(Shell& shell, LessonSession& session, Box box);
void askToExportRecords(Shell& shell, LessonSession& session);

} // namespace gpulab
