#pragma once

#include "ui/graph/graph_scene.h"

namespace gpulab {

/// A work graph as cards and curves, with pan, zoom, clicks and tooltips.
class GraphCanvas {
public:
    void draw(Shell& shell, LessonSession& session, const GraphReport& graph, const Box& box);
    void fit() { camera_ = {}; }

private:
    float fittingScale(const Theme& theme, const Box& box) const;
    void zoomAndPan(const Theme& theme, const Box& box);

    GraphReport laidOut_;
    GraphLayout layout_;
    Camera camera_;
    bool dragged_ = false;
};

} // namespace gpulab
