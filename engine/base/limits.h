#pragma once

#include <cstddef>

/// Bounds on input, so that a mistake is refused by name before it exhausts the machine.
/// docs/limits.md lists them for users.
namespace gpulab::limits {

// Files and memory.
constexpr std::size_t textFileBytes = std::size_t{16} << 20;
constexpr std::size_t dataFileBytes = std::size_t{4} << 30;
constexpr std::size_t resourceBytes = std::size_t{4} << 30;
/// All of a lesson's resources together.
constexpr std::size_t lessonBytes = std::size_t{128} << 30;
constexpr std::size_t archiveFiles = 4096;
constexpr std::size_t archiveBytes = std::size_t{1} << 30; ///< Unpacked.
constexpr int imageSide = 32768;
constexpr std::size_t fieldsPerElement = 1 << 20;

// Lessons.
/// Of JSON, of its expressions, and of a kernel's calls and structs.
constexpr int nesting = 64;
/// Of each kind: params, names in "let", resources, passes, tasks.
constexpr std::size_t lessonEntries = 4096;
constexpr std::size_t passesPerFrame = 1'000'000;
constexpr std::size_t expressionLength = 4096;
/// Over all of a draw's instances.
constexpr std::size_t drawVertices = std::size_t{1} << 36;

// Kernels, in every language.
constexpr int includeDepth = 32;
constexpr std::size_t includes = 10'000;
/// A header with a guard counts each time, so this is generous.
constexpr std::size_t includedBytes = std::size_t{64} << 20;
/// All the tokens that macros make.
constexpr std::size_t macroTokens = 4'000'000;
/// Of brackets, statements and macro calls. Compilers recurse over them.
constexpr int kernelNesting = 256;
/// Operators in one expression, or branches in one `else if` chain, of GLSL or OpenCL C.
constexpr int chainLength = 4096;
/// Of a kernel, with its includes and macros.
constexpr std::size_t kernelTokens = 4'000'000;
constexpr std::size_t hlslTokens = 1'000'000;

// The command line.
constexpr std::size_t sweepValues = 1000;
constexpr int windowSide = 16384;

} // namespace gpulab::limits
