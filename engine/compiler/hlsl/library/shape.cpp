#include "compiler/hlsl/library/shape.h"

#include "compiler/hlsl/glsl_library.h"

#include <bit>
#include <cmath>
#include <limits>

namespace gpulab::hlsl {
namespace library {

std::string glslName(Shape shape) {
    constexpr std::array scalars{"bool",    "int",      "uint",  "int",   "uint",
                                 "int64_t", "uint64_t", "float", "float", "double"};
    constexpr std::array prefixes{"b", "i", "u", "i", "u", "i64", "u64", "", "", "d"};
    const auto base = static_cast<std::size_t>(shape.base);
    if (shape.isScalar())
        return scalars.at(base);
    if (!shape.isMatrix())
        return fmt::format("{}vec{}", prefixes.at(base), shape.columns);
    if (shape.isNativeMatrix())
        return fmt::format("{}mat{}x{}", prefixes.at(base), shape.rows, shape.columns);
    return fmt::format("{}[{}]", glslName(shape.row()), shape.rows);
}

std::string componentOf(const std::string& variable, Shape shape, int index) {
    std::string row = shape.isMatrix() ? fmt::format("{}[{}]", variable, index / shape.columns) : variable;
    if (shape.columns > 1)
        row += fmt::format(".{}", "xyzw"[index % shape.columns]);
    return row;
}

std::string construct(Shape shape, const Names& components) {
    if (shape.isScalar())
        return components.front();
    if (!shape.isMatrix())
        return fmt::format("{}({})", glslName(shape), join(components, ", "));
    Names rows;
    for (auto row = components.begin(); row != components.end(); row += shape.columns)
        rows.push_back(construct(shape.row(), Names(row, row + shape.columns)));
    return fmt::format("{}({})", glslName(shape), join(rows, ", "));
}

} // namespace library

namespace {

/// Compilers may flush a literal that is smaller than any normal number.
template <class Real>
bool hasLiteral(Real value) {
    return value == 0 || std::isnormal(value);
}

template <class Real>
std::string decimal(Real value) {
    const std::string text = fmt::format("{}", value);
    return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

} // namespace

std::string glslTypeName(const Type& numeric) {
    return library::glslName(library::Shape::of(numeric));
}

std::string glslLiteral(Base base, Number value) {
    switch (widened(base)) {
    case Base::Bool: return value.integer != 0 ? "true" : "false";
    case Base::Int:
        if (const auto number = static_cast<std::int32_t>(value.integer);
            number != std::numeric_limits<std::int32_t>::min())
            return std::to_string(number);
        return "int(0x80000000u)";
    case Base::Uint: {
        const auto number = static_cast<std::uint32_t>(value.integer);
        return number < (1U << 24) ? fmt::format("{}u", number) : fmt::format("{:#x}u", number);
    }
    case Base::Int64:
        if (value.integer == std::numeric_limits<std::int64_t>::min())
            return "int64_t(0x8000000000000000ul)";
        return fmt::format("{}l", value.integer);
    case Base::Uint64: {
        const auto number = static_cast<std::uint64_t>(value.integer);
        return number < (1U << 24) ? fmt::format("{}ul", number) : fmt::format("{:#x}ul", number);
    }
    case Base::Float: {
        const auto number = static_cast<float>(value.real);
        if (hasLiteral(number))
            return decimal(number);
        return fmt::format("uintBitsToFloat({:#x}u)", std::bit_cast<std::uint32_t>(number));
    }
    default: break;
    }
    // NVIDIA's driver reads 0.1lf one bit off, so only what a float holds exactly is spelled in decimal.
    if (const auto narrow = static_cast<float>(value.real); hasLiteral(narrow) && narrow == value.real)
        return decimal(value.real) + "lf";
    const auto bits = std::bit_cast<std::uint64_t>(value.real);
    return fmt::format("packDouble2x32(uvec2({:#x}u, {:#x}u))", bits & 0xffffffffU, bits >> 32);
}

} // namespace gpulab::hlsl
