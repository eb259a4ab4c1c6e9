#pragma once

#include "compiler/hlsl/glsl_library.h"
#include "compiler/hlsl/library/forms.h"
#include "compiler/hlsl/library/shape.h"

/// Turns a Form and its operands into GLSL.
namespace gpulab::hlsl::library {

struct Operand {
    Shape shape;
    std::string text;
};
using Operands = std::vector<Operand>;
/// Absent for `void`.
using Result = std::optional<Shape>;

std::string spell(GlslLibrary& library, const Form& form, Result result, const Operands& operands);
/// `function(a, b)`, without brackets that an argument does not need.
std::string spellCall(const std::string& function, const Operands& operands);
/// Defines `hlsl_<name>` for these operands, as `a` to `d`, and calls it.
std::string callHelper(GlslLibrary& library, std::string_view name, Result result, const Operands& operands,
                       const std::string& body, int firstOut = 4);

std::string spellConversion(GlslLibrary& library, const Operand& from, Shape to);
/// `mul`, `dot`, `transpose`, `determinant`, `all` and `any`, which mix the components. Else nothing.
std::optional<std::string> spellAlgebra(GlslLibrary& library, std::string_view name, Shape result,
                                        const Operands& operands);

} // namespace gpulab::hlsl::library
