#pragma once

#include "base/scalar.h"

#include <optional>
#include <string_view>
#include <vector>

namespace gpulab {

/// Where the numbers of a value lie in memory. A vector is an array of scalars, and a matrix an array of
/// columns, so strides describe row-major matrices too.
struct Layout {
    enum class Kind { Scalar, Array, Struct };
    Kind kind = Kind::Scalar;
    std::string name;     ///< As a member of a struct.
    std::string typeName; ///< As the kernel spells it.
    Scalar scalar = Scalar::U32;
    std::size_t offset = 0; ///< From the start of the enclosing struct.
    std::size_t size = 4;   ///< Padding included; for a resource's element, the distance to the next.
    std::size_t length = 0;
    std::size_t stride = 0;
    std::vector<Layout> children; ///< An array's element, or a struct's members.
    /// As opposed to an array of scalars, which only its name tells apart.
    bool isVector() const;
    bool operator==(const Layout&) const = default;
};

/// A scalar, or a packed vector of 2 to 4.
Layout vectorLayout(Scalar scalar, int components);
Layout arrayLayout(Layout element, std::size_t length, std::size_t stride);
/// `stride` is the distance between columns, or between rows if `rowMajor`.
Layout matrixLayout(Scalar scalar, int columns, int rows, std::size_t stride, bool rowMajor);
/// The std430 array element for a GLSL scalar or vector type name.
std::optional<Layout> layoutOfType(std::string_view typeName);
std::vector<std::string> bufferTypeNames();

/// A scalar, vector or matrix column inside a value.
struct Field {
    std::string path; ///< Such as `lights[1].colour`; empty if the value is this field alone.
    Scalar scalar = Scalar::U32;
    int components = 1;
    std::size_t offset = 0;
    std::size_t componentStride = 0;
};
std::vector<Field> fieldsOf(const Layout& layout);
/// Every number as a field of its own, in declaration order: `position.x`, `position.y`, ...
std::vector<Field> scalarsOf(const Layout& layout);

} // namespace gpulab
