#pragma once

#include "sim/run/lane_mask.h"
#include <string_view>

namespace gpulab::sim {

/// Rows of registers, each with a word per lane. A 64-bit number has its high word in the next row.
struct Operands {
    std::uint32_t* to;
    const std::uint32_t* a;
    const std::uint32_t* b;
    const std::uint32_t* c;
    std::size_t stride;
    const LaneMask& lanes;
};
using Operation = void (*)(const Operands&);

/// Comparisons and tests give a Bool, which is 0 or 1. The others give their operands' type.
enum class Math : std::uint8_t {
    // For all numbers.
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
    Min,
    Max,
    Negate,
    Abs,
    Sign,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Select, ///< `c ? a : b`
    // For integers. The three that count give the count in their operand's type.
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    BitCount,
    LowestBit,
    HighestBit,
    ReverseBits,
    // For floats. A half is the low 16 bits of a word.
    Floor,
    Ceil,
    Truncate,
    Round,
    Sqrt,
    Fma,
    Mantissa,
    Exponent,
    Scale,
    IsInfinite,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    Atan2,
    Sinh,
    Cosh,
    Tanh,
    Asinh,
    Acosh,
    Atanh,
    Pow,
    Exp,
    Log,
    Exp2,
    Log2,
    ToHalf,
    FromHalf,
    Library, ///< One of C's; see `findLibraryFunction`.
    Convert, ///< To another type; see `findConversion`.
};

/// Null if the type has no such operation.
Operation findOperation(Math math, Scalar type);
/// Floats saturate on their way to integers.
Operation findConversion(Scalar from, Scalar to);
Operation copyOperation();

struct LibraryFunction {
    const char* name;
    int operands;
    Operation onFloats;
    Operation onDoubles;
};
/// One of the maths library's that takes and gives floats or doubles, such as `erf`. Null if there is none.
const LibraryFunction* findLibraryFunction(std::string_view name);

/// Folds two numbers, given by their bits, for atomics and subgroup operations.
using Combine = std::uint64_t (*)(std::uint64_t, std::uint64_t);
/// For Add, Multiply, Min, Max, And, Or and Xor.
Combine findCombine(Math math, Scalar type);
std::uint64_t identityOf(Math math, Scalar type);

} // namespace gpulab::sim
