#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

/// IEEE 754 half floats, in the low 16 bits of a word.
namespace gpulab {

/// Rounds to the nearest, and ties to even.
std::uint32_t toHalf(double value);
float fromHalf(std::uint32_t bits);

/// One as it lies in memory. Arithmetic is on its float.
struct Half {
    Half() = default;
    template <class T, class = std::enable_if_t<std::is_arithmetic_v<T>>>
    explicit Half(T value) : bits(static_cast<std::uint16_t>(toHalf(static_cast<double>(value)))) {}
    operator float() const { return fromHalf(bits); }

    std::uint16_t bits;
};

} // namespace gpulab

template <>
struct std::numeric_limits<gpulab::Half> : std::numeric_limits<float> {};
