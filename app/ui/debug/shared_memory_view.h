#pragma once

#include "model/thread_inspector.h"
#include "widgets/theme.h"

namespace gpulab {

/// One of the trace's shared variables as a grid, with what the current step changed and touches.
void drawSharedVariable(const Theme& theme, const ThreadInspector& inspector, std::uint32_t index);

} // namespace gpulab
