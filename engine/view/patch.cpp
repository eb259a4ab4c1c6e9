#include "view/patch.h"

#include <algorithm>
#include <array>

namespace gpulab {
namespace {

template <class T>
void average(const Grid& grid, int left, int top, int step, int skip, char* out) {
    std::array<double, 4> sums{};
    int samples = 0;
    for (int y = top; y < std::min(top + step, grid.height); y += skip)
        for (int x = left; x < std::min(left + step, grid.width); x += skip) {
            const std::size_t index = static_cast<std::size_t>(y) * grid.width + x;
            if (index >= grid.count)
                continue;
            for (int c = 0; c < grid.channels; ++c)
                sums[c] += static_cast<double>(loadAs<T>(grid.at(index, c)));
            ++samples;
        }
    const double scale = 1.0 / samples;
    for (int c = 0; c < grid.channels; ++c)
        storeAs(out + c * sizeof(T), static_cast<T>(sums[c] * scale + (std::is_integral_v<T> ? 0.5 : 0)));
}

} // namespace

Region overviewRegion(int width, int height, int longestSide) {
    return {0, 0, width, height, (std::max(width, height) + longestSide - 1) / longestSide};
}

Patch patchOf(const Grid& grid, Region region) {
    region.x = std::clamp(region.x, 0, grid.width - 1);
    region.y = std::clamp(region.y, 0, grid.height - 1);
    region.width = std::clamp(region.width, 1, grid.width - region.x);
    region.height = std::clamp(region.height, 1, grid.height - region.y);
    const int step = region.step = std::max(region.step, 1);
    const int width = (region.width + step - 1) / step;
    const int height = (region.height + step - 1) / step;

    Patch patch{region, Data(imageShape(grid.scalar, grid.channels, width, height))};
    const std::size_t texelSize = patch.texels.shape.element.size;
    const bool wholeRows = step == 1 && grid.stride == texelSize && grid.channelStride == sizeOf(grid.scalar);
    const bool averaged = step > 1 && !isInteger(grid.scalar);
    // Unorms cannot hold a NaN, so 4x4 samples are enough for them.
    const int skip = isUnorm(grid.scalar) ? (step + 3) / 4 : 1;
    visitScalar(grid.scalar, [&]<class T>(T) {
        for (int row = 0; row < height; ++row) {
            const int y = region.y + row * step;
            const std::size_t first = static_cast<std::size_t>(y) * grid.width + region.x;
            const std::size_t columns =
                first < grid.count ? std::min<std::size_t>(width, (grid.count - first + step - 1) / step) : 0;
            char* out = patch.texels.at(patch.valid);
            patch.valid += columns;
            if (wholeRows && columns > 0)
                std::memcpy(out, grid.at(first, 0), columns * texelSize);
            for (std::size_t column = 0; !wholeRows && column < columns; ++column, out += texelSize) {
                if (averaged)
                    average<T>(grid, region.x + static_cast<int>(column) * step, y, step, skip, out);
                for (int c = 0; !averaged && c < grid.channels; ++c)
                    storeAs(out + c * sizeof(T), loadAs<T>(grid.at(first + column * step, c)));
            }
        }
    });
    return patch;
}

} // namespace gpulab
