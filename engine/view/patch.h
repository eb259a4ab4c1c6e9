#pragma once

#include "view/grid.h"

namespace gpulab {

struct Region {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;
    int step = 1; ///< One sample stands for step x step texels.
    bool operator==(const Region&) const = default;
};

/// Part of an image, at the detail that the screen can show. With a step of 1 it is exact.
struct Patch {
    Region region;
    Data texels;
    std::size_t valid = 0; ///< Samples from here on lie past the end of a buffer.
};

/// The region is cut to the grid. Fractions are averaged, so one NaN marks its whole sample;
/// integers are picked, since the average of two labels is no label.
Patch patchOf(const Grid& grid, Region region);

/// The whole grid, at most `longestSide` samples across.
Region overviewRegion(int width, int height, int longestSide);

} // namespace gpulab
