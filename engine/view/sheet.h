#pragma once

#include "view/view_content.h"

namespace gpulab {

/// A texture's layers side by side in one image, row by row, with gaps between them.
struct Sheet {
    int layerWidth = 0;
    int layerHeight = 0;
    int layers = 0;
    int columns = 1;
    int gap = 1;
    bool isCube = false; ///< Then it is unfolded as a cross, with +z in the middle.

    /// The arrangement that is largest in a square. Nothing for a single layer.
    static std::optional<Sheet> of(const Shape& shape);
    /// The sheet that a view shows, if it shows one.
    static std::optional<Sheet> in(const ViewSummary& summary);

    int rows() const { return isCube ? 3 : (layers + columns - 1) / columns; }
    int width() const { return columns * (layerWidth + gap) - gap; }
    int height() const { return rows() * (layerHeight + gap) - gap; }
    Region regionOf(int layer) const;
    /// Counted row by row.
    int placeOf(int layer) const { return isCube ? std::array{6, 4, 1, 9, 5, 7}.at(layer) : layer; }
    /// Regions that together cover what belongs to no layer.
    std::vector<Region> blanks() const;

    struct Texel {
        int layer = 0;
        int x = 0;
        int y = 0;
        bool operator==(const Texel&) const = default;
    };
    std::optional<Texel> texelAt(int x, int y) const;

    /// Takes the layers one below another. The blanks are zero.
    Data layOut(const Grid& stacked) const;
};

/// Such as `layer 2`, a cube's `+x`, or `z = 2` for a volume's slice along that axis.
std::string layerName(const Shape& shape, int layer, int axis = 2);

} // namespace gpulab
