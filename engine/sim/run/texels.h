#pragma once

#include "sim/dispatch.h"
#include "sim/run/lane_mask.h"

/// Moves texels between an image and rows. A texel's `stored` form is its bytes in up to four rows, padded
/// with 0; its `colour` is four floats or integers.
namespace gpulab::sim {

struct TexelRows {
    const Image& image;
    const LaneMask& lanes;
    std::size_t stride;

    void read(const std::uint32_t* offsets, std::uint32_t* stored) const;
    void write(const std::uint32_t* offsets, const std::uint32_t* stored) const;
    void unpack(const std::uint32_t* stored, std::uint32_t* colour) const;
    void pack(const std::array<const std::uint32_t*, 4>& colour, std::uint32_t* stored) const;
};

inline float asFloat(std::uint32_t bits) {
    return std::bit_cast<float>(bits);
}

inline std::uint32_t bitsOf(float value) {
    return std::bit_cast<std::uint32_t>(value);
}

/// To the range from 0 to 1. A NaN gives 0.
inline float saturated(float value) {
    const float positive = value > 0 ? value : 0;
    return positive < 1 ? positive : 1;
}

} // namespace gpulab::sim
