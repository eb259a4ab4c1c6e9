#pragma once

#include <string>

namespace gpulab::test {

constexpr int randomGroupSize = 24;
constexpr int randomResultsPerThread = 8;

/// GLSL without undefined behaviour or races. It fills `buffer B { uint v[]; }`, and its floats are exact.
std::string randomKernel(unsigned seed);

} // namespace gpulab::test
