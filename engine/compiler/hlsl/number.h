#pragma once

#include "compiler/hlsl/type.h"

/// Arithmetic on one number at compile time, with the results that Direct3D gives.
namespace gpulab::hlsl {

/// The member that suits the base holds the value. Integers are sign- or zero-extended; a bool is 0 or 1.
struct Number {
    std::int64_t integer = 0;
    double real = 0;
};

/// The low bits, as an integer or a bool of that base.
Number wrapped(std::uint64_t bits, Base base);
Number rounded(double real, Base base);
Number converted(Number number, Base from, Base to);

bool isComparison(std::string_view name);
/// A binary operator other than `&&` and `||`. An integer division by zero has no result.
std::optional<Number> operation(std::string_view name, Number a, Number b, Base base);

} // namespace gpulab::hlsl
