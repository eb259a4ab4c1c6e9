#pragma once

#include "compiler/hlsl/type.h"

namespace gpulab::hlsl::library {

/// A numeric type as GLSL holds it, so that its parts can be named without a TypeTable.
struct Shape {
    Base base = Base::Float;
    int columns = 1;
    int rows = 0; ///< 0 unless it is a matrix.

    static Shape of(const Type& type) {
        return {widened(type.base), type.columns, type.kind == Type::Kind::Matrix ? type.rows : 0};
    }
    bool operator==(const Shape&) const = default;

    bool isMatrix() const { return rows > 0; }
    bool isScalar() const { return !isMatrix() && columns == 1; }
    /// A matrix that GLSL has too, rather than an array of rows.
    /// Not for doubles: NVIDIA's driver rounds a `dmat` to floats when it is indexed at run time.
    bool isNativeMatrix() const { return base == Base::Float && rows > 1 && columns > 1; }
    int components() const { return std::max(rows, 1) * columns; }
    Shape with(Base other) const { return {other, columns, rows}; }
    Shape row() const { return {base, columns}; }
    Shape scalar() const { return {base}; }
};

std::string glslName(Shape shape);
/// One number of a variable, counted row by row. A scalar answers for every index.
std::string componentOf(const std::string& variable, Shape shape, int index);
/// A value from all its numbers, row by row.
std::string construct(Shape shape, const Names& components);

} // namespace gpulab::hlsl::library
