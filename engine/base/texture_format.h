#pragma once

#include "base/scalar.h"

#include <array>
#include <optional>
#include <span>
#include <string_view>

namespace gpulab {

/// `Array` is one of `Flat`, 2D textures. A volume's slices and a cube's faces count as layers.
enum class TextureKind { Flat, Array, Line, LineArray, Volume, Cube, CubeArray };
/// The end of its type's name in GLSL and HLSL, such as `2DArray`.
const char* suffixOf(TextureKind kind);
std::optional<TextureKind> kindWithSuffix(std::string_view suffix);
bool isArray(TextureKind kind);
bool isCube(TextureKind kind);
/// How many numbers place a texel in one layer, or in a volume.
int axesOf(TextureKind kind);
/// Width, height and layers of a mip level, from those of level 0.
std::array<int, 3> sidesAtLevel(std::array<int, 3> sides, TextureKind kind, int level);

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
