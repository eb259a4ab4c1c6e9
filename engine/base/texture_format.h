#pragma once

#include "base/scalar.h"

#include <span>
#include <string_view>

namespace gpulab {

/// A texture format, named as in GLSL's image qualifiers. Half floats are held as floats on the host.
struct TextureFormat {
    std::string_view name;
    Scalar scalar;
    int channels;
    int deviceBytes;
    unsigned glFormat;
    bool depth = false;

    bool holdsHalves() const { return scalar == Scalar::F32 && deviceBytes == 2 * channels; }
};

std::span<const TextureFormat> textureFormats();
const TextureFormat* findTextureFormat(std::string_view name);

} // namespace gpulab
