#pragma once

#include <cstdint>

/// IEEE 754 half floats, in the low 16 bits of a word.
namespace gpulab {

/// Rounds to the nearest, and ties to even.
std::uint32_t toHalf(double value);
float fromHalf(std::uint32_t bits);

} // namespace gpulab
