#pragma once

#include "runtime/request.h"
#include "sim/cost/card.h"

namespace gpulab {

struct LaunchOptions {
    LoadRequest load; ///< With no path, the gallery shows.
    std::string device;
    double hangSeconds = 0;
    double time = 0;
    std::optional<std::array<int, 2>> window;
    std::optional<double> scale;
    std::optional<bool> dark;
    GraphControls graph; ///< To start with.
    bool held = false;   ///< No kernel runs until the user says so.
    std::string task;    ///< The id of the task to start at.
    /// Starts in presenter mode with these panes, or if there are none with the remembered ones.
    std::optional<Names> present;
    bool sanitizesEdits = false;
    bool previews = false;         ///< See `Preview`.
    std::optional<sim::Card> card; ///< To predict for; else the one of the settings.
};

/// What a picture of the window holds.
struct Shot {
    enum class Part { Window, Views, OneView, Timings };
    Part part = Part::Window;
    std::size_t view = 0;
    std::string file;
};

struct ShotResult {
    Fault fault = Fault::None;
    Diagnostics diagnostics;
};

} // namespace gpulab
