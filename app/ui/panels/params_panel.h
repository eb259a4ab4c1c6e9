#pragma once

#include "ui/model/playground.h"
#include "ui/shell.h"

namespace gpulab {

/// What `drawParams` needs so as not to scroll; 0 if it has nothing to show.
float paramsHeight(const Theme& theme, const Playground& playground);
void drawParams(Shell& shell, Playground& playground);

} // namespace gpulab
