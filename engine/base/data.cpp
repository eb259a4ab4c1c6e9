#include "base/data.h"

#include "base/diagnostic.h"
#include "base/text.h"

#include <cmath>

namespace gpulab {
namespace {

bool isPacked(const std::vector<Field>& scalars, std::size_t elementSize) {
    std::size_t offset = 0;
    for (const Field& scalar : scalars) {
        if (scalar.offset != offset)
            return false;
        offset += sizeOf(scalar.scalar);
    }
    return offset == elementSize;
}

void appendJson(const Layout& layout, const char* at, std::string& json);

void appendMembers(const Layout& layout, const char* at, std::string& json) {
    for (const Layout& member : layout.children) {
        json += (&member == layout.children.data() ? "" : ",") + jsonString(member.name) + ":";
        appendJson(member, at + member.offset, json);
    }
}

void appendList(const Layout& element, const char* at, std::size_t count, std::size_t stride,
                std::string& json) {
    json += '[';
    for (std::size_t i = 0; i < count; ++i) {
        if (i > 0)
            json += ',';
        appendJson(element, at + i * stride, json);
    }
    json += ']';
}

void appendJson(const Layout& layout, const char* at, std::string& json) {
    if (layout.kind == Layout::Kind::Scalar) {
        const std::string text = formatScalar(layout.scalar, at);
        json += std::isfinite(loadScalar(layout.scalar, at)) ? text : jsonString(text);
    } else if (layout.kind == Layout::Kind::Array) {
        appendList(layout.children[0], at, layout.length, layout.stride, json);
    } else {
        json += '{';
        appendMembers(layout, at, json);
        json += '}';
    }
}

} // namespace

Shape arrayShape(Layout element, std::size_t count) {
    return {.element = std::move(element), .count = count};
}

Shape imageShape(Scalar scalar, int channels, int width, int height) {
    return {vectorLayout(scalar, channels), static_cast<std::size_t>(width) * height, width, height};
}

Shape resized(Shape shape, std::array<int, 3> sides) {
    std::tie(shape.width, shape.height, shape.layers) = std::tuple_cat(sides);
    shape.count = static_cast<std::size_t>(shape.width) * shape.height * shape.layers;
    return shape;
}

int channelsOf(const Shape& shape) {
    return shape.element.kind == Layout::Kind::Array ? static_cast<int>(shape.element.length) : 1;
}

std::size_t packedSize(const Layout& element) {
    std::size_t size = 0;
    for (const Field& field : fieldsOf(element))
        size += field.components * sizeOf(field.scalar);
    return size;
}

std::string packedBytes(const Data& data) {
    const std::vector<Field> scalars = scalarsOf(data.shape.element);
    if (isPacked(scalars, data.shape.element.size))
        return data.bytes.substr(data.shape.headerBytes());
    std::string packed;
    for (std::size_t i = 0; i < data.shape.count; ++i)
        for (const Field& scalar : scalars)
            packed.append(data.at(i) + scalar.offset, sizeOf(scalar.scalar));
    return packed;
}

Data fromPackedBytes(std::string_view packed, const Shape& shape) {
    Data data(shape);
    const std::vector<Field> scalars = scalarsOf(shape.element);
    if (isPacked(scalars, shape.element.size)) {
        packed.copy(data.at(0), shape.count * shape.element.size);
        return data;
    }
    for (std::size_t i = 0; i < shape.count; ++i)
        for (const Field& scalar : scalars)
            packed.remove_prefix(packed.copy(data.at(i) + scalar.offset, sizeOf(scalar.scalar)));
    return data;
}

Scalar readAs(Scalar from, Scalar to) {
    if (isUnorm(from) && isInteger(to))
        return from == Scalar::Unorm8 ? Scalar::U8 : Scalar::U16;
    if (isUnorm(to) && (from == Scalar::U8 || from == Scalar::U16))
        return from == Scalar::U8 ? Scalar::Unorm8 : Scalar::Unorm16;
    return from;
}

Data convertImage(const Data& image, Scalar scalar, int channels) {
    const Scalar from = image.shape.element.scalar;
    const int have = channelsOf(image.shape);
    Shape shape = image.shape;
    shape.element = vectorLayout(scalar, channels);
    shape.header.reset();
    if (shape == image.shape)
        return image;

    Data result(shape);
    const std::size_t inSize = sizeOf(from);
    const std::size_t outSize = sizeOf(scalar);
    const Scalar readScalar = readAs(from, scalar);
    for (int c = 0; c < channels; ++c) {
        const int source = have == 1 && c < 3 ? 0 : c;
        std::string missing(outSize, '\0');
        storeScalar(scalar, missing.data(), c == 3 ? 1 : 0);
        for (std::size_t i = 0; i < shape.count; ++i) {
            char* out = result.at(i) + c * outSize;
            if (source >= have)
                std::memcpy(out, missing.data(), outSize);
            else if (from == scalar)
                std::memcpy(out, image.at(i) + source * inSize, outSize);
            else
                storeScalar(scalar, out, loadScalar(readScalar, image.at(i) + source * inSize));
        }
    }
    return result;
}

std::string toJson(const Data& data) {
    const Shape& shape = data.shape;
    std::string json;
    if (shape.header) {
        json += "[{";
        appendMembers(*shape.header, data.bytes.data(), json);
        json += "," + jsonString(shape.arrayName) + ":";
    }
    appendList(shape.element, data.at(0), shape.count, shape.element.size, json);
    return shape.header ? json + "}]" : json;
}

} // namespace gpulab
