#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace gpulab::codecs {

using Rgb = std::array<std::uint8_t, 3>;

struct IndexedImage {
    std::vector<Rgb> palette; ///< At most 256.
    std::vector<std::uint8_t> indices;
};

/// Exact if there are at most 256 colours. There is no dithering, since its pattern would pass for data.
IndexedImage quantise(const std::vector<Rgb>& pixels);

} // namespace gpulab::codecs
