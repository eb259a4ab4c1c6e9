#include "base/half.h"

#include <cmath>

namespace gpulab {

std::uint32_t toHalf(double value) {
    const std::uint32_t sign = std::signbit(value) ? 0x8000 : 0;
    const double size = std::abs(value);
    if (std::isnan(value))
        return sign | 0x7E00;
    if (size >= 65520)
        return sign | 0x7C00;
    // A mantissa that rounds up to 2,048 carries into the exponent.
    const int exponent = size < 0x1p-14 ? -14 : std::ilogb(size);
    const auto mantissa = static_cast<std::uint32_t>(std::rint(std::ldexp(size, 10 - exponent)));
    return sign | ((static_cast<std::uint32_t>(exponent + 14) << 10) + mantissa);
}

float fromHalf(std::uint32_t bits) {
    const int exponent = static_cast<int>(bits >> 10 & 31);
    const auto mantissa = static_cast<float>(bits & 1023);
    const float size = exponent == 0   ? std::ldexp(mantissa, -24)
                       : exponent < 31 ? std::ldexp(mantissa + 1024, exponent - 25)
                       : mantissa == 0 ? INFINITY
                                       : NAN;
    return bits & 0x8000 ? -size : size;
}

} // namespace gpulab
