#pragma once

#include "compiler/clang/ir/module.h"

/// Runs the system's clang on CUDA and OpenCL C.
namespace gpulab {

/// Its path, or "" if there is none.
const std::string& clangPath();

/// Flags for a CUDA file. `-x cuda` is among them.
Names cudaFlagsForHost();
Names flagsForPlainHost(bool isC); ///< A C++ or C file of a CUDA program.
Names cudaFlagsForSimulator();
/// `architecture` is the card's, such as 90.
Names cudaFlagsForPtx(int architecture);
Names openClFlagsForSimulator();

/// Gives what it printed. Throws its errors, and adds its warnings to `notes`. `file` is blamed for what has
/// no place.
std::string runClang(const Names& flags, std::string_view input, const std::string& file, Diagnostics& notes);

/// Visual Studio's formatter writes `<< <` and `>> >`, which nvcc takes and clang does not.
std::string withTightLaunches(std::string text);

/// False for gpulab's own headers, clang's and the system's.
bool isUsersFile(const std::string& path);

} // namespace gpulab
