#include "base/half.h"
#include "sim/run/machine.h"

#include <bit>
#include <cmath>

namespace gpulab::sim {
namespace {

/// Four floats or integers, by their bits.
using Colour = std::array<std::uint32_t, 4>;

std::uint32_t texelOffset(const Image& image, std::size_t x, std::size_t y, std::size_t layer) {
    return static_cast<std::uint32_t>(((layer * image.height + y) * image.width + x) * image.texelBytes());
}

Colour readColour(const TextureFormat& format, const char* at) {
    Colour colour{0, 0, 0, isInteger(format.scalar) ? 1 : std::bit_cast<std::uint32_t>(1.0F)};
    visitScalar(format.scalar, [&]<class T>(T) {
        for (int channel = 0; channel < format.channels; ++channel) {
            const T value = loadAs<T>(at + channel * sizeof(T));
            if constexpr (std::is_floating_point_v<T>)
                colour[channel] = std::bit_cast<std::uint32_t>(static_cast<float>(value));
            else if (isUnorm(format.scalar))
                colour[channel] = std::bit_cast<std::uint32_t>(
                    static_cast<float>(value) / static_cast<float>(std::numeric_limits<T>::max()));
            else
                colour[channel] = static_cast<std::uint32_t>(std::int64_t(+value));
        }
    });
    return colour;
}

void writeChannel(const TextureFormat& format, char* at, std::uint32_t bits) {
    const auto value = std::bit_cast<float>(bits);
    if (format.scalar == Scalar::F32)
        storeAs(at, format.holdsHalves() ? fromHalf(toHalf(value)) : value);
    else if (isUnorm(format.scalar)) {
        const auto unit = static_cast<float>(unitOf(format.scalar));
        const float level = value > 0 ? std::rint(std::min(value, 1.0F) * unit) : 0;
        storeScalar(format.scalar == Scalar::Unorm8 ? Scalar::U8 : Scalar::U16, at, level);
    } else
        storeScalar(format.scalar, at,
                    isSigned(format.scalar) ? static_cast<double>(static_cast<std::int32_t>(bits)) : bits);
}

/// Copies a texel's bytes into one lane of rows of words.
void spread(const char* texel, std::size_t bytes, std::uint32_t* lane, std::size_t stride) {
    Colour words{};
    std::memcpy(words.data(), texel, bytes);
    for (std::size_t word = 0; word * 4 < bytes; ++word)
        lane[word * stride] = words[word];
}

/// -1 for the border.
int wrapped(std::int64_t at, std::int64_t size, Wrap wrap) {
    if (at >= 0 && at < size)
        return static_cast<int>(at);
    const std::int64_t inPair = (at % (2 * size) + 2 * size) % (2 * size);
    switch (wrap) {
    case Wrap::Clamp: return static_cast<int>(at < 0 ? 0 : size - 1);
    case Wrap::Repeat: return static_cast<int>(inPair % size);
    case Wrap::Mirror: return static_cast<int>(inPair < size ? inPair : 2 * size - 1 - inPair);
    default: return -1;
    }
}

/// One of the two texels around a coordinate along one axis, and its share of a linear filter.
struct Tap {
    int at;
    float weight;
};

Tap tapOf(float coordinate, int size, std::int32_t offset, Wrap wrap, bool footprint, bool second) {
    float position = coordinate * static_cast<float>(size) - (footprint ? 0.5F : 0.0F);
    position = std::isnan(position) ? 0 : std::clamp(position, -1e15F, 1e15F);
    const float below = std::floor(position);
    return {wrapped(static_cast<std::int64_t>(below) + offset + second, size, wrap),
            second ? position - below : 1 - (position - below)};
}

} // namespace

Lanes Machine::locate(const Texel& texel, AccessKind kind, SiteId site) {
    requireBound(texel.object, site);
    const Image& image = *images_[texel.object];
    const bool layered = texel.coordinates.size() > 2;
    const auto position = [&](Lane lane) {
        std::array<std::int64_t, 3> at{};
        for (std::size_t axis = 0; axis < texel.coordinates.size(); ++axis)
            at[axis] = static_cast<std::int32_t>(row(texel.coordinates[axis])[lane]);
        return at;
    };
    good_.clear();
    bad_.clear();
    for (const Lane lane : active()) {
        const auto [x, y, layer] = position(lane);
        const bool inside =
            std::min({x, y, layer}) >= 0 && x < image.width && y < image.height && layer < image.layers;
        (inside ? good_ : bad_).push_back(lane);
        offsets_[lane] = texelOffset(image, x, y, layer);
    }
    outcome_.steps += 16 * active().size();
    const auto element = [&](Lane lane) {
        const auto [x, y, layer] = position(lane);
        return fmt::format("{}[{}, {}{}]", kernel_.objects[texel.object].name, x, y,
                           layered ? fmt::format(", {}", layer) : "");
    };
    const auto side = [](int length) { return static_cast<std::uint32_t>(length); };
    if (!bad_.empty())
        observer_.outOfBounds({kind, texel.object, site, bad_, layered ? 3 : 2,
                               Uint3{side(image.width), side(image.height), side(image.layers)}, position,
                               element});
    return good_;
}

void Machine::reportTexelLoads(const Texel& texel, SiteId site, Lanes lanes) {
    if (lanes.empty())
        return;
    const auto bytes = static_cast<std::uint32_t>(images_[texel.object]->texelBytes());
    std::uint32_t* const found = scratch(4).first;
    for (const Lane lane : lanes)
        spread(&memory_[texel.object][offsets_[lane]], bytes, found + lane, stride_);
    observer_.access({AccessKind::Load, texel.object, site, lanes, offsets_.data(), bytes, texel.coherent,
                      found, found, stride_});
}

void Machine::imageLoad(const Instruction& instruction) {
    const Texel& texel = program_.texels[instruction.detail];
    const Lanes lanes = locate(texel, AccessKind::Load, instruction.site);
    const Image& image = *images_[texel.object];
    if (lanes.size() < active().size())
        clear(instruction.to, 4);
    for (const Lane lane : lanes) {
        const Colour colour = readColour(*image.format, &image.bytes[offsets_[lane]]);
        for (int channel = 0; channel < 4; ++channel)
            row(instruction.to + channel)[lane] = colour[channel];
    }
    reportTexelLoads(texel, instruction.site, lanes);
}

void Machine::imageStore(const Instruction& instruction) {
    const Texel& texel = program_.texels[instruction.detail];
    const Lanes lanes = locate(texel, AccessKind::Store, instruction.site);
    if (lanes.empty())
        return;
    const Image& image = *images_[texel.object];
    const auto bytes = static_cast<std::uint32_t>(image.texelBytes());
    const std::size_t channelBytes = sizeOf(image.format->scalar);
    const auto [found, left] = scratch(4);
    for (const Lane lane : lanes) {
        char* const at = &image.bytes[offsets_[lane]];
        spread(at, bytes, found + lane, stride_);
        for (int channel = 0; channel < image.format->channels; ++channel)
            writeChannel(*image.format, at + channel * channelBytes, row(texel.stored[channel])[lane]);
        spread(at, bytes, left + lane, stride_);
    }
    observer_.access({AccessKind::Store, texel.object, instruction.site, lanes, offsets_.data(), bytes,
                      texel.coherent, found, left, stride_});
}

void Machine::imageAtomic(const Instruction& instruction) {
    const Texel& texel = program_.texels[instruction.detail];
    const Lanes lanes = locate(texel, AccessKind::Atomic, instruction.site);
    const TextureFormat& format = *images_[texel.object]->format;
    if (format.channels != 1 || format.deviceBytes != 4 || instruction.wide)
        stop(Ending::Unsupported, instruction.site,
             fmt::format("the simulator cannot do atomics on an image of format {}", format.name));
    atomic(instruction, {.object = texel.object, .lanes = lanes, .coherent = texel.coherent});
}

void Machine::imageSize(const Instruction& instruction) {
    const ObjectId object = program_.texels[instruction.detail].object;
    requireBound(object, instruction.site);
    const std::array size{images_[object]->width, images_[object]->height, images_[object]->layers};
    for (int axis = 0; axis < 3; ++axis)
        forEachLane(active(), [to = row(instruction.to + axis), side = size[axis]](std::size_t lane) {
            to[lane] = side;
        });
}

void Machine::sample(const Instruction& instruction) {
    const Texel& texel = program_.texels[instruction.detail];
    requireBound(texel.object, instruction.site);
    const Image& image = *images_[texel.object];
    const bool gathers = instruction.op == Op::Gather;
    const bool blends = !gathers && image.linear && !isInteger(image.format->scalar);
    const bool footprint = gathers || blends;
    const auto floatIn = [&](Reg reg, Lane lane) { return std::bit_cast<float>(row(reg)[lane]); };
    const auto tap = [&](int axis, Lane lane, bool second) {
        return tapOf(floatIn(texel.coordinates[axis], lane), axis == 0 ? image.width : image.height,
                     static_cast<std::int32_t>(row(texel.offset[axis])[lane]), image.wrap, footprint, second);
    };
    constexpr std::array<char, 16> border{};

    clear(instruction.to, 4);
    // A gather lists its corners from the upper left, and ends with the one that a nearest sample takes.
    for (int corner = footprint ? 0 : 3; corner < 4; ++corner) {
        good_.clear();
        for (const Lane lane : active()) {
            const Tap x = tap(0, lane, corner == 1 || corner == 2), y = tap(1, lane, corner < 2);
            const float layer =
                texel.coordinates.size() > 2 ? std::rint(floatIn(texel.coordinates[2], lane)) : 0;
            const float weight = blends ? x.weight * y.weight : 1;
            if (weight == 0)
                continue;
            const char* at = border.data();
            if (x.at >= 0 && y.at >= 0) {
                const float inside = layer > 0 ? std::min(layer, static_cast<float>(image.layers - 1)) : 0;
                offsets_[lane] = texelOffset(image, x.at, y.at, static_cast<std::size_t>(inside));
                at = &image.bytes[offsets_[lane]];
                good_.push_back(lane);
            }
            const Colour colour = readColour(*image.format, at);
            if (gathers)
                row(instruction.to + corner)[lane] = colour[texel.component];
            for (int channel = 0; channel < 4 && !gathers; ++channel) {
                const Reg to = instruction.to + channel;
                row(to)[lane] = blends
                                    ? std::bit_cast<std::uint32_t>(
                                          floatIn(to, lane) + weight * std::bit_cast<float>(colour[channel]))
                                    : colour[channel];
            }
        }
        outcome_.steps += 32 * active().size();
        reportTexelLoads(texel, instruction.site, good_);
    }
}

} // namespace gpulab::sim
