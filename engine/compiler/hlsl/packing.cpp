#include "compiler/hlsl/packing.h"

#include "base/limits.h"

namespace gpulab::hlsl {
namespace {

constexpr std::size_t rowBytes = 16;

std::size_t roundUp(std::size_t bytes, std::size_t step) {
    return (bytes + step - 1) / step * step;
}

struct Packed {
    Layout layout;
    std::size_t alignment = 4;
};

Packed pack(const Type& type, Packing packing, const Location& where, bool rowMajor);

Packed packVector(const Type& type) {
    Layout scalar = vectorLayout(scalarOf(type.base), 1);
    scalar.typeName = toString(Type{.kind = Type::Kind::Scalar, .base = type.base});
    const std::size_t size = scalar.size;
    if (type.columns == 1)
        return {scalar, size};
    Layout vector = arrayLayout(scalar, type.columns, size);
    vector.typeName = fmt::format("{}{}", scalar.typeName, type.columns);
    return {vector, size};
}

Packed packMatrix(const Type& type, Packing packing, bool rowMajor) {
    auto [row, scalarSize] = packVector(type);
    const std::size_t vectors = rowMajor ? type.rows : type.columns;
    const std::size_t vectorSize = (rowMajor ? type.columns : type.rows) * scalarSize;
    const bool inRows = packing == Packing::ConstantBuffer && vectors > 1;
    const std::size_t stride = inRows ? roundUp(vectorSize, rowBytes) : vectorSize;
    if (!rowMajor && type.columns > 1)
        row.stride = stride;
    Layout matrix = arrayLayout(row, type.rows, rowMajor ? stride : scalarSize);
    matrix.size = (vectors - 1) * stride + vectorSize;
    return {matrix, inRows ? rowBytes : scalarSize};
}

Packed packArray(const Type& type, Packing packing, const Location& where, bool rowMajor) {
    auto [element, alignment] = pack(*type.element, packing, where, rowMajor);
    if (packing == Packing::ConstantBuffer)
        alignment = rowBytes;
    const std::size_t stride = roundUp(element.size, alignment);
    if (stride > 0 && type.length > limits::resourceBytes / stride)
        failKernel(where, fmt::format("{} takes more than {}", toString(type),
                                      formatBytes(static_cast<double>(limits::resourceBytes))));
    const std::size_t padding = type.length > 0 ? stride - element.size : 0;
    Layout array = arrayLayout(std::move(element), type.length, stride);
    array.size -= padding;
    return {std::move(array), alignment};
}

/// The first offset from `offset` on at which the value may lie.
std::size_t firstFit(std::size_t offset, const Packed& value, Packing packing) {
    offset = roundUp(offset, value.alignment);
    const bool straddles = offset % rowBytes + value.layout.size > rowBytes;
    return packing == Packing::ConstantBuffer && straddles ? roundUp(offset, rowBytes) : offset;
}

void checkPackOffset(const Member& member, const Packed& value, const Layout& earlier) {
    const Layout& ours = value.layout;
    if (firstFit(ours.offset, value, Packing::ConstantBuffer) != ours.offset)
        failKernel(member.where, fmt::format("the packoffset of '{}' does not suit a {}, which would cross a "
                                             "16-byte row or be misaligned",
                                             member.name, ours.typeName));
    for (const Layout& other : earlier.children)
        if (ours.offset < other.offset + other.size && other.offset < ours.offset + ours.size)
            failKernel(member.where,
                       fmt::format("the packoffset of '{}' overlaps '{}'", member.name, other.name));
}

Packed packStruct(const Type& type, Packing packing) {
    Packed whole{{.kind = Layout::Kind::Struct, .size = 0}, packing == Packing::Tight ? 2 : rowBytes};
    std::size_t end = 0;
    // Members without a packoffset follow all that have one.
    for (const Member& member : type.members)
        if (member.packOffset && packing == Packing::ConstantBuffer)
            end = std::max(end, *member.packOffset +
                                    pack(*member.type, packing, member.where, member.rowMajor).layout.size);
    for (const Member& member : type.members) {
        Packed value = pack(*member.type, packing, member.where, member.rowMajor);
        value.layout.name = member.name;
        if (member.packOffset && packing == Packing::ConstantBuffer) {
            value.layout.offset = *member.packOffset;
            checkPackOffset(member, value, whole.layout);
        } else {
            value.layout.offset = value.layout.size == 0 ? end : firstFit(end, value, packing);
            end = value.layout.offset + value.layout.size;
        }
        whole.alignment = std::max(whole.alignment, value.alignment);
        whole.layout.children.push_back(std::move(value.layout));
    }
    whole.layout.size = packing == Packing::Tight ? roundUp(end, whole.alignment) : end;
    return whole;
}

Packed pack(const Type& type, Packing packing, const Location& where, bool rowMajor) {
    Packed packed;
    switch (type.kind) {
    case Type::Kind::Scalar:
    case Type::Kind::Vector: packed = packVector(type); break;
    case Type::Kind::Matrix: packed = packMatrix(type, packing, rowMajor); break;
    case Type::Kind::Array: packed = packArray(type, packing, where, rowMajor); break;
    case Type::Kind::Struct: packed = packStruct(type, packing); break;
    default: failKernel(where, fmt::format("a buffer or a record cannot hold a {}", toString(type)));
    }
    packed.layout.typeName = toString(type);
    return packed;
}

} // namespace

Layout layoutOf(const Type& type, Packing packing, const Location& where, bool rowMajor) {
    return pack(type, packing, where, rowMajor).layout;
}

Scalar scalarOf(Base base) {
    switch (base) {
    case Base::Bool: return Scalar::Bool;
    case Base::Int16: return Scalar::I16;
    case Base::Uint16: return Scalar::U16;
    case Base::Half: return Scalar::F16;
    case Base::Int: return Scalar::I32;
    case Base::Uint: return Scalar::U32;
    case Base::Int64: return Scalar::I64;
    case Base::Uint64: return Scalar::U64;
    case Base::Double: return Scalar::F64;
    default: return Scalar::F32;
    }
}

} // namespace gpulab::hlsl
