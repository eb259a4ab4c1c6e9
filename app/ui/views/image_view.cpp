#include "ui/views/image_paint.h"

#include <cmath>

namespace gpulab {
namespace {

double fittingScale(const Box& box, const ViewSummary& image) {
    return std::min<double>(box.width() / image.width, box.height() / image.height);
}

TexelMapping mappingOf(const Camera& camera, const Box& box, const ViewSummary& image) {
    const double scale = fittingScale(box, image) * camera.zoom;
    return {scale, std::round(box.centre().x - camera.x * image.width * scale),
            std::round(box.centre().y - camera.y * image.height * scale)};
}

std::optional<Region> detailNeeded(const TexelMapping& mapping, const Box& box, const ViewSummary& image) {
    const int step = std::max(1, static_cast<int>(1 / mapping.scale));
    if (step >= overviewRegion(image.width, image.height, overviewSide).step)
        return std::nullopt;
    // Coarse edges, so that a small pan asks for nothing new.
    Region region = visibleRegion(mapping, box, image, 64 * step);
    region.step = step;
    return region;
}

void zoomAndPan(ViewContext& view, const Box& box, bool lessonTakesLeft) {
    const ImGuiIO& io = ImGui::GetIO();
    const ViewSummary& image = view.summary();
    Camera& camera = view.camera;
    const TexelMapping before = mappingOf(camera, box, image);
    const bool otherButton =
        ImGui::IsMouseDown(ImGuiMouseButton_Right) || ImGui::IsMouseDown(ImGuiMouseButton_Middle);
    // A lesson that reads all three buttons shares them only once there is something to pan to.
    const bool pans =
        !lessonTakesLeft || (otherButton && (camera.zoom > 1 || !view.session.lesson().usesKeys));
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

void feedMouse(Mouse& mouse, const TexelMapping& mapping, const std::optional<Sheet>& sheet) {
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

Buttons heldButtons(const ViewContext& view) {
    Document* document = view.session.documents.current();
    const bool editing = document && document->editor().focused() && view.shell.maximised != PaneId::Views;
    Buttons held = editing || ImGui::GetIO().WantTextInput ? 0 : view.shell.heldKeys;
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
    if (settings.compare != ViewSettings::Compare::Wipe || settings.other >= view.session.views.size())
        return nullptr;
    const ViewData& other = view.session.viewData(settings.other);
    return other.content.overview && other.content.summary ? &other : nullptr;
}

void drawWipe(ViewContext& view, const ViewData& other, const Display& display, const Box& box) {
    const Theme& theme = view.theme();
    Box right = box;
    right.cutLeft(std::round(box.width() * view.settings.wipe));
    const TexelMapping mapping = mappingOf(view.camera, box, *other.content.summary);
    fill(right, theme.colours.code);
    drawPatches(other, view.pictures.wipeOverview, view.pictures.wipeDetail, display, mapping, right,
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
        view.live && (view.session.lesson().usesMouse || view.session.lesson().usesKeys);
    // A press that picks stays out of the lesson's sight until it ends.
    bool& pressPicks = *ImGui::GetStateStorage()->GetBoolRef(ImGui::GetID("picks"));
    if (!ImGui::IsItemActive() || ImGui::IsItemActivated())
        pressPicks = view.picks();
    const bool picking = pressPicks && ImGui::IsItemActive() && ImGui::IsMouseDown(ImGuiMouseButton_Left);
    if (!picking)
        zoomAndPan(view, box, lessonTakesLeft);
    const TexelMapping mapping = mappingOf(view.camera, box, image);
    if (pointed && lessonTakesLeft && !picking)
        feedMouse(view.session.playback.mouse, mapping, Sheet::in(image));
    if (pointed && view.live && !picking)
        view.shell.heldOverPicture = heldButtons(view);
    settings.excerpt.detail = detailNeeded(mapping, box, image);

    const Display display = displayOf(settings, image);
    view.picture = Box{mapping.toScreen(0, 0), mapping.toScreen(image.width, image.height)}.within(box);
    drawPatches(view.data, view.pictures.overview, view.pictures.detail, display, mapping, box,
                theme.colours.panel);
    drawValues(theme, view.data, mapping, box);
    const std::optional<Sheet> sheet = Sheet::in(image);
    if (settings.markedRow && !view.live)
        drawTexelMark(theme, *settings.markedRow, image, mapping, box);
    if (const std::optional<std::size_t> picked = view.marked())
        drawTexelMark(theme, *picked, image, mapping, box);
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
        const std::string position =
            texel ? fmt::format("{}: {}, {}", layerName(image.shape, texel->layer, settings.selection.axis),
                                texel->x, texel->y)
            : image.shape.width > 0 ? fmt::format("{}, {}", x, y)
                                    : fmt::format("[{}]", static_cast<std::size_t>(y) * image.width + x);
        view.readout = position + "  " +
                       (values.empty() && view.data.content.overview->region.step > 1 ? "zoom in for values"
                                                                                      : join(values, " "));
    }
}

} // namespace gpulab
