#include "view/colourise.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace gpulab {
namespace {

using Ramp = std::array<Pixel, 5>;

// Heat and Ocean grow steadily in lightness, so that they also read in grey.
constexpr std::array<Ramp, 3> ramps{{
    {pixel(6, 4, 20), pixel(84, 22, 108), pixel(190, 56, 78), pixel(247, 146, 28), pixel(253, 250, 180)},
    {pixel(18, 14, 62), pixel(36, 78, 140), pixel(30, 144, 146), pixel(104, 202, 112), pixel(246, 240, 120)},
    {pixel(36, 84, 186), pixel(140, 176, 232), pixel(240, 240, 238), pixel(240, 150, 120),
     pixel(184, 36, 44)},
}};

/// The value's level from 0 to 255, or a mark.
constexpr unsigned nanLevel = 256;
constexpr unsigned infinityLevel = 512;

template <class T>
class Levels {
public:
    Levels(const Display& display, double unit)
        : low_(display.low * unit),
          scale_(display.high != display.low ? 255 / ((display.high - display.low) * unit) : 0) {
        for (int value = 0; sizeof(T) == 1 && value < 256; ++value)
            table_[value] = compute(static_cast<T>(value));
    }

    unsigned operator()(const char* at) const {
        if constexpr (sizeof(T) == 1)
            return table_[loadAs<std::uint8_t>(at)];
        return compute(loadAs<T>(at));
    }

private:
    unsigned compute(T value) const {
        if constexpr (std::is_floating_point_v<T>)
            if (!std::isfinite(value))
                return std::isnan(value) ? nanLevel : infinityLevel;
        const double level = (static_cast<double>(value) - low_) * scale_ + 0.5;
        return level > 0 ? static_cast<unsigned>(std::min(level, 255.0)) : 0;
    }

    double low_;
    double scale_;
    std::array<unsigned, 256> table_{};
};

Pixel markOf(unsigned levels) {
    return levels & nanLevel ? nanColour : infinityColour;
}

} // namespace

Pixel mapColour(ColourMap map, double position) {
    if (map == ColourMap::Labels)
        return labelColour(std::floor(position * 7.99));
    if (map == ColourMap::Grey) {
        const auto level = static_cast<unsigned>(std::lround(std::clamp(position, 0.0, 1.0) * 255));
        return pixel(level, level, level);
    }
    const Ramp& ramp = ramps.at(static_cast<std::size_t>(map) - 1);
    const double along = std::clamp(position, 0.0, 1.0) * (ramp.size() - 1);
    const std::size_t stop = std::min(static_cast<std::size_t>(along), ramp.size() - 2);
    const auto blend = [&](int shift) {
        return static_cast<unsigned>(
            std::lround(std::lerp(ramp[stop] >> shift & 255, ramp[stop + 1] >> shift & 255, along - stop)));
    };
    return pixel(blend(0), blend(8), blend(16));
}

Pixel labelColour(double label) {
    constexpr std::array<Pixel, 8> colours{pixel(240, 96, 80),   pixel(70, 150, 245),  pixel(96, 200, 110),
                                           pixel(245, 196, 66),  pixel(176, 120, 235), pixel(70, 205, 205),
                                           pixel(240, 140, 190), pixel(190, 150, 110)};
    const double whole = std::abs(std::round(label));
    return whole == 0 ? pixel(24, 26, 32)
                      : colours[static_cast<std::size_t>(std::fmod(whole - 1, colours.size()))];
}

std::vector<Pixel> colourise(const Patch& patch, const Display& display) {
    const Data& texels = patch.texels;
    const Scalar scalar = texels.shape.element.scalar;
    const int channels = channelsOf(texels.shape);
    std::vector<Pixel> pixels(texels.shape.count);
    std::array<Pixel, 256> palette{};
    for (std::size_t level = 0; level < palette.size(); ++level)
        palette[level] = mapColour(display.map, level / 255.0);

    visitScalar(scalar, [&]<class T>(T) {
        const Levels<T> levelOf(display, unitOf(scalar));
        const std::size_t stride = channels * sizeof(T);
        const char* at = texels.at(0);
        if (channels == 1 || display.channel >= 0) {
            at += std::clamp(display.channel, 0, channels - 1) * sizeof(T);
            for (std::size_t i = 0; i < patch.valid; ++i, at += stride) {
                const unsigned level = levelOf(at);
                pixels[i] = level > 255 ? markOf(level)
                            : display.map == ColourMap::Labels
                                ? labelColour(static_cast<double>(loadAs<T>(at)))
                                : palette[level];
            }
            return;
        }
        const Levels<T> alphaOf({}, unitOf(scalar));
        for (std::size_t i = 0; i < patch.valid; ++i, at += stride) {
            const unsigned red = levelOf(at);
            const unsigned green = levelOf(at + sizeof(T));
            const unsigned blue = channels > 2 ? levelOf(at + 2 * sizeof(T)) : 0;
            const unsigned alpha = channels > 3 ? alphaOf(at + 3 * sizeof(T)) : 255;
            const unsigned any = red | green | blue | alpha;
            pixels[i] = any > 255 ? markOf(any)
                                  : pixel(red, green, blue, display.channel == Display::rgba ? alpha : 255);
        }
    });
    return pixels;
}

} // namespace gpulab
