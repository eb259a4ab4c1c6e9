#pragma once

#include "base/half.h"

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>

namespace gpulab {

/// How one number is stored. A Unorm is an unsigned integer that stands for 0 to 1; a Bool takes 4 bytes.
enum class Scalar { U8, I8, U16, I16, U32, I32, U64, I64, F32, F64, Bool, Unorm8, Unorm16, F16 };

/// Calls `visitor` with a zero of the C++ type that stores the scalar.
template <class Visitor>
decltype(auto) visitScalar(Scalar scalar, Visitor&& visitor) {
    switch (scalar) {
    case Scalar::U8:
    case Scalar::Unorm8: return visitor(std::uint8_t{});
    case Scalar::I8: return visitor(std::int8_t{});
    case Scalar::U16:
    case Scalar::Unorm16: return visitor(std::uint16_t{});
    case Scalar::I16: return visitor(std::int16_t{});
    case Scalar::I32: return visitor(std::int32_t{});
    case Scalar::U64: return visitor(std::uint64_t{});
    case Scalar::I64: return visitor(std::int64_t{});
    case Scalar::F16: return visitor(Half{});
    case Scalar::F32: return visitor(float{});
    case Scalar::F64: return visitor(double{});
    default: return visitor(std::uint32_t{});
    }
}

template <class T>
T loadAs(const char* at) {
    T value;
    std::memcpy(&value, at, sizeof value);
    return value;
}

template <class T>
void storeAs(char* at, T value) {
    std::memcpy(at, &value, sizeof value);
}

std::size_t sizeOf(Scalar scalar);
bool isUnorm(Scalar scalar);
/// False for floats and Unorms, which a kernel sees as fractions.
bool isInteger(Scalar scalar);
bool isSigned(Scalar scalar);
/// The stored value that stands for 1.
double unitOf(Scalar scalar);
const char* toString(Scalar scalar);

/// The value as a kernel sees it.
double loadScalar(Scalar scalar, const char* at);
/// Rounds and clamps to what the scalar can hold.
void storeScalar(Scalar scalar, char* at, double value);
/// Whether storing loses nothing but precision.
bool fits(Scalar scalar, double value);
/// The complaint about a number that does not.
std::string cannotHold(Scalar scalar, const std::string& number);
/// The shortest text that reads back as the same value.
std::string formatScalar(Scalar scalar, const char* at);

} // namespace gpulab
