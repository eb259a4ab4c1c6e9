#pragma once

#include "base/layout.h"
#include "base/texture_format.h"

namespace gpulab {

/// What a buffer, a texture or a data file holds.
struct Shape {
    Layout element;
    std::size_t count = 0;
    /// Elements per row when they form an image, else 0. Rows run from the top, one layer after another.
    int width = 0;
    int height = 0;
    int layers = 1;
    /// The members of a storage block that stand before its open-ended array, and that array's name.
    std::optional<Layout> header;
    std::string arrayName;
    TextureKind kind = TextureKind::Flat;

    std::array<int, 3> sides() const { return {width, height, layers}; }
    std::size_t headerBytes() const { return header ? header->size : 0; }
    std::size_t bytes() const { return headerBytes() + count * element.size; }
    bool operator==(const Shape&) const = default;
};

Shape arrayShape(Layout element, std::size_t count);
Shape imageShape(Scalar scalar, int channels, int width, int height);
/// The same elements in a texture of these sides.
Shape resized(Shape shape, std::array<int, 3> sides);
/// How many numbers a scalar or vector element has.
int channelsOf(const Shape& shape);

/// Elements in host memory, laid out as on the device.
struct Data {
    Shape shape;
    std::string bytes;

    Data() = default;
    /// All zero.
    explicit Data(Shape ofShape) : shape(std::move(ofShape)), bytes(shape.bytes(), '\0') {}

    char* at(std::size_t index) { return bytes.data() + shape.headerBytes() + index * shape.element.size; }
    const char* at(std::size_t index) const {
        return bytes.data() + shape.headerBytes() + index * shape.element.size;
    }
};

/// The elements' numbers back to back, without padding or header.
std::string packedBytes(const Data& data);
Data fromPackedBytes(std::string_view packed, const Shape& shape);
std::size_t packedSize(const Layout& element);

/// How to read `from` on its way to `to`. Pixels and integers share their stored form, so that 8-bit files
/// and 8-bit textures match exactly.
Scalar readAs(Scalar from, Scalar to);
/// Changes an image's scalar and channel count. Grey spreads to red, green and blue; missing alpha is 1.
/// Between Unorms and integers the stored value is kept.
Data convertImage(const Data& image, Scalar scalar, int channels);

/// One line of JSON: numbers, arrays for vectors, objects for structs. Non-finite floats are strings.
std::string toJson(const Data& data);

} // namespace gpulab
