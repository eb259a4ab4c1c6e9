#pragma once

#include "sim/dispatch.h"

/// Which texels one sample takes, by the rules of OpenGL 4.5, section 8.13 and 8.14.
namespace gpulab::sim {

/// x, y and the layer or z; for a cube, a direction and the layer.
using SamplePoint = std::array<float, 4>;

enum class Filter { Nearest, Linear, Gather };

struct Footprint {
    struct Tap {
        std::optional<std::uint32_t> texel; ///< Counted through all levels. None on the border.
        float weight = 0;
    };
    std::array<Tap, 16> taps;
    std::size_t count = 0;
};

/// The steps lead to the next pixel along x and along y.
float levelOfDetail(const Image& image, const SamplePoint& at, const SamplePoint& stepX,
                    const SamplePoint& stepY);

Footprint footprintOf(const Image& image, const SamplePoint& at, std::array<int, 3> offset, float level,
                      Filter filter);

} // namespace gpulab::sim
