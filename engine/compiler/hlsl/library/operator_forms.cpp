#include "compiler/hlsl/library/forms.h"

namespace gpulab::hlsl::library {
namespace {

constexpr Form ofOperators[] = {
    {"negate", numbers, "-@0"},
    {"complement", integers, "~@0"},
    {"not", "b", "!@0", "not(@0)"},
    {"add", numbers, "@0 + @1"},
    {"subtract", numbers, "@0 - @1"},
    {"multiply", numbers, "@0 * @1"},

    // D3D defines unsigned division by zero. The remainder takes the dividend's sign.
    {"divide", "um", "return b == $0 ? ~$0 : a / b;", byComponent},
    {"divide", numbers, "@0 / @1"},
    {"remainder", "um", "return b == $0 ? ~$0 : a % b;", byComponent},
    {"remainder", "il", "return a - a / b * b;"},
    {"divide_nonzero", "um", "@0 / @1"},
    {"remainder_nonzero", "um", "@0 % @1"},
    // A GPU's quotient may be a little off, and so on the wrong side of a whole number.
    {"fmod", "fd",
     "$T size = abs(b);\n"
     "$T rest = abs(a) - size * floor(abs(a) / size);\n"
     "if (rest < 0.0) rest += size;\n"
     "if (rest >= size) rest -= size;\n"
     "return a < 0.0 ? -rest : rest;",
     byComponent},

    {"bit_and", integers, "@0 & @1"},
    {"bit_or", integers, "@0 | @1"},
    {"bit_xor", integers, "@0 ^ @1"},
    {"and", "b", "return a && b;", byComponent},
    {"or", "b", "return a || b;", byComponent},

    // Mesa takes only 32-bit counts.
    {"shift_left", "i", "@0 << (@1 & 31)"},
    {"shift_left", "u", "@0 << (@1 & 31u)"},
    {"shift_left", "lm", "@0 << ($I(@1) & 63)"},
    {"shift_right", "i", "@0 >> (@1 & 31)"},
    {"shift_right", "u", "@0 >> (@1 & 31u)"},
    {"shift_right", "lm", "@0 >> ($I(@1) & 63)"},
    {"shift_left_in_range", "iu", "@0 << @1"},
    {"shift_left_in_range", "lm", "@0 << $I(@1)"},
    {"shift_right_in_range", "iu", "@0 >> @1"},
    {"shift_right_in_range", "lm", "@0 >> $I(@1)"},

    {"equal", everything, "@0 == @1", "equal(@0, @1)"},
    {"not_equal", everything, "@0 != @1", "notEqual(@0, @1)"},
    {"less", numbers, "@0 < @1", "lessThan(@0, @1)"},
    {"less_equal", numbers, "@0 <= @1", "lessThanEqual(@0, @1)"},
    {"greater", numbers, "@0 > @1", "greaterThan(@0, @1)"},
    {"greater_equal", numbers, "@0 >= @1", "greaterThanEqual(@0, @1)"},

    {"narrow", "iu", "bitfieldExtract(@0, 0, 16)"},
    // To the nearest even half. Drivers' own packing may round towards zero.
    {"narrow", "f",
     "uint bits = floatBitsToUint(a);\n"
     "if (isnan(a) || abs(a) >= 65520.0) return a * uintBitsToFloat(0x7f800000u);\n"
     "if (abs(a) < 1.0 / 16384.0) return roundEven(a * 16777216.0) / 16777216.0;\n"
     "return uintBitsToFloat((bits + 0xfffu + (bits >> 13 & 1u)) & ~0x1fffu);",
     byComponent},
    // In D3D, NaN becomes 0 and whatever is out of range becomes the nearest integer.
    {"to_int", "fd", "return isnan(a) ? 0 : a >= 2147483648.0 ? 0x7fffffff : int(max(a, -2147483648.0));",
     byComponent},
    {"to_uint", "fd", "return a >= 4294967296.0 ? 0xffffffffu : a > 0.0 ? uint(a) : 0u;", byComponent},
    // By way of a double, since NVIDIA's driver takes a float through 32 bits.
    {"to_int64_t", "fd",
     "const $T limit = 9223372036854775808.0;\n"
     "return isnan(a) ? 0l : a >= limit ? 0x7fffffffffffffffl : int64_t(double(max(a, -limit)));",
     byComponent},
    {"to_uint64_t", "fd", "return a >= 18446744073709551616.0 ? ~0ul : a > 0.0 ? uint64_t(double(a)) : 0ul;",
     byComponent},
};

} // namespace

std::span<const Form> operatorForms() {
    return ofOperators;
}

} // namespace gpulab::hlsl::library
