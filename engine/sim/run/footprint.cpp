#include "sim/run/footprint.h"

#include <algorithm>
#include <cmath>

namespace gpulab::sim {
namespace {

/// Which components of a direction run across and down a face, and with which signs.
struct FaceAxes {
    int across, down;
    float acrossSign, downSign;
};
constexpr std::array<FaceAxes, 6> faceAxes{
    {{2, 1, -1, -1}, {2, 1, 1, -1}, {0, 2, 1, 1}, {0, 2, 1, -1}, {0, 1, 1, -1}, {0, 1, -1, -1}}};

int faceOf(const SamplePoint& direction) {
    const float x = std::abs(direction[0]), y = std::abs(direction[1]), z = std::abs(direction[2]);
    const int major = z >= x && z >= y ? 2 : y >= x ? 1 : 0;
    return 2 * major + (direction[major] < 0);
}

SamplePoint onFace(const SamplePoint& direction, int face) {
    const FaceAxes& axes = faceAxes[face];
    const float major = std::abs(direction[face / 2]);
    return {(axes.acrossSign * direction[axes.across] / major + 1) / 2,
            (axes.downSign * direction[axes.down] / major + 1) / 2};
}

/// NaN gives the lowest.
int wholeWithin(float value, int lowest, int highest) {
    return value > static_cast<float>(lowest)
               ? static_cast<int>(std::min(std::floor(value), static_cast<float>(highest)))
               : lowest;
}

/// A texel just past a face's edge lies on the next face.
std::array<int, 3> acrossSeam(std::array<int, 3> texel, int side) {
    const int face = texel[2] % 6;
    const auto centre = [=](int at) { return static_cast<float>(2 * at + 1) / static_cast<float>(side) - 1; };
    SamplePoint direction{};
    direction[face / 2] = face % 2 == 0 ? 1 : -1;
    direction[faceAxes[face].across] = faceAxes[face].acrossSign * centre(texel[0]);
    direction[faceAxes[face].down] = faceAxes[face].downSign * centre(texel[1]);
    const int next = faceOf(direction);
    const SamplePoint at = onFace(direction, next);
    return {wholeWithin(at[0] * static_cast<float>(side), 0, side - 1),
            wholeWithin(at[1] * static_cast<float>(side), 0, side - 1), texel[2] - face + next};
}

/// -1 on the border.
int wrappedIndex(std::int64_t at, int side, Wrap wrap) {
    const auto modulo = [=](int length) { return static_cast<int>((at % length + length) % length); };
    switch (wrap) {
    case Wrap::Repeat: return modulo(side);
    case Wrap::Mirror: return std::min(modulo(2 * side), 2 * side - 1 - modulo(2 * side));
    case Wrap::Border: return at >= 0 && at < side ? static_cast<int>(at) : -1;
    default: return static_cast<int>(std::clamp<std::int64_t>(at, 0, side - 1));
    }
}

/// `at` is on a face, if the image is a cube.
void addLevel(Footprint& footprint, const Image& image, const SamplePoint& at, int layer,
              std::array<int, 3> offset, int number, float weight, Filter filter) {
    constexpr int furthest = 1 << 30;
    const Image::Level level = image.level(number);
    const int axes = std::max(axesOf(image.kind), 2);
    for (int tap = 0; tap < (filter == Filter::Nearest ? 1 : 1 << axes); ++tap) {
        const int corner = filter == Filter::Gather ? std::array{2, 3, 1, 0}.at(tap) : tap;
        std::array<int, 3> texel{0, 0, layer};
        float share = weight;
        for (int axis = 0; axis < axes; ++axis) {
            const int side = level.sides[axis], second = corner >> axis & 1;
            const float position =
                at[axis] * static_cast<float>(side) - (filter == Filter::Nearest ? 0 : 0.5F);
            const float fraction = std::isfinite(position) ? position - std::floor(position) : 0;
            share *= filter != Filter::Linear ? 1 : second != 0 ? fraction : 1 - fraction;
            texel[axis] = isCube(image.kind)
                              ? wholeWithin(position, -1, side - 1) + second
                              : wrappedIndex(std::int64_t{wholeWithin(position, -furthest, furthest)} +
                                                 offset[axis] + second,
                                             side, image.wrap);
        }
        if (isCube(image.kind) &&
            (std::min(texel[0], texel[1]) < 0 || std::max(texel[0], texel[1]) >= level.sides[0]))
            texel = acrossSeam(texel, level.sides[0]);
        Footprint::Tap& added = footprint.taps[footprint.count++] = {.weight = share};
        if (std::ranges::min(texel) >= 0 && share != 0)
            added.texel = level.firstTexel +
                          (static_cast<std::size_t>(texel[2]) * level.sides[1] + texel[1]) * level.sides[0] +
                          texel[0];
    }
}

} // namespace

float levelOfDetail(const Image& image, const SamplePoint& at, const SamplePoint& stepX,
                    const SamplePoint& stepY) {
    const auto squaredLength = [&](SamplePoint step) {
        if (isCube(image.kind)) {
            std::ranges::transform(at, step, step.begin(), std::plus());
            std::ranges::transform(onFace(step, faceOf(at)), onFace(at, faceOf(at)), step.begin(),
                                   std::minus());
        }
        float sum = 0;
        for (int axis = 0; axis < axesOf(image.kind); ++axis)
            sum += std::pow(step[axis] * static_cast<float>(image.level(0).sides[axis]), 2.0F);
        return sum;
    };
    return std::log2(std::max(squaredLength(stepX), squaredLength(stepY))) / 2;
}

Footprint footprintOf(const Image& image, const SamplePoint& at, std::array<int, 3> offset, float level,
                      Filter filter) {
    const bool cube = isCube(image.kind);
    const SamplePoint place = cube ? onFace(at, faceOf(at)) : at;
    const int layer = cube ? 6 * wholeWithin(std::rint(at[3]), 0, image.layers / 6 - 1) + faceOf(at)
                           : wholeWithin(std::rint(at[2]), 0, image.layers - 1);
    const int last = image.levels - 1;
    const int first = wholeWithin(filter == Filter::Linear ? level : std::ceil(level - 0.5F), 0, last);
    const float next =
        filter == Filter::Linear && level > 0 && first < last ? level - static_cast<float>(first) : 0;
    Footprint footprint;
    addLevel(footprint, image, place, layer, offset, first, 1 - next, filter);
    if (next > 0)
        addLevel(footprint, image, place, layer, offset, first + 1, next, filter);
    return footprint;
}

} // namespace gpulab::sim
