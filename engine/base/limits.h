#pragma once

#include <cstddef>

/// Bounds on input, so that a mistake is refused by name before it exhausts the machine.
namespace gpulab::limits {

constexpr std::size_t textFileBytes = std::size_t{16} << 20;
constexpr std::size_t dataFileBytes = std::size_t{4} << 30;
constexpr std::size_t resourceBytes = std::size_t{4} << 30;
constexpr int imageSide = 32768;
constexpr int includeDepth = 32;
constexpr int nesting = 64;
constexpr std::size_t passesPerFrame = 1'000'000;
constexpr std::size_t fieldsPerElement = 1 << 20;

} // namespace gpulab::limits
