#pragma once

#include "ui/views/view_context.h"
#include "view/sheet.h"

/// What a picture or a heat map is made of. Its mouse and keys are in image_view.cpp.
namespace gpulab {

/// Between texels and the screen.
struct TexelMapping {
    double scale;
    double left;
    double top;

    ImVec2 toScreen(double x, double y) const {
        return {static_cast<float>(left + x * scale), static_cast<float>(top + y * scale)};
    }
    Box toScreen(const Region& region) const {
        return {toScreen(region.x, region.y), toScreen(region.x + region.width, region.y + region.height)};
    }
    double texelX(float x) const { return (x - left) / scale; }
    double texelY(float y) const { return (y - top) / scale; }
};

/// The texels on screen, out to multiples of `grain`.
Region visibleRegion(const TexelMapping& mapping, const Box& box, const ViewSummary& image, int grain);
/// Empty unless a patch has the exact texel.
Names valuesAt(const ViewUpdate& content, int x, int y);

/// The overview, and on it the detail.
void drawPatches(const ViewData& data, PatchPicture& overview, PatchPicture& detail, const Display& display,
                 const TexelMapping& mapping, const Box& clip, ImU32 backdrop);
/// Once a texel is large enough to hold its numbers.
void drawValues(const Theme& theme, const ViewData& data, const TexelMapping& mapping, const Box& clip);
/// Covers what belongs to no layer, and names each layer in the part of it that is on screen.
void drawSheet(const Theme& theme, const Sheet& sheet, const TexelMapping& mapping, const Box& clip);
/// A frame around one texel, large enough to find at any zoom.
void drawTexelMark(const Theme& theme, std::size_t index, const ViewSummary& image,
                   const TexelMapping& mapping, const Box& clip);

} // namespace gpulab
