#include "sim/run/machine.h"
#include "sim/run/simd.h"
#include "sim/run/texels.h"

#include <fmt/format.h>
#include <utility>

namespace gpulab::sim {

Image::Level Image::level(int number) const {
    Level found{{width, height, layers}};
    for (int next = 1; next <= number; ++next)
        found = {sidesAtLevel({width, height, layers}, kind, next),
                 found.firstTexel +
                     static_cast<std::size_t>(found.sides[0]) * found.sides[1] * found.sides[2]};
    return found;
}

const LaneMask& Machine::locate(const Texel& texel, AccessKind kind, SiteId site) {
    requireBound(texel.object, site);
    return locate(texel, kind, site, accessors(kind, texel.object), 0);
}

const LaneMask& Machine::locate(const Texel& texel, AccessKind kind, SiteId site, const LaneMask& lanes,
                                int level) {
    const Image& image = *images_[texel.object];
    const bool layered = texel.coordinates.size() > 2;
    const Image::Level own = image.level(level);
    const auto sides = std::bit_cast<Uint3>(own.sides);
    const auto first = static_cast<std::uint32_t>(own.firstTexel);
    // Register 0 is never written, so it gives the layer of a flat image.
    const std::uint32_t *x = row(texel.coordinates[0]), *y = row(texel.coordinates[1]),
                        *layer = row(layered ? texel.coordinates[2] : 0);
    const auto outside = [=](std::size_t lane) {
        const bool pastX = x[lane] >= sides[0], pastY = y[lane] >= sides[1],
                   pastLayer = layer[lane] >= sides[2];
        return pastX | pastY | pastLayer;
    };
    steps_ += std::uint64_t{16} * lanes.count;
    if (!vectorised([&, bytes = static_cast<std::uint32_t>(image.texelBytes())] {
            fill(offsets_.data(), lanes, [=](std::size_t lane) {
                return (first + (layer[lane] * sides[1] + y[lane]) * sides[0] + x[lane]) * bytes;
            });
            return anyLane(lanes, outside);
        }))
        return lanes; // NOLINT(bugprone-return-const-ref-from-parameter): no caller passes a temporary.

    const auto position = [=](Lane lane) {
        return std::array<std::int64_t, 3>{static_cast<std::int32_t>(x[lane]),
                                           static_cast<std::int32_t>(y[lane]),
                                           static_cast<std::int32_t>(layer[lane])};
    };
    const auto element = [&](Lane lane) {
        const auto at = position(lane);
        return fmt::format("{}[{}, {}{}]", kernel_.objects[texel.object].name, at[0], at[1],
                           layered ? fmt::format(", {}", at[2]) : "");
    };
    good_ = lanes;
    drop(vectorised([&] { return lanesWhere(good_, outside); }),
         {kind, texel.object, site, {}, layered ? 3 : 2, sides, position, element});
    return good_;
}

void Machine::fetch(const Texel& texel, SiteId site, const LaneMask& lanes, std::uint32_t* colour,
                    std::uint32_t* stored) {
    const TexelRows rows{*images_[texel.object], lanes, stride_};
    rows.read(offsets_.data(), stored);
    rows.unpack(stored, colour);
    if (observer_ && !lanes.empty() && !texel.isTarget)
        report({AccessKind::Load,
                texel.object,
                site,
                {},
                nullptr,
                static_cast<std::uint32_t>(rows.image.texelBytes()),
                texel.coherent,
                stored,
                stored},
               lanes);
}

/// `room` has eight rows.
void Machine::put(const Texel& texel, SiteId site, const LaneMask& lanes,
                  const std::array<const std::uint32_t*, 4>& colour, std::uint32_t* room) {
    if (lanes.empty())
        return;
    const TexelRows rows{*images_[texel.object], lanes, stride_};
    rows.pack(colour, room);
    noteChange();
    if (!observer_)
        return rows.write(offsets_.data(), room);
    // One lane after another, since two may have the same texel.
    const std::size_t bytes = rows.image.texelBytes();
    std::uint32_t* const found = room + 4 * stride_;
    forEachLane(lanes, [&](std::size_t lane) {
        for (std::size_t word = 0; word * 4 < bytes; ++word) {
            char* const at = &rows.image.bytes[offsets_[lane] + word * 4];
            found[word * stride_ + lane] = 0;
            std::memcpy(&found[word * stride_ + lane], at, std::min<std::size_t>(bytes, 4));
            std::memcpy(at, &room[word * stride_ + lane], std::min<std::size_t>(bytes, 4));
        }
    });
    report({AccessKind::Store,
            texel.object,
            site,
            {},
            nullptr,
            static_cast<std::uint32_t>(bytes),
            texel.coherent,
            found,
            room},
           lanes);
}

void Machine::imageLoad(const Instruction& instruction) {
    const Texel& texel = program_.texels[instruction.detail];
    if (texel.level == Texel::Level::Given) {
        // Drivers give zeros for a level that the texture lacks.
        requireBound(texel.object, instruction.site);
        clear(instruction.to, 4);
        for (int level = 0; level < images_[texel.object]->levels; ++level) {
            const LaneMask asking = lanesWhere(lanes(), [=, given = row(instruction.b)](std::size_t lane) {
                return std::cmp_equal(given[lane], level);
            });
            if (!asking.empty())
                fetch(texel, instruction.site,
                      locate(texel, AccessKind::Load, instruction.site, asking, level), row(instruction.to),
                      scratch(4));
        }
        return;
    }
    const LaneMask& inside = locate(texel, AccessKind::Load, instruction.site);
    if (inside.count < lanes().count)
        clear(instruction.to, 4);
    fetch(texel, instruction.site, inside, row(instruction.to), scratch(4));
}

void Machine::imageStore(const Instruction& instruction) {
    const Texel& texel = program_.texels[instruction.detail];
    const Regs& colour = texel.stored;
    put(texel, instruction.site, locate(texel, AccessKind::Store, instruction.site),
        {row(colour[0]), row(colour[1]), row(colour[2]), row(colour[3])}, scratch(8));
}

void Machine::imageAtomic(const Instruction& instruction) {
    const Texel& texel = program_.texels[instruction.detail];
    const LaneMask& inside = locate(texel, AccessKind::Atomic, instruction.site);
    const TextureFormat& format = *images_[texel.object]->format;
    if (format.channels != 1 || format.deviceBytes != 4 || instruction.wide)
        throw Unsupported(
            instruction.site,
            fmt::format("the simulator cannot do atomics on an image of format {}", format.name));
    atomic(instruction, inside, {.object = texel.object, .coherent = texel.coherent});
}

void Machine::imageSize(const Instruction& instruction) {
    const ObjectId object = program_.texels[instruction.detail].object;
    requireBound(object, instruction.site);
    const Image& image = *images_[object];
    const std::array size{image.width, image.height, image.layers, image.levels};
    vectorised([&] {
        for (int axis = 0; axis < 4; ++axis)
            assign(row(instruction.to + axis), lanes(),
                   [side = static_cast<std::uint32_t>(size[axis])](std::size_t) { return side; });
    });
}

} // namespace gpulab::sim
