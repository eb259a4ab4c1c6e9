#include "ui/views/view_context.h"

#include <cmath>

namespace gpulab {
namespace {

/// The share of the view's shorter side that clip space fills before any zoom.
constexpr double frameShare = 0.86;

Viewport viewportOf(const Camera& camera, const Box& box) {
    const double scale = std::min(box.width(), box.height()) * frameShare * camera.zoom / 2;
    const int width = static_cast<int>(box.width());
    const int height = static_cast<int>(box.height());
    return {width,
            height,
            {width / 2.0 - (2 * camera.x - 1) * scale, height / 2.0 - (2 * camera.y - 1) * scale},
            scale};
}

ImVec2 onScreen(const Box& box, Spot spot) {
    constexpr double far = 1e4;
    return box.min + ImVec2(std::clamp(spot.x, -far, far), std::clamp(spot.y, -far, far));
}

void zoomAndPan(Camera& camera, const Box& box, Spot pointer) {
    const ImGuiIO& io = ImGui::GetIO();
    const Viewport before = viewportOf(camera, box);
    if (ImGui::IsItemActive() && !ImGui::IsItemActivated()) {
        camera.x -= io.MouseDelta.x / (2 * before.scale);
        camera.y -= io.MouseDelta.y / (2 * before.scale);
    }
    if (ImGui::IsItemHovered() && io.MouseWheel != 0) {
        const double zoom = std::clamp(camera.zoom * std::pow(1.3, io.MouseWheel), 0.01, 1e5);
        const Spot under = before.device(pointer);
        camera.x = std::lerp((under.x + 1) / 2, camera.x, camera.zoom / zoom);
        camera.y = std::lerp((1 - under.y) / 2, camera.y, camera.zoom / zoom);
        camera.zoom = zoom;
    }
    if (ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left))
        camera = {};
}

void drawClipFrame(const Theme& theme, const Viewport& viewport, const Box& box) {
    const auto pixel = [&](Spot device) {
        const ImVec2 position = onScreen(box, viewport.place(device));
        return ImVec2(std::round(position.x), std::round(position.y));
    };
    const Box frame{pixel({-1, 1}), pixel({1, -1})};
    const ImVec2 origin = pixel({0, 0});
    const float line = theme.px(1);
    fill(frame, theme.colours.code);
    const ImU32 axis = faded(theme.colours.dimText, 0.18F);
    fill({{frame.min.x, origin.y}, {frame.max.x, origin.y + line}}, axis);
    fill({{origin.x, frame.min.y}, {origin.x + line, frame.max.y}}, axis);
    ImGui::GetWindowDrawList()->AddRect(frame.min, frame.max, faded(theme.colours.dimText, 0.7F), 0, 0, line);
    // Above and below the frame, or beside it, wherever the view has room.
    const bool beside = box.width() > box.height() + theme.px(70);
    const ImVec2 gap = beside ? ImVec2(theme.px(5), 0) : ImVec2(0, -theme.px(2));
    if (frame.width() > theme.px(80)) {
        drawText(theme.small, ImVec2(frame.max.x, frame.min.y) + gap, theme.colours.dimText, "1, 1",
                 beside ? ImVec2(0, 0) : ImVec2(1, 1));
        drawText(theme.small, ImVec2(frame.min.x, frame.max.y) - gap, theme.colours.dimText, "-1, -1",
                 beside ? ImVec2(1, 1) : ImVec2(0, 0));
    }
}

void pointOut(const Theme& theme, const Mesh& mesh, std::size_t primitive, const Viewport& viewport,
              const Box& box) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const ImU32 colour = theme.colours.warning;
    for (int edge = 0; edge < mesh.edges(); ++edge)
        if (const auto line = viewport.clip(mesh.corner(primitive, edge), mesh.corner(primitive, edge + 1)))
            list.AddLine(onScreen(box, (*line)[0]), onScreen(box, (*line)[1]), colour, theme.px(2));
    for (int i = 0; i < mesh.corners; ++i)
        if (const std::optional<Spot> spot = viewport.project(mesh.corner(primitive, i)))
            list.AddCircleFilled(onScreen(box, *spot), theme.px(3.5F), colour);
}

void describe(const Theme& theme, const Mesh& mesh, std::size_t primitive) {
    const std::size_t number = mesh.first + primitive;
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {theme.px(8), theme.px(6)});
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, theme.px(2)});
    ImGui::BeginTooltip();
    {
        const FontScope font(theme.smallMono);
        const std::size_t digits = std::max<std::size_t>(formatCount((number + 1) * mesh.corners).size(), 6);
        const auto row = [&](const std::string& first, const Names& rest) {
            return fmt::format("{:>{}}{:>9}{:>9}{:>9}{:>9}", first, digits, rest[0], rest[1], rest[2],
                               rest[3]);
        };
        label(theme.colours.warning, primitiveName(mesh.corners) + (" " + formatCount(number)));
        label(theme.colours.dimText, row("vertex", {"x", "y", "z", "w"}));
        for (int i = 0; i < mesh.corners; ++i) {
            Names numbers;
            for (const double value : mesh.corner(primitive, i))
                numbers.push_back(shortNumber(value));
            label(theme.colours.text, row(formatCount(number * mesh.corners + i), numbers));
        }
    }
    ImGui::EndTooltip();
    ImGui::PopStyleVar(2);
}

void drawNotes(ViewContext& view, std::size_t total) {
    const WireframePicture& picture = view.pictures.wireframe;
    const Mesh& mesh = picture.mesh();
    if (picture.drawn() < total && picture.drawn() > 0)
        view.notes.push_back(fmt::format("{}s {} to {} of {}", primitiveName(mesh.corners),
                                         formatCount(mesh.first),
                                         formatCount(mesh.first + picture.drawn() - 1), formatCount(total)));
    if (mesh.notFinite > 0)
        view.notes.push_back("vertices not finite: " + formatCount(mesh.notFinite));
    if (mesh.behind > 0)
        view.notes.push_back("vertices with w <= 0: " + formatCount(mesh.behind));
    if (total == 0)
        view.notes.emplace_back("nothing was emitted");
}

} // namespace

Primitives primitivesOf(const ViewContext& view) {
    const CaptureReport* capture = view.session.capture(view.settings.probe);
    const ResourceInfo& resource = *view.session.resource(view.settings.probe.resource);
    return {resource.primitiveVertices > 0 ? resource.primitiveVertices : view.settings.corners,
            capture ? std::min<std::size_t>(capture->vertices, resource.shape.count) : resource.shape.count};
}

void drawWireframe(ViewContext& view, const Box& box) {
    const Theme& theme = view.theme();
    ViewSettings& settings = view.settings;
    const Layout& element = view.summary().shape.element;
    if (!positionField(element)) {
        settings.excerpt = {};
        return drawMessage(theme, box, "A wireframe needs positions: a vec2, vec3 or vec4 in each element.");
    }
    const Primitives primitives = primitivesOf(view);
    settings.firstPrimitive =
        std::min(settings.firstPrimitive, std::max<std::size_t>(primitives.count(), 1) - 1);
    settings.excerpt = {.first = settings.firstPrimitive * primitives.corners,
                        .count = wireframeVertices(element)};

    ImGui::SetCursorScreenPos(box.min);
    ImGui::InvisibleButton("wireframe", box.size(),
                           ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                               ImGuiButtonFlags_MouseButtonMiddle);
    const Spot pointer{ImGui::GetMousePos().x - box.min.x, ImGui::GetMousePos().y - box.min.y};
    zoomAndPan(settings.wireCamera, box, pointer);
    const Viewport viewport = viewportOf(settings.wireCamera, box);
    drawClipFrame(theme, viewport, box);
    if (!view.data.content.rows)
        return;

    WireframePicture& wire = view.pictures.wireframe;
    const Picture& picture = wire.of(*view.data.content.rows, view.data.rowsVersion, primitives.corners,
                                     primitives.vertices, viewport, theme.px(1));
    ImGui::GetWindowDrawList()->AddImage(picture.id(), box.min, box.min + picture.size(), {0, 0}, {1, 1},
                                         theme.colours.accent);
    drawNotes(view, primitives.count());
    if (view.shell.exporting)
        return;

    const Mesh& mesh = wire.mesh();
    if (settings.markedRow && *settings.markedRow / mesh.corners - mesh.first < wire.drawn())
        pointOut(theme, mesh, *settings.markedRow / mesh.corners - mesh.first, viewport, box);
    if (!ImGui::IsItemHovered())
        return;
    const Spot device = viewport.device(pointer);
    view.readout = fmt::format("{}, {}", shortNumber(device.x), shortNumber(device.y));
    if (ImGui::IsItemActive())
        return;
    const auto primitive = primitiveAt(mesh, wire.drawn(), viewport, pointer, theme.px(5));
    if (primitive) {
        pointOut(theme, mesh, *primitive, viewport, box);
        describe(theme, mesh, *primitive);
    }
    // A click marks it, here and in the table.
    if (ImGui::IsItemDeactivated() && ImGui::GetIO().MouseDragMaxDistanceSqr[ImGuiMouseButton_Left] < 9 &&
        ImGui::IsMouseReleased(ImGuiMouseButton_Left)) {
        settings.markedRow =
            primitive ? std::optional((mesh.first + *primitive) * mesh.corners) : std::nullopt;
        settings.firstRow = static_cast<double>(settings.markedRow.value_or(0));
    }
}

} // namespace gpulab
