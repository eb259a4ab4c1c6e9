#pragma once

#include "model/launch.h"

namespace gpulab {

/// Returns when the user closes the window.
void runWindow(const LaunchOptions& options);

/// Draws the window off screen, once the lesson has run for that many frames and has its timings.
/// A lesson with errors is drawn with them.
ShotResult takeScreenshot(const LaunchOptions& options, int frames, const Shot& shot);

} // namespace gpulab
