// What a fragment shader needs beyond a compute kernel.
#include "sim/run/machine.h"
#include "sim/run/simd.h"
#include "sim/run/texels.h"

#include <cmath>

namespace gpulab::sim {
namespace {

float blended(Blend blend, float source, float alpha, float held, bool isAlpha) {
    switch (blend) {
    case Blend::Alpha: return (isAlpha ? source : source * alpha) + held * (1 - alpha);
    case Blend::Min: return std::fmin(source, held);
    case Blend::Max: return std::fmax(source, held);
    default: return source + held;
    }
}

} // namespace

LaneMask Machine::coverTile() {
    const Raster& raster = dispatch_.raster;
    const auto reg = [&](BuiltIn which) {
        const auto found = std::ranges::find(program_.builtIns, which, &std::pair<BuiltIn, Reg>::first);
        return found == program_.builtIns.end() ? 0 : found->second;
    };
    const std::array<const std::uint32_t*, 2> pixel{row(reg(BuiltIn::GlobalId)),
                                                    row(reg(BuiltIn::GlobalId) + 1)};
    // With a `margin` of 1, any pixel of the quad will do.
    const auto covered = [&](int margin) {
        LaneMask inside = threads_;
        for (int axis = 0; axis < 2; ++axis)
            inside = lanesWhere(inside, [=, at = pixel[axis], first = raster.viewport[axis],
                                         end = std::min(raster.viewport[axis] + raster.viewport[axis + 2],
                                                        raster.size[axis])](std::size_t lane) {
                const auto own = static_cast<int>(at[lane]);
                return ((own | margin) >= first) & ((own & ~margin) < end);
            });
        return inside;
    };
    const Reg coordinates = reg(BuiltIn::Coordinates), corner = reg(BuiltIn::Corner),
              helper = reg(BuiltIn::Helper);
    return vectorised([&] {
        real_ = covered(0);
        const auto scale = [&](Reg to, int axis, float start, float step) {
            fill(row(to + axis), threads_, [=, at = pixel[axis]](std::size_t lane) {
                return bitsOf((static_cast<float>(static_cast<int>(at[lane])) + start) / step);
            });
        };
        if (coordinates != 0) {
            const float centre = program_.wholeCentres ? 0 : 0.5F;
            scale(coordinates, 0, centre, 1);
            if (program_.originAtBottom)
                scale(coordinates, 1, static_cast<float>(1 - raster.size[1]) - centre, -1);
            else
                scale(coordinates, 1, centre, 1);
            std::fill_n(row(coordinates + 2), stride_, bitsOf(0.5F));
            std::fill_n(row(coordinates + 3), stride_, bitsOf(1));
        }
        for (int axis = 0; axis < 2 && corner != 0; ++axis)
            scale(corner, axis, 0.5F - static_cast<float>(raster.viewport[axis]),
                  static_cast<float>(raster.viewport[axis + 2]));
        if (helper != 0)
            fill(row(helper), threads_, [&](std::size_t lane) { return real_.has(lane) ? 0U : 1U; });
        return program_.needsHelpers ? covered(1) : real_;
    });
}

// A neighbour that went another way leaves the result undefined. We make it 0.
void Machine::derivative(const Instruction& instruction) {
    const std::size_t step = instruction.detail & 3, kept = instruction.detail & 4 ? ~std::size_t{3} : ~step;
    const std::uint32_t* const values = row(instruction.a);
    std::uint32_t* const result = scratch(1);
    forEachLane(lanes(), [&](std::size_t lane) {
        const std::size_t low = lane & kept, high = low | step;
        result[lane] =
            lanes().has(low) && lanes().has(high) ? bitsOf(asFloat(values[high]) - asFloat(values[low])) : 0;
    });
    assign(row(instruction.to), lanes(), [=](std::size_t lane) { return result[lane]; });
}

void Machine::writeTarget(const Instruction& instruction) {
    const Texel& texel = program_.texels[instruction.detail];
    if (!bound_[texel.object])
        return;
    const Blend blend = dispatch_.raster.blend;
    if (blend == Blend::None)
        return imageStore(instruction);
    const LaneMask& written = locate(texel, AccessKind::Store, instruction.site);
    std::uint32_t *const room = scratch(12), *const colour = room + 8 * stride_;
    fetch(texel, instruction.site, written, colour, room);
    const bool unorm = isUnorm(images_[texel.object]->format->scalar);
    forEachLane(written, [&](std::size_t lane) {
        const auto source = [&](int channel) {
            const float value = asFloat(row(texel.stored[channel])[lane]);
            return unorm ? saturated(value) : value;
        };
        for (int channel = 0; channel < 4; ++channel) {
            std::uint32_t& held = colour[channel * stride_ + lane];
            held = bitsOf(blended(blend, source(channel), source(3), asFloat(held), channel == 3));
        }
    });
    put(texel, instruction.site, written,
        {colour, colour + stride_, colour + 2 * stride_, colour + 3 * stride_}, room);
}

} // namespace gpulab::sim
