#include "ui/views/image_paint.h"

#include <cmath>

namespace gpulab {
namespace {

void drawPatch(const Patch& patch, std::uint64_t version, PatchPicture& cache, const Display& display,
               const TexelMapping& mapping, const Box& clip) {
    const Region& region = patch.region;
    const Box shown = mapping.toScreen(region).within(clip);
    if (shown.width() <= 0 || shown.height() <= 0)
        return;
    const int shrink = std::max(1, static_cast<int>(1 / (mapping.scale * region.step)));
    const Picture& picture = cache.of(patch, version, display, shrink);
    const ImVec2 extent = picture.size() * static_cast<float>(region.step * shrink);
    const auto uv = [&](ImVec2 point) {
        return ImVec2((mapping.texelX(point.x) - region.x) / extent.x,
                      (mapping.texelY(point.y) - region.y) / extent.y);
    };
    ImGui::GetWindowDrawList()->AddImage(picture.id(), shown.min, shown.max, uv(shown.min), uv(shown.max));
}

/// The exact texel, if a patch has it.
const char* texelAt(const ViewUpdate& content, int x, int y) {
    for (const auto* patch : {&content.detail, &content.overview}) {
        if (!*patch || (*patch)->region.step != 1)
            continue;
        const Region& region = (*patch)->region;
        const std::size_t index = static_cast<std::size_t>(y - region.y) * region.width + (x - region.x);
        if (x >= region.x && y >= region.y && x < region.x + region.width && index < (*patch)->valid)
            return (*patch)->texels.at(index);
    }
    return nullptr;
}

} // namespace

Region visibleRegion(const TexelMapping& mapping, const Box& box, const ViewSummary& image, int grain) {
    const auto snap = [&](double texel, int limit, bool up) {
        return static_cast<int>(std::clamp<double>(
            (up ? std::ceil(texel / grain) : std::floor(texel / grain)) * grain, 0, limit));
    };
    const int x = snap(mapping.texelX(box.min.x), image.width, false);
    const int y = snap(mapping.texelY(box.min.y), image.height, false);
    return {x, y, snap(mapping.texelX(box.max.x), image.width, true) - x,
            snap(mapping.texelY(box.max.y), image.height, true) - y};
}

Names valuesAt(const ViewUpdate& content, int x, int y) {
    Names values;
    const Shape& shape = content.overview->texels.shape;
    const Scalar scalar = shape.element.scalar;
    if (const char* texel = texelAt(content, x, y))
        for (int c = 0; c < channelsOf(shape); ++c, texel += sizeOf(scalar))
            values.push_back(isInteger(scalar) ? formatScalar(scalar, texel)
                                               : shortNumber(loadScalar(scalar, texel)));
    return values;
}

void drawPatches(const ViewData& data, PatchPicture& overview, PatchPicture& detail, const Display& display,
                 const TexelMapping& mapping, const Box& clip, ImU32 backdrop) {
    const ViewUpdate& content = data.content;
    drawPatch(*content.overview, data.overviewVersion, overview, display, mapping, clip);
    if (!content.detail || !data.request.excerpt.detail)
        return;
    const Region& region = content.detail->region;
    if (display.channel == Display::rgba)
        fill(mapping.toScreen(region).within(clip), backdrop);
    drawPatch(*content.detail, data.detailVersion, detail, display, mapping, clip);
}

void drawValues(const Theme& theme, const ViewData& data, const TexelMapping& mapping, const Box& clip) {
    const ViewSummary& image = *data.content.summary;
    ImFont* font = theme.smallMono;
    const int channels = channelsOf(data.content.overview->texels.shape);
    if (mapping.scale < std::max(fontSize(font) * channels + theme.px(6), theme.px(48)))
        return;
    ImGui::PushClipRect(clip.min, clip.max, true);
    const Region visible = visibleRegion(mapping, clip, image, 1);
    for (int y = visible.y; y < visible.y + visible.height; ++y)
        for (int x = visible.x; x < visible.x + visible.width; ++x) {
            const Names values = valuesAt(data.content, x, y);
            const Box cell{mapping.toScreen(x, y), mapping.toScreen(x + 1, y + 1)};
            ImGui::GetWindowDrawList()->AddRect(cell.min, cell.max + ImVec2(1, 1),
                                                IM_COL32(128, 128, 128, 70));
            for (std::size_t c = 0; c < values.size(); ++c) {
                const ImVec2 position =
                    cell.centre() + ImVec2(0, (c + 0.5F - channels / 2.0F) * fontSize(font));
                const std::string text = elide(font, values[c], cell.width());
                const ImVec2 half = ImVec2(textWidth(font, text) + theme.px(4), fontSize(font)) * 0.5F;
                fill({position - half, position + half}, IM_COL32(0, 0, 0, 150));
                drawText(font, position, IM_COL32_WHITE, text, {0.5F, 0.5F});
            }
        }
    ImGui::PopClipRect();
}

void drawSheet(const Theme& theme, const Sheet& sheet, const TexelMapping& mapping, const Box& clip) {
    const auto visible = [](const Box& box) { return box.width() > 0 && box.height() > 0; };
    for (const Region& blank : sheet.blanks())
        if (const Box box = mapping.toScreen(blank).within(clip); visible(box))
            fill(box, theme.colours.panel);
    for (int layer = 0; layer < sheet.layers; ++layer) {
        const Box box = mapping.toScreen(sheet.regionOf(layer)).within(clip);
        const std::string name = sheet.isCube
                                     ? layerName({.kind = TextureKind::Cube}, layer)
                                     : (box.width() >= theme.px(120) ? "layer " : "") + std::to_string(layer);
        // Tighter than a badge, since a layer may be small.
        const ImVec2 size{textWidth(theme.small, name) + theme.px(6), fontSize(theme.small)};
        if (box.width() < size.x + theme.px(8) || box.height() < 1.5F * size.y)
            continue;
        const Box tag{{box.min.x, box.max.y - size.y}, {box.min.x + size.x, box.max.y}};
        fill(tag, IM_COL32(14, 16, 22, 200));
        drawText(theme.small, tag.centre(), IM_COL32_WHITE, name, {0.5F, 0.5F});
    }
}

void drawTexelMark(const Theme& theme, std::size_t index, const ViewSummary& image,
                   const TexelMapping& mapping, const Box& clip) {
    const std::size_t row = index / image.width % image.height;
    const ImVec2 centre = mapping.toScreen(index % image.width + 0.5, row + 0.5);
    const float reach = std::max<float>(mapping.scale / 2, theme.px(6));
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.PushClipRect(clip.min, clip.max, true);
    for (const auto& [colour, width] : {std::pair{IM_COL32_BLACK, 4.0F}, {badgeAmber, 2.0F}})
        list.AddRect(centre - ImVec2(reach, reach), centre + ImVec2(reach, reach), colour, theme.px(2), 0,
                     theme.px(width));
    list.PopClipRect();
}

} // namespace gpulab
