#pragma once

#include "model/launch.h"

namespace gpulab {

/// What the command line needs of the user interface, which it does not link.
struct WindowHost {
    void (*runWindow)(const LaunchOptions& options);
    ShotResult (*takeScreenshot)(const LaunchOptions& options, int frames, const Shot& shot);
};

/// Returns the exit status.
int runCommandLine(int argc, char** argv, const WindowHost& host);

} // namespace gpulab
