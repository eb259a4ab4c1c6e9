#include "view/sheet.h"

#include <algorithm>
#include <fmt/format.h>

namespace gpulab {

std::optional<Sheet> Sheet::of(const Shape& shape) {
    if (shape.layers < 2 || shape.width <= 0)
        return std::nullopt;
    if (shape.kind == TextureKind::Cube)
        return Sheet{shape.width, shape.height, 6, 4, 0, true};
    Sheet best{shape.width, shape.height, shape.layers, 1,
               std::max(1, std::max(shape.width, shape.height) / 32)};
    // Among equals, the one with fewer rows and then with fewer empty places.
    const auto cost = [](const Sheet& sheet) {
        return std::pair{std::max(sheet.width(), sheet.height()), sheet.rows()};
    };
    for (Sheet other = best; other.columns <= shape.layers; ++other.columns)
        if (cost(other) < cost(best))
            best = other;
    return best;
}

std::optional<Sheet> Sheet::in(const ViewSummary& summary) {
    const std::optional<Sheet> sheet = of(summary.shape);
    return sheet && sheet->width() == summary.width && sheet->height() == summary.height ? sheet
                                                                                         : std::nullopt;
}

Region Sheet::regionOf(int layer) const {
    const int place = placeOf(layer);
    return {place % columns * (layerWidth + gap), place / columns * (layerHeight + gap), layerWidth,
            layerHeight};
}

std::vector<Region> Sheet::blanks() const {
    std::vector<Region> blanks;
    if (isCube) {
        for (const int top : {0, 2 * layerHeight})
            blanks.insert(blanks.end(), {{0, top, layerWidth, layerHeight},
                                         {2 * layerWidth, top, 2 * layerWidth, layerHeight}});
        return blanks;
    }
    for (int column = 1; column < columns; ++column)
        blanks.push_back({column * (layerWidth + gap) - gap, 0, gap, height()});
    for (int row = 1; row < rows(); ++row)
        blanks.push_back({0, row * (layerHeight + gap) - gap, width(), gap});
    if (const Region next = regionOf(layers); next.x > 0)
        blanks.push_back({next.x, next.y, width() - next.x, layerHeight});
    return blanks;
}

std::optional<Sheet::Texel> Sheet::texelAt(int x, int y) const {
    if (x < 0 || y < 0 || x >= width() || y >= height())
        return std::nullopt;
    const int place = y / (layerHeight + gap) * columns + x / (layerWidth + gap);
    Texel texel{isCube ? 0 : place, x % (layerWidth + gap), y % (layerHeight + gap)};
    while (texel.layer < layers && placeOf(texel.layer) != place)
        ++texel.layer;
    return texel.layer < layers && texel.x < layerWidth && texel.y < layerHeight ? std::optional(texel)
                                                                                 : std::nullopt;
}

std::string layerName(const Shape& shape, int layer, int axis) {
    if (shape.kind == TextureKind::Cube)
        return fmt::format("{}{}", "+-"[layer % 2], "xyz"[layer / 2 % 3]);
    return shape.kind == TextureKind::Volume ? fmt::format("{} = {}", "xyz"[axis], layer)
                                             : fmt::format("layer {}", layer);
}

Data Sheet::layOut(const Grid& stacked) const {
    Data sheet(imageShape(stacked.scalar, stacked.channels, width(), height()));
    const std::size_t rowBytes = layerWidth * sheet.shape.element.size;
    for (int layer = 0; layer < layers; ++layer) {
        const Patch patch = patchOf(stacked, {0, layer * layerHeight, layerWidth, layerHeight});
        const Region place = regionOf(layer);
        for (int y = 0; y < patch.texels.shape.height; ++y)
            std::memcpy(sheet.at(static_cast<std::size_t>(place.y + y) * width() + place.x),
                        patch.texels.at(0) + y * rowBytes,
                        std::min(rowBytes, patch.texels.shape.width * sheet.shape.element.size));
    }
    return sheet;
}

} // namespace gpulab
