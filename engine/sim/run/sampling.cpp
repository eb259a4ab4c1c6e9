#include "sim/run/footprint.h"
#include "sim/run/machine.h"
#include "sim/run/simd.h"
#include "sim/run/texels.h"

#include <cmath>

namespace gpulab::sim {
namespace {

constexpr std::uint32_t onBorder = ~0U;

/// Along one axis: the texels before and after each coordinate, and the second one's share of a linear
/// filter.
struct Taps {
    std::array<std::uint32_t*, 2> at;
    std::uint32_t* weight;
};

template <class Wrapped>
void findTaps(const Taps& taps, const std::uint32_t* coordinates, const std::uint32_t* offsets, int size,
              bool footprint, const LaneMask& lanes, Wrapped wrapped) {
    const auto position = [=, scale = static_cast<float>(size),
                           half = footprint ? 0.5F : 0.0F](std::size_t lane) {
        const float exact = asFloat(coordinates[lane]) * scale - half;
        const float number = std::isnan(exact) ? 0 : exact;
        const float above = number > -1e15F ? number : -1e15F;
        return above < 1e15F ? above : 1e15F;
    };
    fill(taps.weight, lanes,
         [=](std::size_t lane) { return bitsOf(position(lane) - std::floor(position(lane))); });
    for (int second = 0; second <= footprint; ++second)
        fill(taps.at[second], lanes, [=](std::size_t lane) {
            const double at = static_cast<double>(std::floor(position(lane))) +
                              static_cast<std::int32_t>(offsets[lane]) + second;
            return static_cast<std::uint32_t>(
                static_cast<std::int32_t>(wrapped(at, static_cast<double>(size))));
        });
}

void findTaps(const Taps& taps, const std::uint32_t* coordinates, const std::uint32_t* offsets, int size,
              bool footprint, const LaneMask& lanes, Wrap wrap) {
    const auto find = [&](auto wrapped) {
        vectorised([&] { findTaps(taps, coordinates, offsets, size, footprint, lanes, wrapped); });
    };
    switch (wrap) {
    case Wrap::Clamp:
        return find([](double at, double side) {
            const double positive = at > 0 ? at : 0;
            return positive < side - 1 ? positive : side - 1;
        });
    case Wrap::Repeat: return find([](double at, double side) { return at - std::floor(at / side) * side; });
    case Wrap::Mirror:
        return find([](double at, double side) {
            const double inPair = at - std::floor(at / (2 * side)) * 2 * side;
            return inPair < side ? inPair : 2 * side - 1 - inPair;
        });
    case Wrap::Border:
        return find([](double at, double side) { return ((at >= 0) & (at < side)) ? at : -1.0; });
    }
}

} // namespace

void Machine::sample(const Instruction& instruction) {
    const Texel& texel = program_.texels[instruction.detail];
    requireBound(texel.object, instruction.site);
    const Image& image = *images_[texel.object];
    if (image.kind >= TextureKind::Volume || (image.mipmaps && texel.level != Texel::Level::First))
        return sampleByLane(instruction);
    const bool gathers = instruction.op == Op::Gather;
    const bool blends = !gathers && image.linear && !isInteger(image.format->scalar);
    const bool footprint = gathers || blends;

    std::uint32_t* const room = scratch(16);
    const auto spare = [&](std::size_t index) { return room + index * stride_; };
    const Taps x{{spare(0), spare(1)}, spare(2)}, y{{spare(3), spare(4)}, spare(5)};
    std::uint32_t *const layer = spare(6), *const weight = spare(7);
    findTaps(x, row(texel.coordinates[0]), row(texel.offset[0]), image.width, footprint, lanes(), image.wrap);
    findTaps(y, row(texel.coordinates[1]), row(texel.offset[1]), image.height, footprint, lanes(),
             image.wrap);
    vectorised([&] {
        fill(layer, lanes(),
             [given = row(texel.coordinates.size() > 2 ? texel.coordinates[2] : 0),
              last = static_cast<float>(image.layers - 1)](std::size_t lane) {
                 const float nearest = std::rint(asFloat(given[lane])), positive = nearest > 0 ? nearest : 0;
                 return static_cast<std::uint32_t>(
                     static_cast<std::int32_t>(positive < last ? positive : last));
             });
    });
    if (blends)
        clear(instruction.to, 4);

    // A gather lists its corners from the upper left, and ends with the one that a nearest sample takes.
    for (int corner = footprint ? 0 : 3; corner < 4; ++corner) {
        const bool right = corner == 1 || corner == 2, up = corner < 2;
        const std::uint32_t *const column = x.at[right], *const line = y.at[up];
        const LaneMask inside = vectorised([&] {
            fill(offsets_.data(), lanes(),
                 [=, width = static_cast<std::uint32_t>(image.width),
                  height = static_cast<std::uint32_t>(image.height),
                  bytes = static_cast<std::uint32_t>(image.texelBytes())](std::size_t lane) {
                     return ((layer[lane] * height + line[lane]) * width + column[lane]) * bytes;
                 });
            fill(weight, lanes(), [=](std::size_t lane) {
                const float across = asFloat(x.weight[lane]), down = asFloat(y.weight[lane]);
                return bitsOf(blends ? (right ? across : 1 - across) * (up ? down : 1 - down) : 1);
            });
            return lanesWhere(lanes(), [=](std::size_t lane) {
                return (column[lane] != onBorder) & (line[lane] != onBorder) & (weight[lane] != 0);
            });
        });
        addTap(instruction, inside, blends ? weight : nullptr, corner, spare(8));
    }
}

void Machine::addTap(const Instruction& instruction, const LaneMask& inside, const std::uint32_t* weight,
                     int corner, std::uint32_t* room) {
    const Texel& texel = program_.texels[instruction.detail];
    const Image& image = *images_[texel.object];
    const bool gathers = instruction.op == Op::Gather;
    std::uint32_t *const colour = room, *const stored = room + 4 * stride_;
    if (inside.count < lanes().count) {
        std::fill_n(stored, 4 * stride_, 0);
        TexelRows{image, lanes(), stride_}.unpack(stored, colour);
    }
    fetch(texel, instruction.site, inside, colour, stored);
    vectorised([&] {
        if (texel.compares)
            fill(colour, lanes(), [=, depth = row(instruction.a), passes = image.passes](std::size_t lane) {
                const float given = asFloat(depth[lane]), held = asFloat(colour[lane]);
                return bitsOf((passes & (given < held ? 1 : given == held ? 2 : 4)) != 0 ? 1 : 0);
            });
        for (int channel = 0; channel < (gathers ? 1 : 4); ++channel) {
            std::uint32_t* const to = row(instruction.to + (gathers ? corner : channel));
            const std::uint32_t* const from = colour + (gathers ? texel.component : channel) * stride_;
            if (weight)
                assign(to, lanes(), [=](std::size_t lane) {
                    return bitsOf(asFloat(to[lane]) + asFloat(weight[lane]) * asFloat(from[lane]));
                });
            else
                assign(to, lanes(), [=](std::size_t lane) { return from[lane]; });
        }
    });
    steps_ += std::uint64_t{32} * lanes().count;
}

void Machine::sampleByLane(const Instruction& instruction) {
    const Texel& texel = program_.texels[instruction.detail];
    const Image& image = *images_[texel.object];
    const bool gathers = instruction.op == Op::Gather,
               blends = !gathers && image.linear && !isInteger(image.format->scalar);
    const auto pointOf = [&](std::span<const Reg> regs, std::size_t lane) {
        SamplePoint point{};
        std::ranges::transform(regs, point.begin(), [&](Reg reg) { return asFloat(row(reg)[lane]); });
        return point;
    };
    std::vector<Footprint> footprints(stride_);
    std::size_t taps = 0;
    for (const Lane lane : active()) {
        const SamplePoint at = pointOf(texel.coordinates, lane);
        const auto slope = [&](std::uint32_t along) {
            if (texel.level == Texel::Level::FromGradients)
                return pointOf(std::span(texel.stored).subspan(along == 1 ? 0 : 3, 3), lane);
            SamplePoint step = pointOf(texel.coordinates, lane | along);
            std::ranges::transform(step, pointOf(texel.coordinates, lane & ~along), step.begin(),
                                   std::minus());
            return step;
        };
        const float level =
            !image.mipmaps
                ? 0
                : asFloat(row(instruction.b)[lane]) +
                      (texel.level > Texel::Level::Given ? levelOfDetail(image, at, slope(1), slope(2)) : 0);
        std::array<int, 3> offset{};
        std::ranges::transform(texel.offset, offset.begin(),
                               [&](Reg reg) { return static_cast<int>(row(reg)[lane]); });
        footprints[lane] = footprintOf(image, at, offset, level,
                                       gathers  ? Filter::Gather
                                       : blends ? Filter::Linear
                                                : Filter::Nearest);
        taps = std::max(taps, footprints[lane].count);
    }
    if (blends)
        clear(instruction.to, 4);
    std::uint32_t* const weight = scratch(9);
    for (std::size_t tap = 0; tap < taps; ++tap) {
        forEachLane(lanes(), [&](std::size_t lane) {
            offsets_[lane] =
                static_cast<std::uint32_t>(footprints[lane].taps[tap].texel.value_or(0) * image.texelBytes());
            weight[lane] = bitsOf(footprints[lane].taps[tap].weight);
        });
        addTap(instruction,
               lanesWhere(lanes(),
                          [&](std::size_t lane) { return footprints[lane].taps[tap].texel.has_value(); }),
               blends ? weight : nullptr, static_cast<int>(tap), weight + stride_);
    }
}

} // namespace gpulab::sim
