#pragma once

#include "model/view.h"

/// What the window and the handout both say about a view.
namespace gpulab {

std::string momentText(const Probe& probe);
/// Short enough for a texel or an axis.
std::string shortNumber(double value);
const char* primitiveName(int corners);
/// The primitives in, and those out.
Names captureText(const CaptureReport& capture);

} // namespace gpulab
