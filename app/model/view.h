#pragma once

#include "protocol/messages.h"
#include "view/colourise.h"

namespace gpulab {

/// Zoom and pan in shares of the image, so that images of different sizes can move together.
struct Camera {
    double x = 0.5;
    double y = 0.5;
    double zoom = 1; ///< 1 fits the image to the view.
};

/// What the user has chosen for a view.
struct ViewSettings {
    enum class Compare { None, Difference, Wipe };
    Probe probe;
    std::optional<ViewMode> mode; ///< Unset until we know what kind of resource it is.
    Selection selection;
    Display display;
    std::optional<bool> autoRange;
    bool histogram = false;
    Compare compare = Compare::None;
    std::size_t other = 0;
    float wipe = 0.5F;
    Camera camera;
    bool hex = false;
    bool padding = true;
    double firstRow = 0;
    std::optional<std::size_t> markedRow;
    double pointedOutAt = -1e9; ///< When a link last led here.
    double plotFirst = 0;
    double plotCount = 0; ///< 0 for everything.
    Camera wireCamera;    ///< In shares of the clip frame, which it may leave.
    int corners = 1;      ///< Of a wireframe's primitives, where no capture tells.
    std::size_t firstPrimitive = 0;
    Excerpt excerpt; ///< What it needs to fill its space.
};

ViewSettings settingsFor(const ViewSpec& spec);
/// Fills in what the lesson and the user left open.
void chooseDefaults(ViewSettings& settings, const ResourceInfo& resource);

/// What the view shows its difference from, if it does.
std::optional<Probe> subtracted(const ViewSettings& view, const std::vector<ViewSettings>& views);

/// The report of the probe's own pass, or else the last one about its buffer.
const CaptureReport* captureOf(const std::vector<CaptureReport>& reports, const Probe& probe);

/// What the worker has sent for a view.
struct ViewData {
    ViewRequest request; ///< What it answers.
    ViewUpdate content;
    std::uint64_t overviewVersion = 0;
    std::uint64_t detailVersion = 0;
    std::uint64_t rowsVersion = 0;

    /// When `stale`, a problem does not replace the last good content.
    void apply(const ViewRequest& answered, ViewUpdate update, bool stale);
};

/// The settings' display, with an automatic range worked out.
Display displayOf(const ViewSettings& settings, const ViewSummary& summary);

} // namespace gpulab
