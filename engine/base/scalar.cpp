#include "base/scalar.h"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <limits>

namespace gpulab {

std::size_t sizeOf(Scalar scalar) {
    return visitScalar(scalar, [](auto zero) { return sizeof zero; });
}

bool isUnorm(Scalar scalar) {
    return scalar == Scalar::Unorm8 || scalar == Scalar::Unorm16;
}

bool isInteger(Scalar scalar) {
    return !isUnorm(scalar) && scalar != Scalar::F16 && scalar != Scalar::F32 && scalar != Scalar::F64;
}

bool isSigned(Scalar scalar) {
    return visitScalar(scalar, []<class T>(T) { return std::numeric_limits<T>::is_signed; });
}

double unitOf(Scalar scalar) {
    return scalar == Scalar::Unorm8 ? 255 : scalar == Scalar::Unorm16 ? 65535 : 1;
}

const char* toString(Scalar scalar) {
    constexpr std::array names{"uint8_t", "int8_t", "uint16_t", "int16_t", "uint",   "int",     "uint64_t",
                               "int64_t", "float",  "double",   "bool",    "unorm8", "unorm16", "float16_t"};
    return names.at(static_cast<std::size_t>(scalar));
}

double loadScalar(Scalar scalar, const char* at) {
    return visitScalar(scalar, [&]<class T>(T) { return static_cast<double>(loadAs<T>(at)); }) /
           unitOf(scalar);
}

void storeScalar(Scalar scalar, char* at, double value) {
    visitScalar(scalar, [&]<class T>(T) {
        using Range = std::numeric_limits<T>;
        if constexpr (Range::is_integer) {
            const double whole = std::isnan(value) ? 0 : std::round(value * unitOf(scalar));
            storeAs<T>(at, whole >= static_cast<double>(Range::max())   ? Range::max()
                           : whole <= static_cast<double>(Range::min()) ? Range::min()
                                                                        : static_cast<T>(whole));
        } else {
            storeAs(at, static_cast<T>(value));
        }
    });
}

bool fits(Scalar scalar, double value) {
    if (isUnorm(scalar))
        return value >= 0 && value <= 1;
    return visitScalar(scalar, [&]<class T>(T) {
        using Range = std::numeric_limits<T>;
        if constexpr (Range::is_integer)
            return value >= static_cast<double>(Range::min()) && value < std::ldexp(1, Range::digits) &&
                   value == std::floor(value);
        else // What lies just past the largest float still rounds to it.
            return std::isfinite(+static_cast<T>(value)) || !std::isfinite(value);
    });
}

std::string cannotHold(Scalar scalar, const std::string& number) {
    return fmt::format("{} {} cannot hold {}{}", toString(scalar)[0] == 'i' ? "an" : "a", toString(scalar),
                       number, isUnorm(scalar) ? " (0 to 1)" : "");
}

std::string formatScalar(Scalar scalar, const char* at) {
    if (isUnorm(scalar))
        return fmt::format("{}", static_cast<float>(loadScalar(scalar, at)));
    return visitScalar(scalar, [&]<class T>(T) {
        const std::string text = fmt::format("{}", +loadAs<T>(at));
        return text == "-nan" ? "nan" : text;
    });
}

} // namespace gpulab
