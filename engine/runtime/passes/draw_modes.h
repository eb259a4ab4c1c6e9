#pragma once

#include "base/texture_format.h"

namespace gpulab {

/// How a draw mode groups vertices into primitives.
struct DrawMode {
    PrimitiveTopology topology;
    int corners; ///< Of one primitive, without its neighbours.
    int first;   ///< The vertices that the first primitive takes,
    int step;    ///< and those that each further one adds.

    bool hasAdjacency() const { return first > corners; }
    std::uint64_t primitivesIn(std::uint64_t vertices) const {
        if (vertices < static_cast<std::uint64_t>(first))
            return 0;
        return (vertices - first) / step + (topology == PrimitiveTopology::LineLoop ? 2 : 1);
    }
};

inline DrawMode describe(PrimitiveTopology mode) {
    constexpr std::array<DrawMode, 11> modes{{{PrimitiveTopology::Triangles, 3, 3, 3},
                                              {PrimitiveTopology::TriangleStrip, 3, 3, 1},
                                              {PrimitiveTopology::TriangleFan, 3, 3, 1},
                                              {PrimitiveTopology::Lines, 2, 2, 2},
                                              {PrimitiveTopology::LineStrip, 2, 2, 1},
                                              {PrimitiveTopology::LineLoop, 2, 2, 1},
                                              {PrimitiveTopology::Points, 1, 1, 1},
                                              {PrimitiveTopology::LinesAdjacency, 2, 4, 4},
                                              {PrimitiveTopology::LineStripAdjacency, 2, 4, 1},
                                              {PrimitiveTopology::TrianglesAdjacency, 3, 6, 6},
                                              {PrimitiveTopology::TriangleStripAdjacency, 3, 6, 2}}};
    return modes.at(static_cast<std::size_t>(mode));
}

} // namespace gpulab
