#pragma once

#include "compiler/hlsl/type.h"

/// The names of HLSL's own types.
namespace gpulab::hlsl {

struct NumericName {
    Base base = Base::Float;
    int rows = 0; ///< 0 unless it is a matrix.
    int columns = 1;
    bool alias = false; ///< HLSL tells it from the type that it is here, as with `half` and `float1`.
};
/// Such as `float`, `uint32_t3` or `half2x2`.
/// As in DXC, `half` and the `min16` types are their 32-bit kin unless the file has 16-bit types.
std::optional<NumericName> numericName(std::string_view name, bool has16Bits = false);
/// Whether a file with this word in it needs DXC's `-enable-16bit-types`.
bool needs16Bits(std::string_view word);

struct ObjectName {
    enum class Element { None, Required, Float4ByDefault };
    std::string_view name;
    Object object = Object::Buffer;
    bool writable = false;
    Element element = Element::None;
    TextureKind kind = TextureKind::Flat;
};
const ObjectName* objectName(std::string_view name);

/// What a type that gpulab lacks belongs to, such as "ray tracing"; empty for any other name.
std::string_view missingFeature(std::string_view name);
/// True also of those that gpulab lacks.
bool isBuiltInType(std::string_view name);
Names builtInTypeNames();

} // namespace gpulab::hlsl
