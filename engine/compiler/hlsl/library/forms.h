#pragma once

#include "compiler/hlsl/type.h"

#include <span>

namespace gpulab::hlsl::library {

/// How one operation is written in GLSL, for some bases.
///
/// Text without a `;` is an expression that stands in place, with `@0` to `@3` for the operands. Other text
/// is the body of the function `hlsl_<name>`, whose parameters are `a` to `d`. `$R` is the result's type,
/// `$T` the first operand's, and `$I` the int type of that size. `$0` and `$1` are literals of its base.
struct Form {
    std::string_view name;
    /// A letter for each base of the first operand that it suits: b, i, u, l (int64), m (uint64), f, d.
    std::string_view bases;
    std::string_view text;
    /// For vectors: `sameText`, `byComponent` or text of its own. Matrices always go row by row.
    std::string_view vectorText = sameText;
    int firstOut = 4; ///< The parameters from here on are `out`.

    static constexpr std::string_view sameText = "=";
    static constexpr std::string_view byComponent = "";
};

constexpr std::string_view numbers = "iulmfd", integers = "iulm", everything = "biulmfd";
constexpr std::string_view byComponent = Form::byComponent;

/// The first that suits, or null.
const Form* findForm(std::string_view name, Base base);

std::span<const Form> operatorForms();
std::span<const Form> intrinsicForms();

} // namespace gpulab::hlsl::library
