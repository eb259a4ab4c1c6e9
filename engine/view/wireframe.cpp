#include "view/wireframe.h"

#include <algorithm>
#include <cmath>

namespace gpulab {
namespace {

/// Smooth lines and dots. Where they overlap the stronger ink stays, so a shared edge is no bolder.
class Pen {
public:
    Pen(std::vector<std::uint8_t>& ink, const Viewport& viewport)
        : ink_(ink), width_(viewport.width), height_(viewport.height) {}

    /// Returns how many pixels long it is.
    double line(Spot from, Spot to, double width) {
        const bool steep = std::abs(to.y - from.y) > std::abs(to.x - from.x);
        if (steep) {
            std::swap(from.x, from.y);
            std::swap(to.x, to.y);
        }
        if (from.x > to.x)
            std::swap(from, to);
        const double slope = to.x > from.x ? (to.y - from.y) / (to.x - from.x) : 0;
        const double stretch = std::sqrt(1 + slope * slope);
        const double reach = (width + 1) / 2 * stretch;
        const double thinning = 1 / stretch;
        const int last = std::min(floorOf(to.x), (steep ? height_ : width_) - 1);
        const int lastAcross = (steep ? width_ : height_) - 1;
        for (int along = std::max(floorOf(from.x), 0); along <= last; ++along) {
            const double middle = from.y + (along + 0.5 - from.x) * slope - 0.5;
            const int end = std::min(floorOf(middle + reach), lastAcross);
            for (int across = std::max(floorOf(middle - reach) + 1, 0); across <= end; ++across)
                put(steep ? across : along, steep ? along : across,
                    (reach - std::abs(across - middle)) * thinning);
        }
        return to.x - from.x;
    }

    void dot(Spot centre, double radius) {
        if (centre.x < -radius || centre.y < -radius || centre.x > width_ + radius ||
            centre.y > height_ + radius)
            return;
        const int right = std::min(floorOf(centre.x + radius), width_ - 1);
        const int bottom = std::min(floorOf(centre.y + radius), height_ - 1);
        for (int y = std::max(floorOf(centre.y - radius), 0); y <= bottom; ++y)
            for (int x = std::max(floorOf(centre.x - radius), 0); x <= right; ++x) {
                const double dx = x + 0.5 - centre.x;
                const double dy = y + 0.5 - centre.y;
                put(x, y, radius + 0.5 - std::sqrt(dx * dx + dy * dy));
            }
    }

private:
    /// Several times as fast as `std::floor`, for places near the picture.
    static int floorOf(double value) { return static_cast<int>(value + 1024) - 1024; }

    void put(int x, int y, double cover) {
        std::uint8_t& pixel = ink_[static_cast<std::size_t>(y) * width_ + x];
        pixel = std::max(pixel, static_cast<std::uint8_t>(std::clamp(cover, 0.0, 1.0) * 255));
    }

    std::vector<std::uint8_t>& ink_;
    int width_;
    int height_;
};

} // namespace

Drawing drawMesh(const Mesh& mesh, const Viewport& viewport, double lineWidth, double longest) {
    Drawing drawing{std::vector<std::uint8_t>(static_cast<std::size_t>(viewport.width) * viewport.height)};
    Pen pen(drawing.ink, viewport);
    const double pointRadius = lineWidth * (mesh.count() > 2000 ? 1 : 2);
    for (double length = 0; drawing.primitives < mesh.count() && length < longest; ++drawing.primitives) {
        const std::size_t primitive = drawing.primitives;
        if (!mesh.isFinite(primitive))
            continue;
        double size = 0;
        for (int edge = 0; edge < mesh.edges(); ++edge)
            if (const auto line =
                    viewport.clip(mesh.corner(primitive, edge), mesh.corner(primitive, edge + 1)))
                size += pen.line((*line)[0], (*line)[1], lineWidth);
        length += size;
        // Dots would blot out a small outline.
        if (mesh.corners == 1 || size > 24 * lineWidth * mesh.edges())
            for (int i = 0; i < mesh.corners; ++i)
                if (const std::optional<Spot> spot = viewport.project(mesh.corner(primitive, i)))
                    pen.dot(*spot, mesh.corners == 1 ? pointRadius : 2 * lineWidth);
    }
    return drawing;
}

} // namespace gpulab
