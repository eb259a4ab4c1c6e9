#pragma once

#include "base/scalar.h"

#include <span>
#include <string_view>

namespace gpulab {

enum class TextureKind { Flat, Array };            ///< A 2D texture, or layers of them.
enum class Wrap { Clamp, Repeat, Mirror, Border }; ///< The border is all zero.
enum class Blend { None, Alpha, Add, Min, Max };

enum class PrimitiveTopology {
    Triangles,
    TriangleStrip,
    TriangleFan,
    Lines,
    LineStrip,
    LineLoop,
    Points,
    LinesAdjacency,
    LineStripAdjacency,
    TrianglesAdjacency,
    TriangleStripAdjacency
};

/// A texture format, named as in GLSL's image qualifiers. Half floats are held as floats on the host.
struct TextureFormat {
    std::string_view name;
    Scalar scalar;
    int channels;
    int deviceBytes;
    bool depth = false;

    bool holdsHalves() const { return scalar == Scalar::F32 && deviceBytes == 2 * channels; }
};

std::span<const TextureFormat> textureFormats();
const TextureFormat* findTextureFormat(std::string_view name);

} // namespace gpulab
