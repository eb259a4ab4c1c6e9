#include "device/memory.h"

#include "base/resample.h"
#include "base/text.h"

#include <fmt/format.h>

namespace gpulab {

std::string ResourceDesc::describe() const {
    if (!format)
        return fmt::format("{} x {}", formatCount(shape.count), typeName());
    const std::string sides = axesOf(shape.kind) == 1 ? std::to_string(shape.width)
                                                      : fmt::format("{}x{}", shape.width, shape.height);
    const std::string layers = isArray(shape.kind) || shape.kind == TextureKind::Volume
                                   ? fmt::format("x{}", shape.layers / (isCube(shape.kind) ? 6 : 1))
                                   : "";
    const char* kind = isCube(shape.kind)        ? " cube"
                       : axesOf(shape.kind) == 3 ? " 3D"
                       : axesOf(shape.kind) == 1 ? " 1D"
                                                 : "";
    return fmt::format("{}{}{} {}", sides, layers, kind, typeName());
}

ResourceDesc wordBuffer(std::size_t bytes) {
    return {arrayShape(vectorLayout(Scalar::U32, 1), bytes / 4)};
}

std::string Memory::download() const {
    std::string bytes(size(), '\0');
    download(bytes.data(), 0, bytes.size());
    return bytes;
}

void Memory::clear(const std::string& element) {
    Data data(desc_.shape);
    for (std::size_t i = 0; i < data.shape.count; ++i)
        element.copy(data.at(i), element.size());
    adopt(std::move(data.bytes));
}

void Memory::copyToLevel(int level, const Memory& other, bool upsideDown) {
    std::string bytes = other.download();
    const std::size_t row = other.desc_.shape.width * desc_.shape.element.size;
    for (char *top = bytes.data(), *bottom = top + bytes.size() - row; upsideDown && top < bottom;
         top += row, bottom -= row)
        std::swap_ranges(top, top + row, bottom);
    upload(bytes, desc_.offsetOfLevel(level));
}

void Memory::resampleFrom(const Memory& other) {
    Data source;
    source.shape = other.desc_.shape;
    source.bytes = other.download();
    adopt(resampled(source, desc_.shape.sides()).bytes);
}

} // namespace gpulab
