#pragma once

#include "kernel/stage_interface.h"

/// A kept program knows only lines of its own text, so that it still serves when the user's lines move.
namespace gpulab {

/// Each of the user's lines gets its stage's number for a file, and its number in the text for a line.
std::vector<GlslSource> withOwnPlaces(std::vector<GlslSource> stages);

// These undo it.
void restorePlace(Location& place, const std::vector<GlslSource>& stages);
Diagnostics withUserPlaces(Diagnostics diagnostics, const std::vector<GlslSource>& stages);
std::vector<StageInterface> withUserPlaces(std::vector<StageInterface> interfaces,
                                           const std::vector<GlslSource>& stages);

} // namespace gpulab
