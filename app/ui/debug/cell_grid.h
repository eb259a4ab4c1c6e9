#pragma once

#include "widgets/controls.h"

#include <functional>

/// The inspector's grids, of threads and of shared memory.
namespace gpulab {

void sectionTitle(const Theme& theme, const std::string& title, const std::string& remark = "");
/// What lies below a title, for a grid to scroll in while the title stays.
Box belowTitle(const Theme& theme);

/// Rows of a power of two of cells, at most a warp's, each with the index of its first. Only those in
/// view are painted. `paint` is told whether the pointer is on the cell. The pane scrolls to `reveal` when
/// that changes.
void drawCellGrid(const Theme& theme, std::size_t count, ImVec2 least, std::optional<std::size_t> reveal,
                  const std::function<void(std::size_t, const Box&, bool)>& paint);
ImVec2 cellSizeFor(const Theme& theme, std::size_t characters);
void drawCellText(const Theme& theme, const Box& box, ImU32 colour, const std::string& text);

} // namespace gpulab
