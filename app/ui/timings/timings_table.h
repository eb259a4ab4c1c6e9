#pragma once

#include "ui/shell.h"
#include "ui/timings/timings_report.h"

namespace gpulab {

/// A row for each pass: its time as a bar, the change since the last edit, its limit, and other times beside.
class TimingsTable {
public:
    /// Gives the row that was clicked, if any.
    const PassTiming* draw(Shell& shell, const TimingsReport& report, const PassTiming* chosen,
                           const Box& box);
    float height() const { return height_; } ///< That its rows took.

private:
    std::map<std::string, bool> expanded_;
    float height_ = 0;
};

/// `NVIDIA H100 80GB HBM3/PCIe/SSE2` as `H100 80GB HBM3`.
std::string shortDeviceName(const std::string& device);

} // namespace gpulab
