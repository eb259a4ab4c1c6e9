#include "model/view_words.h"

#include "base/quantity.h"

#include <cmath>

namespace gpulab {

std::string momentText(const Probe& probe) {
    if (probe.after.empty())
        return "at the end";
    if (probe.after == pinnedMoment)
        return "pinned";
    return probe.iteration < 0 ? "after " + probe.after
                               : fmt::format("after {} #{}", probe.after, probe.iteration);
}

std::string shortNumber(double value) {
    if ((value == std::floor(value) || std::abs(value) >= 1e4) && std::abs(value) < 1e7)
        return fmt::format("{:.0f}", value);
    return std::isnan(value) ? "nan" : fmt::format("{:.{}g}", value, std::abs(value) < 1 ? 3 : 4);
}

const char* primitiveName(int corners) {
    return corners == 1 ? "point" : corners == 2 ? "line" : "triangle";
}

Names captureText(const CaptureReport& capture) {
    return {quantity(capture.primitivesIn, "primitive") + " in",
            quantity(capture.primitivesOut, primitiveName(capture.primitiveVertices)) + " out"};
}

} // namespace gpulab
