#pragma once

#include "model/view.h"

/// A view's picture without a window. Pictures are RGBA Unorm8.
namespace gpulab {

/// A view as an export shows it.
struct ExportView {
    ViewSettings settings;
    std::optional<Probe> minus;           ///< It shows the difference from this.
    std::optional<CaptureReport> capture; ///< Of the current frame.

    void noteCapture(const CaptureReport* report) {
        capture = report ? std::optional(*report) : std::nullopt;
    }
    /// A plot or a wireframe, whose picture has a size of its own.
    bool isDrawing() const { return settings.mode == ViewMode::Plot || settings.mode == ViewMode::Wireframe; }
};

/// A wireframe's picture has this many vertices at most.
constexpr std::size_t picturedVertices = 600000;

/// Fills in what is still open. What is no resource, such as an edge of a graph, is a table.
void chooseDefaults(ExportView& view, const LessonInfo& lesson);

/// All of the view, whatever its zoom. One sample of an image stands for `step` x `step` texels.
ViewRequest pictureRequest(const ExportView& view, int step = 1);
/// Takes the answer to `pictureRequest`. A table becomes an image of its values.
Data pictureOf(const ExportView& view, const ViewUpdate& content);
/// The values at the bottom and the top of a plot.
std::array<double, 2> plotRange(const Plot& plot);

/// Repeats or leaves out pixels, so that texels keep their hard edges.
Data resized(Data picture, int width, int height);

} // namespace gpulab
