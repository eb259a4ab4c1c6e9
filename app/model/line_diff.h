#pragma once

#include "base/text.h"

namespace gpulab {

struct DiffLine {
    enum class Kind { Same, Removed, Added };
    Kind kind = Kind::Same;
    /// The line's index on each side. On the side that lacks it, the index of the line that comes next.
    std::size_t before = 0;
    std::size_t after = 0;
    bool operator==(const DiffLine&) const = default;
};

/// Every line of both sides in order, with the fewest removals and additions; where both meet, removals
/// come first. If that takes over `mostEdits`, all between the common start and end counts as replaced.
std::vector<DiffLine> diffLines(const Names& before, const Names& after, std::size_t mostEdits = 2000);

} // namespace gpulab
