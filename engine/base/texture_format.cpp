#include "base/texture_format.h"

#include "base/text.h"

namespace gpulab {
namespace {

// The last number is OpenGL's sized internal format.
constexpr TextureFormat formats[] = {
    {"r8", Scalar::Unorm8, 1, 1, 0x8229},       {"rg8", Scalar::Unorm8, 2, 2, 0x822B},
    {"rgba8", Scalar::Unorm8, 4, 4, 0x8058},    {"r16", Scalar::Unorm16, 1, 2, 0x822A},
    {"rg16", Scalar::Unorm16, 2, 4, 0x822C},    {"rgba16", Scalar::Unorm16, 4, 8, 0x805B},
    {"r16f", Scalar::F32, 1, 2, 0x822D},        {"rg16f", Scalar::F32, 2, 4, 0x822F},
    {"rgba16f", Scalar::F32, 4, 8, 0x881A},     {"r32f", Scalar::F32, 1, 4, 0x822E},
    {"rg32f", Scalar::F32, 2, 8, 0x8230},       {"rgba32f", Scalar::F32, 4, 16, 0x8814},
    {"r8ui", Scalar::U8, 1, 1, 0x8232},         {"rg8ui", Scalar::U8, 2, 2, 0x8238},
    {"rgba8ui", Scalar::U8, 4, 4, 0x8D7C},      {"r16ui", Scalar::U16, 1, 2, 0x8234},
    {"rg16ui", Scalar::U16, 2, 4, 0x823A},      {"rgba16ui", Scalar::U16, 4, 8, 0x8D76},
    {"r32ui", Scalar::U32, 1, 4, 0x8236},       {"rg32ui", Scalar::U32, 2, 8, 0x823C},
    {"rgba32ui", Scalar::U32, 4, 16, 0x8D70},   {"r8i", Scalar::I8, 1, 1, 0x8231},
    {"rg8i", Scalar::I8, 2, 2, 0x8237},         {"rgba8i", Scalar::I8, 4, 4, 0x8D8E},
    {"r16i", Scalar::I16, 1, 2, 0x8233},        {"rg16i", Scalar::I16, 2, 4, 0x8239},
    {"rgba16i", Scalar::I16, 4, 8, 0x8D88},     {"r32i", Scalar::I32, 1, 4, 0x8235},
    {"rg32i", Scalar::I32, 2, 8, 0x823B},       {"rgba32i", Scalar::I32, 4, 16, 0x8D82},
    {"depth", Scalar::F32, 1, 4, 0x8CAC, true},
};

} // namespace

std::span<const TextureFormat> textureFormats() {
    return formats;
}

const TextureFormat* findTextureFormat(std::string_view name) {
    const std::span<const TextureFormat> all = formats;
    return findNamed(all, name);
}

} // namespace gpulab
