#pragma once

#include "lesson/param.h"

namespace gpulab {

/// Expands a list such as `1,2,5`, `10..50+10` (in steps), `32..1024*2` (by a factor) or `1..8` (by ones).
/// Items may be mixed, and those that are no range stay as they are.
Names sweepValues(const std::string& text);

/// A list that suits the param: every option, or some values across its range.
std::string defaultSweep(const Param& param);

} // namespace gpulab
