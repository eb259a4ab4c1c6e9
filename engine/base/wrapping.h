#pragma once

#include "base/scalar.h"

#include <cmath>
#include <type_traits>

namespace gpulab {

/// A kernel's argument. Integers round down and wrap, as in C, so that -1 can stand for the largest uint.
template <class T>
T wrapTo(double value) {
    if constexpr (std::is_integral_v<T>)
        return value >= 0 && value < 0x1p64    ? static_cast<T>(static_cast<std::uint64_t>(value))
               : value < 0 && value >= -0x1p63 ? static_cast<T>(static_cast<std::int64_t>(std::floor(value)))
                                               : T{};
    else
        return static_cast<T>(value);
}

inline void storeWrapping(Scalar scalar, char* at, double value) {
    visitScalar(scalar, [&]<class T>(T) { storeAs(at, wrapTo<T>(value)); });
}

} // namespace gpulab
