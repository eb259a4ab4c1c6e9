#include "sim/run/texels.h"

#include "base/half.h"
#include "sim/run/simd.h"

#include <cmath>

namespace gpulab::sim {

void TexelRows::read(const std::uint32_t* offsets, std::uint32_t* stored) const {
    const std::size_t bytes = image.texelBytes();
    vectorised([&] {
        if (bytes == 1)
            gather<std::uint8_t>(stored, image.bytes.data(), offsets, lanes);
        else if (bytes == 2)
            gather<std::uint16_t>(stored, image.bytes.data(), offsets, lanes);
        for (std::size_t word = 0; word < bytes / 4; ++word)
            gather<std::uint32_t>(stored + word * stride, image.bytes.data() + word * 4, offsets, lanes);
    });
}

void TexelRows::write(const std::uint32_t* offsets, const std::uint32_t* stored) const {
    const std::size_t bytes = image.texelBytes();
    vectorised([&] {
        if (bytes == 1)
            scatter<std::uint8_t>(image.bytes.data(), offsets, stored, lanes);
        else if (bytes == 2)
            scatter<std::uint16_t>(image.bytes.data(), offsets, stored, lanes);
        for (std::size_t word = 0; word < bytes / 4; ++word)
            scatter<std::uint32_t>(image.bytes.data() + word * 4, offsets, stored + word * stride, lanes);
    });
}

void TexelRows::unpack(const std::uint32_t* stored, std::uint32_t* colour) const {
    const Scalar scalar = image.format->scalar;
    const auto bits = static_cast<std::uint32_t>(8 * sizeOf(scalar));
    const bool unorm = isUnorm(scalar), sign = isSigned(scalar);
    const std::uint32_t one = isInteger(scalar) ? 1 : bitsOf(1), ones = ~0U >> (32 - bits);
    vectorised([&] {
        for (int channel = 0; channel < 4; ++channel) {
            std::uint32_t* const to = colour + channel * stride;
            const std::uint32_t* const from = stored + channel * bits / 32 * stride;
            const std::uint32_t shift = channel * bits % 32;
            if (channel >= image.format->channels)
                assign(to, lanes, [value = channel == 3 ? one : 0](std::size_t) { return value; });
            else if (unorm)
                assign(to, lanes, [=, unit = static_cast<float>(ones)](std::size_t lane) {
                    return bitsOf(static_cast<float>(static_cast<std::int32_t>(from[lane] >> shift & ones)) /
                                  unit);
                });
            else // Taking the sign bit's weight away extends it.
                assign(to, lanes, [=, top = sign ? 1U << (bits - 1) : 0](std::size_t lane) {
                    return ((from[lane] >> shift & ones) ^ top) - top;
                });
        }
    });
}

void TexelRows::pack(const std::array<const std::uint32_t*, 4>& colour, std::uint32_t* stored) const {
    const Scalar scalar = image.format->scalar;
    const auto bits = static_cast<std::uint32_t>(8 * sizeOf(scalar));
    const bool unorm = isUnorm(scalar), sign = isSigned(scalar), halves = image.format->holdsHalves();
    const std::uint32_t ones = ~0U >> (32 - bits);
    vectorised([&] {
        for (int channel = 0; channel < image.format->channels; ++channel) {
            const std::uint32_t* const from = colour[channel];
            std::uint32_t* const to = stored + channel * bits / 32 * stride;
            const std::uint32_t shift = channel * bits % 32, kept = shift == 0 ? 0 : ~0U;
            const auto merge = [&](auto fieldOf) {
                fill(to, lanes,
                     [=](std::size_t lane) { return (to[lane] & kept) | fieldOf(from[lane]) << shift; });
            };
            if (halves)
                forEachLane(lanes, [=](std::size_t lane) {
                    to[lane] = bitsOf(fromHalf(toHalf(asFloat(from[lane]))));
                });
            else if (unorm)
                merge([unit = static_cast<float>(ones)](std::uint32_t value) {
                    return static_cast<std::uint32_t>(
                        static_cast<std::int32_t>(std::rint(saturated(asFloat(value)) * unit)));
                });
            else if (sign)
                merge([ones, most = static_cast<std::int32_t>(ones >> 1)](std::uint32_t value) {
                    return static_cast<std::uint32_t>(
                               std::min(std::max(static_cast<std::int32_t>(value), -most - 1), most)) &
                           ones;
                });
            else
                merge([ones](std::uint32_t value) { return std::min(value, ones); });
        }
    });
}

} // namespace gpulab::sim
