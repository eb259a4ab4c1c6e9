#pragma once

#include "view/view_content.h"

#include <array>

/// Primitives in clip space, drawn as outlines on the CPU.
namespace gpulab {

using ClipPosition = std::array<double, 4>;

struct Spot {
    double x = 0;
    double y = 0;
    bool operator==(const Spot&) const = default;
};

/// Where normalised device coordinates land in a picture, whose y runs down.
struct Viewport {
    int width = 0;
    int height = 0;
    Spot origin;      ///< The place of (0, 0).
    double scale = 1; ///< Pixels for one unit.
    bool operator==(const Viewport&) const = default;

    Spot place(Spot device) const { return {origin.x + device.x * scale, origin.y - device.y * scale}; }
    Spot device(Spot pixel) const { return {(pixel.x - origin.x) / scale, (origin.y - pixel.y) / scale}; }
    /// Nothing for a position that is not finite, or has w <= 0.
    std::optional<Spot> project(const ClipPosition& position) const;
    /// The part of a line that lies in front of the eye and within a few pixels of the picture.
    std::optional<std::array<Spot, 2>> clip(const ClipPosition& from, const ClipPosition& to) const;
};

/// A run of whole primitives.
struct Mesh {
    int corners = 1;
    std::size_t first = 0; ///< The number of the first primitive.
    std::vector<ClipPosition> positions;
    std::size_t notFinite = 0; ///< Vertices with a NaN or an infinity; their primitives are left out.
    std::size_t behind = 0;    ///< Vertices with w <= 0.

    std::size_t count() const { return positions.size() / corners; }
    const ClipPosition& corner(std::size_t primitive, int index) const {
        return positions[primitive * corners + index % corners];
    }
    int edges() const { return corners == 3 ? 3 : corners - 1; }
    bool isFinite(std::size_t primitive) const;
};

/// The field named `position`, or else the first vector of floats.
std::optional<Field> positionField(const Layout& element);
/// How many vertices a view asks for at most: whole points, lines and triangles.
std::size_t wireframeVertices(const Layout& element);
/// The whole primitives in `rows` that end before the vertex `end`. A missing z is 0, and a missing w is 1.
Mesh meshOf(const Rows& rows, int corners, std::size_t end);

/// How much of each pixel is covered, from 0 to 255.
struct Drawing {
    std::vector<std::uint8_t> ink;
    std::size_t primitives = 0; ///< The mesh's first so many are in it.
};

/// Stops once its lines add up to `longest` pixels, so that long lines cannot make it slow.
Drawing drawMesh(const Mesh& mesh, const Viewport& viewport, double lineWidth, double longest = 1.5e6);

/// Among the first `count`: the nearest primitive with an outline within `reach`, or else the last triangle
/// around the spot.
std::optional<std::size_t> primitiveAt(const Mesh& mesh, std::size_t count, const Viewport& viewport,
                                       Spot spot, double reach);

} // namespace gpulab
