#include "ui/views/view_context.h"

namespace gpulab {
namespace {

/// Then a place in the view is not that of an element.
bool isTurned(const Shape& shape, const Selection& selection) {
    return shape.kind == TextureKind::Volume && (selection.axis != 2 || selection.projects);
}

} // namespace

void ViewContext::offerPick(std::size_t element, std::optional<int> layer) const {
    const ResourceInfo* resource = session.resource(settings.probe.resource);
    if (!picks() || !resource)
        return;
    const Shape& shape = resource->shape;
    const std::size_t perLayer = shape.count / shape.layers;
    if (element >= perLayer || isTurned(shape, settings.selection))
        return;
    ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
    if (!ImGui::IsMouseClicked(ImGuiMouseButton_Left))
        return;
    const int chosen = std::clamp(layer.value_or(settings.selection.layer), 0, shape.layers - 1);
    shell.picked = Pick{settings.probe, chosen * perLayer + element};
    if (resource->isTexture)
        shell.picked->texel = {static_cast<int>(element % shape.width),
                               static_cast<int>(element / shape.width)};
}

std::optional<std::size_t> ViewContext::marked() const {
    const ResourceInfo* resource = session.resource(settings.probe.resource);
    if (!live || shell.exporting || !resource || !shell.marked || shell.marked->probe != settings.probe)
        return std::nullopt;
    const std::size_t perLayer = std::max<std::size_t>(resource->shape.count / resource->shape.layers, 1);
    const std::size_t element = shell.marked->element;
    if (isTurned(resource->shape, settings.selection) ||
        (resource->shape.layers > 1 && static_cast<int>(element / perLayer) != settings.selection.layer))
        return std::nullopt;
    return element % perLayer;
}

} // namespace gpulab
