#pragma once

#include "sim/observer.h"

namespace gpulab::sim {

/// Rows of registers, each with a word per lane. A 64-bit number has its high word in the next row.
struct Operands {
    std::uint32_t* to;
    const std::uint32_t* a;
    const std::uint32_t* b;
    const std::uint32_t* c;
    std::size_t stride;
    Lanes lanes;
};
using Operation = void (*)(const Operands&);

/// Comparisons and tests give a Bool, which is 0 or 1. The others give their operands' type.
enum class Math {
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
};

/// Null if the type has no such operation.
Operation findOperation(Math math, Scalar type);
/// Floats saturate on their way to integers.
Operation findConversion(Scalar from, Scalar to);
void copyWord(const Operands& operands);

/// Folds two numbers, given by their bits, for atomics and subgroup operations.
using Combine = std::uint64_t (*)(std::uint64_t, std::uint64_t);
/// For Add, Multiply, Min, Max, And, Or and Xor.
Combine findCombine(Math math, Scalar type);
std::uint64_t identityOf(Math math, Scalar type);

/// Calls `visit` for each lane, in a loop that vectorises when the lanes have no gaps.
template <class Visit>
inline void forEachLane(Lanes lanes, Visit visit) {
    const std::size_t first = lanes.front(), end = lanes.back() + std::size_t{1};
    if (end - first == lanes.size())
        for (std::size_t lane = first; lane < end; ++lane)
            visit(lane);
    else
        for (const Lane lane : lanes)
            visit(lane);
}

} // namespace gpulab::sim
