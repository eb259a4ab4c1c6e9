#pragma once

#include "ui/shell.h"
#include "ui/timings/timings_report.h"

namespace gpulab {

/// Places the passes by operations for each byte and for each second, under the device's two peaks. Gives the
/// row that was clicked, if any.
const PassTiming* drawRoofline(Shell& shell, const TimingsReport& report, const PassTiming* chosen, Box box);

} // namespace gpulab
