#include "base/texture_format.h"

#include "base/text.h"

namespace gpulab {
namespace {

constexpr TextureFormat formats[] = {
    {"r8", Scalar::Unorm8, 1, 1},       {"rg8", Scalar::Unorm8, 2, 2},   {"rgba8", Scalar::Unorm8, 4, 4},
    {"r16", Scalar::Unorm16, 1, 2},     {"rg16", Scalar::Unorm16, 2, 4}, {"rgba16", Scalar::Unorm16, 4, 8},
    {"r16f", Scalar::F32, 1, 2},        {"rg16f", Scalar::F32, 2, 4},    {"rgba16f", Scalar::F32, 4, 8},
    {"r32f", Scalar::F32, 1, 4},        {"rg32f", Scalar::F32, 2, 8},    {"rgba32f", Scalar::F32, 4, 16},
    {"r8ui", Scalar::U8, 1, 1},         {"rg8ui", Scalar::U8, 2, 2},     {"rgba8ui", Scalar::U8, 4, 4},
    {"r16ui", Scalar::U16, 1, 2},       {"rg16ui", Scalar::U16, 2, 4},   {"rgba16ui", Scalar::U16, 4, 8},
    {"r32ui", Scalar::U32, 1, 4},       {"rg32ui", Scalar::U32, 2, 8},   {"rgba32ui", Scalar::U32, 4, 16},
    {"r8i", Scalar::I8, 1, 1},          {"rg8i", Scalar::I8, 2, 2},      {"rgba8i", Scalar::I8, 4, 4},
    {"r16i", Scalar::I16, 1, 2},        {"rg16i", Scalar::I16, 2, 4},    {"rgba16i", Scalar::I16, 4, 8},
    {"r32i", Scalar::I32, 1, 4},        {"rg32i", Scalar::I32, 2, 8},    {"rgba32i", Scalar::I32, 4, 16},
    {"depth", Scalar::F32, 1, 4, true},
};

} // namespace

const char* suffixOf(TextureKind kind) {
    return std::array{"2D", "2DArray", "1D", "1DArray", "3D", "Cube", "CubeArray"}.at(
        static_cast<std::size_t>(kind));
}

std::optional<TextureKind> kindWithSuffix(std::string_view suffix) {
    for (int kind = 0; kind <= static_cast<int>(TextureKind::CubeArray); ++kind)
        if (suffix == suffixOf(static_cast<TextureKind>(kind)))
            return static_cast<TextureKind>(kind);
    return std::nullopt;
}

bool isArray(TextureKind kind) {
    return kind == TextureKind::Array || kind == TextureKind::LineArray || kind == TextureKind::CubeArray;
}

bool isCube(TextureKind kind) {
    return kind == TextureKind::Cube || kind == TextureKind::CubeArray;
}

int axesOf(TextureKind kind) {
    return kind == TextureKind::Volume                                   ? 3
           : kind == TextureKind::Line || kind == TextureKind::LineArray ? 1
                                                                         : 2;
}

std::array<int, 3> sidesAtLevel(std::array<int, 3> sides, TextureKind kind, int level) {
    for (int axis = 0; axis < axesOf(kind); ++axis)
        sides[axis] = std::max(sides[axis] >> level, 1);
    return sides;
}

std::span<const TextureFormat> textureFormats() {
    return formats;
}

const TextureFormat* findTextureFormat(std::string_view name) {
    const std::span<const TextureFormat> all = formats;
    return findNamed(all, name);
}

} // namespace gpulab
