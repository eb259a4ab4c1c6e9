#include "base/layout.h"

#include "base/diagnostic.h"
#include "base/limits.h"
#include "base/text.h"

#include <array>

namespace gpulab {
namespace {

constexpr std::array bufferScalars{Scalar::F32, Scalar::I32, Scalar::U32,  Scalar::F64,
                                   Scalar::I64, Scalar::U64, Scalar::Bool, Scalar::F16,
                                   Scalar::I16, Scalar::U16, Scalar::I8,   Scalar::U8};

std::string vectorName(Scalar scalar, int components) {
    if (components == 1)
        return toString(scalar);
    constexpr std::array prefixes{"u8",  "i8", "u16", "i16", "u", "i", "u64",
                                  "i64", "",   "d",   "b",   "",  "",  "f16"};
    return fmt::format("{}vec{}", prefixes.at(static_cast<std::size_t>(scalar)), components);
}

void collect(const Layout& layout, const std::string& path, std::size_t offset, std::vector<Field>& fields) {
    if (fields.size() > limits::fieldsPerElement)
        failInput({},
                  fmt::format("one element has more than {} fields; make the long array the last member of "
                              "its block and leave its size open",
                              formatCount(limits::fieldsPerElement)));
    if (layout.kind == Layout::Kind::Scalar) {
        fields.push_back({path, layout.scalar, 1, offset, sizeOf(layout.scalar)});
    } else if (layout.kind == Layout::Kind::Struct) {
        for (const Layout& member : layout.children)
            collect(member, path.empty() ? member.name : path + "." + member.name, offset + member.offset,
                    fields);
    } else if (const Layout& element = layout.children[0]; layout.isVector()) {
        fields.push_back({path, element.scalar, static_cast<int>(layout.length), offset, layout.stride});
    } else {
        for (std::size_t i = 0; i < layout.length; ++i)
            collect(element, fmt::format("{}[{}]", path, i), offset + i * layout.stride, fields);
    }
}

} // namespace

bool Layout::isVector() const {
    return kind == Kind::Array && children[0].kind == Kind::Scalar && !typeName.ends_with(']');
}

Layout vectorLayout(Scalar scalar, int components) {
    Layout layout{.scalar = scalar, .size = sizeOf(scalar)};
    layout.typeName = toString(scalar);
    if (components > 1)
        layout = arrayLayout(layout, components, layout.size);
    layout.typeName = vectorName(scalar, components);
    return layout;
}

Layout arrayLayout(Layout element, std::size_t length, std::size_t stride) {
    Layout array{.kind = Layout::Kind::Array,
                 .scalar = element.scalar,
                 .size = length * stride,
                 .length = length,
                 .stride = stride};
    // The outermost length comes first: two of `float[3]` are `float[2][3]`.
    array.typeName = element.typeName;
    const std::string& name = element.typeName;
    array.typeName.insert(name.ends_with(']') ? name.find('[', name.rfind('>') + 1) : name.size(),
                          length > 0 ? fmt::format("[{}]", length) : "[]");
    array.children.push_back(std::move(element));
    return array;
}

Layout matrixLayout(Scalar scalar, int columns, int rows, std::size_t stride, bool rowMajor) {
    Layout column = vectorLayout(scalar, rows);
    column.stride = rowMajor ? stride : sizeOf(scalar);
    Layout matrix = arrayLayout(column, columns, rowMajor ? sizeOf(scalar) : stride);
    matrix.size = (rowMajor ? rows : columns) * stride;
    matrix.typeName = fmt::format("{}mat{}{}",
                                  scalar == Scalar::F64   ? "d"
                                  : scalar == Scalar::F16 ? "f16"
                                                          : "",
                                  columns, rows == columns ? "" : fmt::format("x{}", rows));
    return matrix;
}

std::optional<Layout> layoutOfType(std::string_view typeName) {
    for (const Scalar scalar : bufferScalars)
        for (int components = 1; components <= 4; ++components)
            if (vectorName(scalar, components) == typeName) {
                Layout layout = vectorLayout(scalar, components);
                layout.size = sizeOf(scalar) * (components == 3 ? 4 : components);
                return layout;
            }
    return std::nullopt;
}

std::vector<std::string> bufferTypeNames() {
    Names names;
    for (int components = 1; components <= 4; ++components)
        for (const Scalar scalar : bufferScalars)
            names.push_back(vectorName(scalar, components));
    return names;
}

std::vector<Field> fieldsOf(const Layout& layout) {
    std::vector<Field> fields;
    collect(layout, "", 0, fields);
    return fields;
}

std::vector<Field> scalarsOf(const Layout& layout) {
    std::vector<Field> scalars;
    for (const Field& field : fieldsOf(layout))
        for (int c = 0; c < field.components; ++c) {
            std::string path = field.path;
            if (field.components > 1)
                path += fmt::format("{}{}", path.empty() ? "" : ".", "xyzw"[c]);
            scalars.push_back({path, field.scalar, 1, field.offset + c * field.componentStride, 0});
        }
    return scalars;
}

} // namespace gpulab
