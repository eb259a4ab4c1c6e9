#pragma once

#include "device/gl/handle.h"
#include "lesson/lesson.h"

namespace gpulab {

/// How a draw mode groups vertices into primitives.
struct DrawMode {
    GLenum glMode;
    int corners; ///< Of one primitive, without its neighbours.
    int first;   ///< The vertices that the first primitive takes,
    int step;    ///< and those that each further one adds.

    bool hasAdjacency() const { return first > corners; }
    std::uint64_t primitivesIn(std::uint64_t vertices) const {
        if (vertices < static_cast<std::uint64_t>(first))
            return 0;
        return (vertices - first) / step + (glMode == GL_LINE_LOOP ? 2 : 1);
    }
};

inline DrawMode describe(DrawSpec::Mode mode) {
    constexpr std::array<DrawMode, 11> modes{{{GL_TRIANGLES, 3, 3, 3},
                                              {GL_TRIANGLE_STRIP, 3, 3, 1},
                                              {GL_TRIANGLE_FAN, 3, 3, 1},
                                              {GL_LINES, 2, 2, 2},
                                              {GL_LINE_STRIP, 2, 2, 1},
                                              {GL_LINE_LOOP, 2, 2, 1},
                                              {GL_POINTS, 1, 1, 1},
                                              {GL_LINES_ADJACENCY, 2, 4, 4},
                                              {GL_LINE_STRIP_ADJACENCY, 2, 4, 1},
                                              {GL_TRIANGLES_ADJACENCY, 3, 6, 6},
                                              {GL_TRIANGLE_STRIP_ADJACENCY, 3, 6, 2}}};
    return modes.at(static_cast<std::size_t>(mode));
}

} // namespace gpulab
