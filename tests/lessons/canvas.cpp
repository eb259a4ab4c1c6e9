#include "canvas.h"

#include "base/files.h"
#include "base/paths.h"

#include <cmath>

namespace gpulab::test {

Colour hexColour(unsigned hex) {
    return {(hex >> 16 & 255) / 255.0, (hex >> 8 & 255) / 255.0, (hex & 255) / 255.0};
}

Colour operator*(Colour colour, double factor) {
    for (double& channel : colour)
        channel *= factor;
    return colour;
}

Colour mix(Colour a, const Colour& b, double share) {
    for (std::size_t i = 0; i < a.size(); ++i)
        a[i] = std::lerp(a[i], b[i], share);
    return a;
}

const std::vector<std::uint64_t>& glyphs() {
    static const std::vector<std::uint64_t> all = [] {
        const std::string text = readFile(shippedPath("shaders/include/font8x8.h"));
        std::vector<std::uint64_t> found;
        for (auto at = text.find("uint2("); at != std::string::npos; at = text.find("uint2(", at + 1)) {
            const std::uint64_t low = std::stoull(text.substr(at + 6, 10), nullptr, 16);
            const std::uint64_t high = std::stoull(text.substr(text.find(',', at) + 1, 11), nullptr, 16);
            found.push_back(high << 32 | low);
        }
        return found;
    }();
    return all;
}

Canvas::Canvas(int width, int height, const Colour& background)
    : picture_{width, height, std::vector<double>(std::size_t{4} * width * height, 1)} {
    box(0, 0, width, height, background);
}

void Canvas::plot(int x, int y, const Colour& colour) {
    if (x < 0 || y < 0 || x >= picture_.width || y >= picture_.height)
        return;
    for (int channel = 0; channel < 3; ++channel)
        picture_.numbers[(y * picture_.width + x) * 4 + channel] = std::clamp(colour[channel], 0.0, 1.0);
}

void Canvas::box(int left, int top, int width, int height, const Colour& colour) {
    for (int y = top; y < top + height; ++y)
        for (int x = left; x < left + width; ++x)
            plot(x, y, colour);
}

void Canvas::capsule(double x0, double y0, double x1, double y1, double radius, const Colour& colour) {
    const double length = std::hypot(x1 - x0, y1 - y0);
    const int reach = static_cast<int>(radius) + 2;
    for (int y = static_cast<int>(std::min(y0, y1)) - reach; y < std::max(y0, y1) + reach; ++y)
        for (int x = static_cast<int>(std::min(x0, x1)) - reach; x < std::max(x0, x1) + reach; ++x) {
            const double along = (x - x0) * (x1 - x0) + (y - y0) * (y1 - y0);
            const double across = (x - x0) * (y1 - y0) - (y - y0) * (x1 - x0);
            const bool inShaft = along > 0 && along < length * length && std::abs(across) <= radius * length;
            if (inShaft || std::hypot(x - x0, y - y0) <= radius || std::hypot(x - x1, y - y1) <= radius)
                plot(x, y, colour);
        }
}

void Canvas::frame(double left, double top, double right, double bottom, double radius,
                   const Colour& colour) {
    for (const double y : {top, bottom})
        capsule(left, y, right, y, radius, colour);
    for (const double x : {left, right})
        capsule(x, top, x, bottom, radius, colour);
}

void Canvas::text(int left, int top, int size, const std::string& characters, const Colour& colour) {
    for (const char character : characters) {
        for (int row = 0; row < 8; ++row)
            for (int column = 0; column < 8; ++column)
                if ((glyphs().at(character) >> (8 * (7 - row) + column) & 1) != 0)
                    box(left + column * size, top + row * size, size, size, colour);
        left += 8 * size;
    }
}

std::string Canvas::differenceFrom(LessonRun& run, const std::string& texture) const {
    return firstDifference(run.picture({texture}), picture_, 1.01 / 255);
}

} // namespace gpulab::test
