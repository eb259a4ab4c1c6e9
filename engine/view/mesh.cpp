#include "view/wireframe.h"

#include <algorithm>
#include <cmath>

namespace gpulab {
namespace {

bool allFinite(const ClipPosition& position) {
    return std::ranges::all_of(position, [](double value) { return std::isfinite(value); });
}

double distanceToLine(Spot spot, Spot from, Spot to) {
    const double dx = to.x - from.x;
    const double dy = to.y - from.y;
    const double squared = dx * dx + dy * dy;
    const double along =
        squared > 0 ? std::clamp(((spot.x - from.x) * dx + (spot.y - from.y) * dy) / squared, 0.0, 1.0) : 0;
    const double x = from.x + along * dx - spot.x;
    const double y = from.y + along * dy - spot.y;
    return std::sqrt(x * x + y * y);
}

/// Works on (x, y, w) with no divide, so it holds for a triangle that reaches behind the eye too.
bool surrounds(const Mesh& mesh, std::size_t triangle, Spot device) {
    std::array<double, 3> sides{};
    double volume = 0;
    for (int i = 0; i < 3; ++i) {
        const ClipPosition& a = mesh.corner(triangle, i + 1);
        const ClipPosition& b = mesh.corner(triangle, i + 2);
        const double area = a[0] * b[1] - a[1] * b[0];
        sides[i] = (a[1] * b[3] - a[3] * b[1]) * device.x + (a[3] * b[0] - a[0] * b[3]) * device.y + area;
        volume += area * mesh.corner(triangle, i)[3];
    }
    return std::ranges::all_of(sides, [&](double side) { return side * volume > 0; });
}

} // namespace

std::optional<Spot> Viewport::project(const ClipPosition& position) const {
    if (!allFinite(position) || position[3] <= 0)
        return std::nullopt;
    return place({position[0] / position[3], position[1] / position[3]});
}

std::optional<std::array<Spot, 2>> Viewport::clip(const ClipPosition& from, const ClipPosition& to) const {
    if (!allFinite(from) || !allFinite(to))
        return std::nullopt;
    constexpr double margin = 8;
    const Spot low = device({-margin, height + margin});
    const Spot high = device({width + margin, -margin});
    // Before the divide, as a GPU does it: the four planes together also keep w positive.
    const auto distances = [&](const ClipPosition& p) {
        return std::array{p[0] - low.x * p[3], high.x * p[3] - p[0], p[1] - low.y * p[3],
                          high.y * p[3] - p[1]};
    };
    std::array ends{from, to};
    for (std::size_t plane = 0; plane < 4; ++plane) {
        const std::array inside{distances(ends[0])[plane], distances(ends[1])[plane]};
        if (inside[0] < 0 && inside[1] < 0)
            return std::nullopt;
        if (inside[0] >= 0 && inside[1] >= 0)
            continue;
        // From the end that stays, so that a very distant other end costs no precision.
        const std::size_t kept = inside[0] < 0;
        const double share = inside[kept] / (inside[kept] - inside[1 - kept]);
        for (std::size_t c = 0; c < 4; ++c)
            ends[1 - kept][c] = ends[kept][c] + share * (ends[1 - kept][c] - ends[kept][c]);
    }
    std::array<Spot, 2> line;
    for (std::size_t i = 0; i < 2; ++i) {
        const std::optional<Spot> spot = project(ends[i]);
        if (!spot)
            return std::nullopt;
        line[i] = {std::clamp(spot->x, -margin, width + margin),
                   std::clamp(spot->y, -margin, height + margin)};
    }
    return line;
}

bool Mesh::isFinite(std::size_t primitive) const {
    for (int i = 0; i < corners; ++i)
        if (!allFinite(corner(primitive, i)))
            return false;
    return true;
}

std::optional<Field> positionField(const Layout& element) {
    std::optional<Field> found;
    for (const Field& field : fieldsOf(element))
        if (field.components > 1 && (field.scalar == Scalar::F32 || field.scalar == Scalar::F64) &&
            (!found || field.path == "position"))
            found = field;
    return found;
}

std::size_t wireframeVertices(const Layout& element) {
    constexpr std::size_t mostBytes = std::size_t{4} << 20;
    return std::clamp<std::size_t>(mostBytes / element.size / 6, 1, 10000) * 6;
}

Mesh meshOf(const Rows& rows, int corners, std::size_t end) {
    Mesh mesh{corners, (rows.first + corners - 1) / corners};
    const std::optional<Field> field = positionField(rows.elements.shape.element);
    end = std::min(end, rows.first + rows.elements.shape.count) / corners * corners;
    for (std::size_t vertex = mesh.first * corners; field && vertex < end; ++vertex) {
        const char* at = rows.elements.at(vertex - rows.first) + field->offset;
        ClipPosition& position = mesh.positions.emplace_back(ClipPosition{0, 0, 0, 1});
        for (int c = 0; c < field->components; ++c)
            position[c] = loadScalar(field->scalar, at + c * field->componentStride);
        mesh.notFinite += !allFinite(position);
        mesh.behind += allFinite(position) && position[3] <= 0;
    }
    return mesh;
}

std::optional<std::size_t> primitiveAt(const Mesh& mesh, std::size_t count, const Viewport& viewport,
                                       Spot spot, double reach) {
    std::optional<std::size_t> nearest;
    std::optional<std::size_t> around;
    double least = reach;
    for (std::size_t primitive = 0; primitive < std::min(count, mesh.count()); ++primitive) {
        if (!mesh.isFinite(primitive))
            continue;
        const bool inside = mesh.corners == 3 && surrounds(mesh, primitive, viewport.device(spot));
        if (inside)
            around = primitive;
        for (int edge = 0; edge < std::max(mesh.edges(), 1); ++edge) {
            const auto line = viewport.clip(mesh.corner(primitive, edge), mesh.corner(primitive, edge + 1));
            // Of two triangles that share an edge, the one that the spot is in.
            const double distance =
                line ? distanceToLine(spot, (*line)[0], (*line)[1]) - inside * 0.01 : reach;
            if (distance < least) {
                least = distance;
                nearest = primitive;
            }
        }
    }
    return nearest ? nearest : around;
}

} // namespace gpulab
