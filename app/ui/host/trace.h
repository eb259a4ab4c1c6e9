#pragma once

#include "ui/app.h"
#include "ui/host/input_queue.h"

/// With GPULAB_TRACE set, the window tells the benchmarks on stderr what it does.
namespace gpulab {

void tracePresented(const App& app);
/// After each turn of the loop. With GPULAB_TRACE=input, says when all events that had come by `polledAt`
/// have been through a frame, so that a script can go at the window's pace.
void traceTurn(const App& app, const InputQueue& input, double polledAt);

} // namespace gpulab
