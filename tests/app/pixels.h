#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace gpulab::test {

/// 0xRRGGBB. The tests paint in pure colours, which no theme uses.
using Rgb = std::uint32_t;
constexpr Rgb red = 0xff0000, green = 0x00ff00, blue = 0x0000ff;
constexpr Rgb yellow = red | green, magenta = red | blue, cyan = green | blue;

struct Point {
    int x = 0;
    int y = 0;
};

/// Rows from the top.
struct Pixels {
    int width = 0;
    int height = 0;
    std::vector<Rgb> values;

    static Pixels read(const std::string& file);
    /// Two colours, one above the other.
    static Pixels halves(int width, int height, Rgb top, Rgb bottom);

    int count(Rgb colour) const;
    /// Whether there is a patch of it, and not just a speck.
    bool shows(Rgb colour) const { return count(colour) > 1000; }
    Point centreOf(Rgb colour) const;
    /// The bytes of an uncompressed TGA file.
    std::string tga() const;
    bool operator==(const Pixels&) const = default;
};

} // namespace gpulab::test
