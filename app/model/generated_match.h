#pragma once

#include "runtime/lesson_info.h"

namespace gpulab {

/// The generated GLSL that belongs to a line of HLSL.
struct GeneratedMatch {
    std::size_t index = 0;  ///< Of the kernel or node.
    std::vector<int> lines; ///< From 0; never empty.
};

/// A line that left no code gets the nearest one that did. A function that several nodes call is shown as
/// part of `preferred`, if that is one of them.
std::optional<GeneratedMatch> matchGenerated(const std::vector<GeneratedGlsl>& generated,
                                             const Location& cursor, const std::string& preferred);

} // namespace gpulab
