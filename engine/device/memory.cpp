#include "device/memory.h"

#include "base/text.h"

#include <fmt/format.h>

namespace gpulab {

std::string ResourceDesc::describe() const {
    if (!format)
        return fmt::format("{} x {}", formatCount(shape.count), typeName());
    return fmt::format("{}x{}{} {}", shape.width, shape.height,
                       layered() ? fmt::format("x{}", shape.layers) : "", typeName());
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

void Memory::copyUpsideDownFrom(const Memory& other) {
    std::string bytes = other.download();
    const std::size_t row = desc_.shape.width * desc_.shape.element.size;
    for (char *top = bytes.data(), *bottom = top + bytes.size() - row; top < bottom;
         top += row, bottom -= row)
        std::swap_ranges(top, top + row, bottom);
    adopt(std::move(bytes));
}

} // namespace gpulab
