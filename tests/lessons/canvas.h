#pragma once

#include "lesson_run.h"

#include <array>

namespace gpulab::test {

using Colour = std::array<double, 3>;

Colour hexColour(unsigned hex);
Colour operator*(Colour colour, double factor);
Colour mix(Colour a, const Colour& b, double share);

/// The 64 bits of each ASCII character in the shipped font.
const std::vector<std::uint64_t>& glyphs();

/// Draws on the CPU what a kernel should draw. Everything is clipped.
class Canvas {
public:
    Canvas(int width, int height, const Colour& background);

    void plot(int x, int y, const Colour& colour);
    void box(int left, int top, int width, int height, const Colour& colour);
    /// Every pixel at most `radius` from the segment.
    void capsule(double x0, double y0, double x1, double y1, double radius, const Colour& colour);
    void frame(double left, double top, double right, double bottom, double radius, const Colour& colour);
    void text(int left, int top, int size, const std::string& characters, const Colour& colour);

    /// The first difference of more than an 8-bit step from the texture; "" if there is none.
    std::string differenceFrom(LessonRun& run, const std::string& texture = "RenderTarget") const;

private:
    Picture picture_;
};

} // namespace gpulab::test
