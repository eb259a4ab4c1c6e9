#pragma once

#include "compiler/glsl/stage_interface.h"

/// Opens a GLSL compiler's message that points into HLSL.
constexpr const char* translatedPrefix = "in the GLSL made from this: ";

/// A kept program knows only lines of its own text, so that it still serves when the user's lines move.
namespace gpulab {

/// Each of the user's lines gets its stage's number for a file, and its number in the text for a line.
std::vector<StageSource> withOwnLocations(std::vector<StageSource> stages);

/// All that the compiling of such stages depends on.
std::string textOf(const std::vector<StageSource>& stages);

// These undo it.
void restoreLocation(Location& place, const std::vector<StageSource>& stages);
Diagnostics withUserLocations(Diagnostics diagnostics, const std::vector<StageSource>& stages);
std::vector<StageInterface> withUserLocations(std::vector<StageInterface> interfaces,
                                              const std::vector<StageSource>& stages);

} // namespace gpulab
