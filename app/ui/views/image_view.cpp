#include "ui/views/view_context.h"
#include "view/sheet.h"

#include <cmath>

namespace gpulab {
namespace {

/// Between texels and the screen.
struct Mapping {
    double scale;
    double left;
    double top;

    ImVec2 toScreen(double x, double y) const {
        return {static_cast<float>(left + x * scale), static_cast<float>(top + y * scale)};
    }
    double texelX(float x) const { return (x - left) / scale; }
    double texelY(float y) const { return (y - top) / scale; }
};

double fittingScale(const Box& box, const ViewSummary& image) {
    return std::min<double>(box.width() / image.width, box.height() / image.height);
}

Mapping mappingOf(const Camera& camera, const Box& box, const ViewSummary& image) {
    const double scale = fittingScale(box, image) * camera.zoom;
    return {scale, std::round(box.centre().x - camera.x * image.width * scale),
            std::round(box.centre().y - camera.y * image.height * scale)};
}

void drawPatch(const Patch& patch, std::uint64_t version, PatchPicture& cache, const Display& display,
               const Mapping& mapping, const Box& clip) {
    const Region& region = patch.region;
    const Box shown = Box{mapping.toScreen(region.x, region.y),
                          mapping.toScreen(region.x + region.width, region.y + region.height)}
                          .within(clip);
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

void drawLayers(const ViewData& data, PatchPicture& overview, PatchPicture& detail, const Display& display,
                const Mapping& mapping, const Box& clip, ImU32 backdrop) {
    const ViewUpdate& content = data.content;
    drawPatch(*content.overview, data.overviewVersion, overview, display, mapping, clip);
    if (!content.detail || !data.request.excerpt.detail)
        return;
    const Region& region = content.detail->region;
    if (display.channel == Display::rgba)
        fill(Box{mapping.toScreen(region.x, region.y),
                 mapping.toScreen(region.x + region.width, region.y + region.height)}
                 .within(clip),
             backdrop);
    drawPatch(*content.detail, data.detailVersion, detail, display, mapping, clip);
}

/// The texels on screen.
Region visibleRegion(const Mapping& mapping, const Box& box, const ViewSummary& image, int grain) {
    const auto snap = [&](double texel, int limit, bool up) {
        return static_cast<int>(std::clamp<double>(
            (up ? std::ceil(texel / grain) : std::floor(texel / grain)) * grain, 0, limit));
    };
    const int x = snap(mapping.texelX(box.min.x), image.width, false);
    const int y = snap(mapping.texelY(box.min.y), image.height, false);
    return {x, y, snap(mapping.texelX(box.max.x), image.width, true) - x,
            snap(mapping.texelY(box.max.y), image.height, true) - y};
}

std::optional<Region> detailNeeded(const Mapping& mapping, const Box& box, const ViewSummary& image) {
    const int step = std::max(1, static_cast<int>(1 / mapping.scale));
    if (step >= overviewRegion(image.width, image.height, overviewSide).step)
        return std::nullopt;
    // Coarse edges, so that a small pan asks for nothing new.
    Region region = visibleRegion(mapping, box, image, 64 * step);
    region.step = step;
    return region;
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

void drawValues(const Theme& theme, const ViewData& data, const Mapping& mapping, const Box& clip) {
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
                const ImVec2 place = cell.centre() + ImVec2(0, (c + 0.5F - channels / 2.0F) * fontSize(font));
                const std::string text = elide(font, values[c], cell.width());
                const ImVec2 half = ImVec2(textWidth(font, text) + theme.px(4), fontSize(font)) * 0.5F;
                fill({place - half, place + half}, IM_COL32(0, 0, 0, 150));
                drawText(font, place, IM_COL32_WHITE, text, {0.5F, 0.5F});
            }
        }
    ImGui::PopClipRect();
}

/// Covers what belongs to no layer, and names each layer in the part of it that is on screen.
void drawSheet(const Theme& theme, const Sheet& sheet, const Mapping& mapping, const Box& clip) {
    const auto boxOf = [&](const Region& region) {
        return Box{mapping.toScreen(region.x, region.y),
                   mapping.toScreen(region.x + region.width, region.y + region.height)};
    };
    const auto visible = [](const Box& box) { return box.width() > 0 && box.height() > 0; };
    for (const Region& blank : sheet.blanks())
        if (const Box box = boxOf(blank).within(clip); visible(box))
            fill(box, theme.colours.panel);
    for (int layer = 0; layer < sheet.layers; ++layer) {
        const Box box = boxOf(sheet.regionOf(layer)).within(clip);
        const std::string name = (box.width() >= theme.px(120) ? "layer " : "") + std::to_string(layer);
        // Tighter than a badge, since a layer may be small.
        const ImVec2 size{textWidth(theme.small, name) + theme.px(6), fontSize(theme.small)};
        if (box.width() < size.x + theme.px(8) || box.height() < 1.5F * size.y)
            continue;
        const Box tag{{box.min.x, box.max.y - size.y}, {box.min.x + size.x, box.max.y}};
        fill(tag, IM_COL32(14, 16, 22, 200));
        drawText(theme.small, tag.centre(), IM_COL32_WHITE, name, {0.5F, 0.5F});
    }
}

/// A frame around one texel, large enough to find at any zoom.
void drawMark(const Theme& theme, std::size_t index, const ViewSummary& image, const Mapping& mapping,
              const Box& clip) {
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

void zoomAndPan(ViewContext& view, const Box& box, bool lessonTakesLeft) {
    const ImGuiIO& io = ImGui::GetIO();
    const ViewSummary& image = view.summary();
    Camera& camera = view.camera;
    const Mapping before = mappingOf(camera, box, image);
    const bool otherButton =
        ImGui::IsMouseDown(ImGuiMouseButton_Right) || ImGui::IsMouseDown(ImGuiMouseButton_Middle);
    // A lesson that reads all three buttons shares them only once there is something to pan to.
    const bool pans =
        !lessonTakesLeft || (otherButton && (camera.zoom > 1 || !view.playground.lesson().usesKeys));
    if (ImGui::IsItemActive() && !ImGui::IsItemActivated() && pans) {
        camera.x -= io.MouseDelta.x / (before.scale * image.width);
        camera.y -= io.MouseDelta.y / (before.scale * image.height);
    }
    if (ImGui::IsItemHovered() && io.MouseWheel != 0) {
        const double closest = std::max(1.0, view.theme().px(160) / fittingScale(box, image));
        const double zoom = std::clamp(camera.zoom * std::pow(1.3, io.MouseWheel), 1.0, closest);
        const double kept = camera.zoom / zoom;
        // The texel under the pointer stays there.
        camera.x = std::lerp(before.texelX(io.MousePos.x) / image.width, camera.x, kept);
        camera.y = std::lerp(before.texelY(io.MousePos.y) / image.height, camera.y, kept);
        camera.zoom = zoom;
        if (zoom == 1)
            camera = {};
    }
    if (ImGui::IsItemHovered() &&
        ImGui::IsMouseDoubleClicked(lessonTakesLeft ? ImGuiMouseButton_Right : ImGuiMouseButton_Left))
        camera = {};
    camera.x = std::clamp(camera.x, 0.0, 1.0);
    camera.y = std::clamp(camera.y, 0.0, 1.0);
}

void feedMouse(Mouse& mouse, const Mapping& mapping, const std::optional<Sheet>& sheet) {
    mouse.x = mapping.texelX(ImGui::GetMousePos().x);
    mouse.y = mapping.texelY(ImGui::GetMousePos().y);
    if (sheet) {
        mouse.x = std::fmod(mouse.x, sheet->layerWidth + sheet->gap);
        mouse.y = std::fmod(mouse.y, sheet->layerHeight + sheet->gap);
    }
    if (!ImGui::IsItemActive() || !ImGui::IsMouseDown(ImGuiMouseButton_Left))
        return;
    mouse.dragged = {mouse.x, mouse.y};
    if (!mouse.down) {
        mouse.pressed = mouse.dragged;
        ++mouse.presses;
    }
    mouse.down = true;
}

std::uint32_t heldButtons(const ViewContext& view) {
    Document* document = view.playground.documents.current();
    const bool editing = document && document->editor().focused() && view.shell.maximised != PaneId::Views;
    std::uint32_t held = editing || ImGui::GetIO().WantTextInput ? 0 : view.shell.heldKeys;
    for (const auto& [theirs, ours] : {std::pair{ImGuiMouseButton_Left, Button::MouseLeft},
                                       {ImGuiMouseButton_Middle, Button::MouseMiddle},
                                       {ImGuiMouseButton_Right, Button::MouseRight}})
        if (ImGui::IsMouseDown(theirs))
            held |= bitOf(ours);
    return held;
}

/// The other view's data, if a wipe can show it.
const ViewData* wipeData(const ViewContext& view) {
    const ViewSettings& settings = view.settings;
    if (settings.compare != ViewSettings::Compare::Wipe || settings.other >= view.playground.views.size())
        return nullptr;
    const ViewData& other = view.playground.viewData(settings.other);
    return other.content.overview && other.content.summary ? &other : nullptr;
}

void drawWipe(ViewContext& view, const ViewData& other, const Display& display, const Box& box) {
    const Theme& theme = view.theme();
    Box right = box;
    right.cutLeft(std::round(box.width() * view.settings.wipe));
    const Mapping mapping = mappingOf(view.camera, box, *other.content.summary);
    fill(right, theme.colours.code);
    drawLayers(other, view.pictures.wipeOverview, view.pictures.wipeDetail, display, mapping, right,
               theme.colours.code);
    drawValues(theme, other, mapping, right);
    fill({right.min - ImVec2(theme.px(1), 0), {right.min.x + theme.px(1), right.max.y}},
         theme.colours.accent);
    if (view.bare())
        return;
    ImGui::GetWindowDrawList()->AddCircleFilled({right.min.x, right.centre().y}, theme.px(6),
                                                theme.colours.accent);
    drawBadge(theme, right.min + ImVec2(theme.px(6), theme.px(6)), {0, 0}, other.request.probe.resource);
}

} // namespace

void drawImage(ViewContext& view, const Box& box) {
    const Theme& theme = view.theme();
    ViewSettings& settings = view.settings;
    settings.excerpt = {.image = true};
    if (!view.data.content.overview)
        return;
    const ViewSummary& image = view.summary();
    const ViewData* other = wipeData(view);
    if (other) {
        // First, so that it wins over the picture beneath it.
        ImGui::SetCursorScreenPos({box.min.x + box.width() * settings.wipe - theme.px(7), box.min.y});
        ImGui::InvisibleButton("wipe", {theme.px(14), box.height()});
        if (ImGui::IsItemHovered() || ImGui::IsItemActive())
            ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
        if (ImGui::IsItemActive())
            settings.wipe = std::clamp((ImGui::GetMousePos().x - box.min.x) / box.width(), 0.01F, 0.99F);
    }
    ImGui::SetCursorScreenPos(box.min);
    ImGui::InvisibleButton("picture", box.size(),
                           ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                               ImGuiButtonFlags_MouseButtonMiddle);
    const bool pointed = ImGui::IsItemHovered() || ImGui::IsItemActive();
    const bool lessonTakesLeft =
        view.live && (view.playground.lesson().usesMouse || view.playground.lesson().usesKeys);
    // A press that picks stays out of the lesson's sight until it ends.
    bool& pressPicks = *ImGui::GetStateStorage()->GetBoolRef(ImGui::GetID("picks"));
    if (!ImGui::IsItemActive() || ImGui::IsItemActivated())
        pressPicks = view.picks();
    const bool picking = pressPicks && ImGui::IsItemActive() && ImGui::IsMouseDown(ImGuiMouseButton_Left);
    if (!picking)
        zoomAndPan(view, box, lessonTakesLeft);
    const Mapping mapping = mappingOf(view.camera, box, image);
    if (pointed && lessonTakesLeft && !picking)
        feedMouse(view.playground.mouse, mapping, Sheet::in(image));
    if (pointed && view.live && !picking)
        view.shell.heldOverPicture = heldButtons(view);
    settings.excerpt.detail = detailNeeded(mapping, box, image);

    const Display display = displayOf(settings, image);
    view.picture = Box{mapping.toScreen(0, 0), mapping.toScreen(image.width, image.height)}.within(box);
    drawLayers(view.data, view.pictures.overview, view.pictures.detail, display, mapping, box,
               theme.colours.panel);
    drawValues(theme, view.data, mapping, box);
    const std::optional<Sheet> sheet = Sheet::in(image);
    if (settings.markedRow && !view.live)
        drawMark(theme, *settings.markedRow, image, mapping, box);
    if (const std::optional<std::size_t> picked = view.marked())
        drawMark(theme, *picked, image, mapping, box);
    if (other)
        drawWipe(view, *other, display, box);
    if (sheet)
        drawSheet(theme, *sheet, mapping, box);

    const ImVec2 pointer = ImGui::GetMousePos();
    if (pointed && view.picture.contains(pointer)) {
        const int x = static_cast<int>(mapping.texelX(pointer.x));
        const int y = static_cast<int>(mapping.texelY(pointer.y));
        const bool wiped = other && pointer.x >= box.min.x + box.width() * settings.wipe;
        const Names values = valuesAt((wiped ? *other : view.data).content, x, y);
        const std::optional<Sheet::Texel> texel = sheet ? sheet->texelAt(x, y) : std::nullopt;
        if (sheet && !texel)
            return;
        if (texel)
            view.offerPick(static_cast<std::size_t>(texel->y) * sheet->layerWidth + texel->x, texel->layer);
        else if (!wiped)
            view.offerPick(static_cast<std::size_t>(y) * image.width + x);
        if (texel && !lessonTakesLeft && ImGui::IsItemClicked() && ImGui::GetIO().KeyCtrl)
            settings.selection.layer = texel->layer;
        const std::string place = texel ? fmt::format("layer {}: {}, {}", texel->layer, texel->x, texel->y)
                                  : image.shape.width > 0
                                      ? fmt::format("{}, {}", x, y)
                                      : fmt::format("[{}]", static_cast<std::size_t>(y) * image.width + x);
        view.readout = place + "  " +
                       (values.empty() && view.data.content.overview->region.step > 1 ? "zoom in for values"
                                                                                      : join(values, " "));
    }
}

} // namespace gpulab
