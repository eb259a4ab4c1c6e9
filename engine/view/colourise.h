#pragma once

#include "view/patch.h"

namespace gpulab {

/// Bytes in the order red, green, blue, alpha.
using Pixel = std::uint32_t;
constexpr Pixel pixel(unsigned red, unsigned green, unsigned blue, unsigned alpha = 255) {
    return red | green << 8 | blue << 16 | alpha << 24;
}
constexpr Pixel nanColour = pixel(255, 0, 255);
constexpr Pixel infinityColour = pixel(0, 255, 255);

enum class ColourMap { Grey, Heat, Ocean, Signed, Labels };

/// How values become colours.
struct Display {
    static constexpr int rgb = -1;
    static constexpr int rgba = -2;
    int channel = rgb; ///< One channel, which goes through the colour map, or `rgb` or `rgba`.
    double low = 0;
    double high = 1;
    ColourMap map = ColourMap::Grey;
    bool operator==(const Display&) const = default;
};

/// `position` runs from 0 to 1.
Pixel mapColour(ColourMap map, double position);
/// A distinct colour for each whole number; dark for 0.
Pixel labelColour(double label);

std::vector<Pixel> colourise(const Patch& patch, const Display& display);

} // namespace gpulab
