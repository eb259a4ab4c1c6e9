#include "sim/run/operations.h"

#include "base/half.h"
#include "sim/run/simd.h"

#include <bit>
#include <cmath>
#include <limits>

namespace gpulab::sim {
namespace {

template <class T>
T fromBits(std::uint64_t bits) {
    if constexpr (sizeof(T) == 8)
        return std::bit_cast<T>(bits);
    else
        return std::bit_cast<T>(static_cast<std::uint32_t>(bits));
}

template <class T>
std::uint64_t toBits(T value) {
    if constexpr (std::is_same_v<T, bool>)
        return value;
    else if constexpr (sizeof(T) == 8)
        return std::bit_cast<std::uint64_t>(value);
    else
        return std::bit_cast<std::uint32_t>(value);
}

template <class T>
T get(const std::uint32_t* row, std::size_t stride, std::size_t lane) {
    if constexpr (sizeof(T) == 8)
        return fromBits<T>(row[lane] | std::uint64_t{row[stride + lane]} << 32);
    else
        return fromBits<T>(row[lane]);
}

template <class T>
void put(std::uint32_t* row, std::size_t stride, std::size_t lane, T value, std::uint32_t on) {
    const std::uint64_t bits = toBits(value);
    setIfOn(row[lane], static_cast<std::uint32_t>(bits), on);
    if constexpr (sizeof(T) == 8)
        setIfOn(row[stride + lane], static_cast<std::uint32_t>(bits >> 32), on);
}

/// `Function` takes one to three numbers. `C` is the type of the third.
template <class T, class C, class Function>
auto laneVisitor(const Operands& rows) {
    // Copies, which the compiler knows that no store can change.
    std::uint32_t* const to = rows.to;
    const std::uint32_t *a = rows.a, *b = rows.b, *c = rows.c;
    const std::size_t stride = rows.stride;
    return [=](std::size_t lane, std::uint32_t on = ~0U) {
        const T first = get<T>(a, stride, lane);
        if constexpr (std::is_invocable_v<Function, T>)
            put(to, stride, lane, Function{}(first), on);
        else if constexpr (std::is_invocable_v<Function, T, T>)
            put(to, stride, lane, Function{}(first, get<T>(b, stride, lane)), on);
        else
            put(to, stride, lane, Function{}(first, get<T>(b, stride, lane), get<C>(c, stride, lane)), on);
    };
}

template <class T, class C, class Function>
void onEachLane(const Operands& rows) {
    forEachLane(rows.lanes, laneVisitor<T, C, Function>(rows));
}

template <class T, class C, class Function>
void onBlocks(const Operands& rows) {
    forEachSlot(rows.lanes, laneVisitor<T, C, Function>(rows));
}

template <class T, class C, class Function>
GPULAB_WIDE_VECTORS void onWideBlocks(const Operands& rows) {
    forEachSlot(rows.lanes, laneVisitor<T, C, Function>(rows));
}

/// Makes an Operation from a lambda that the processor has vector instructions for.
template <class T, class C = T, class Function>
Operation lift(Function) {
    if (hasWideVectors)
        return onWideBlocks<T, C, Function>;
    if constexpr (sizeof(T) == 4)
        return onBlocks<T, C, Function>;
    else
        return onEachLane<T, C, Function>;
}

/// The same for one that is too slow to waste on idle lanes.
template <class T, class Function>
Operation liftSlow(Function) {
    return onEachLane<T, T, Function>;
}

template <class Visitor>
auto visitNumber(Scalar type, Visitor visitor) {
    switch (type) {
    case Scalar::I32: return visitor(std::int32_t{});
    case Scalar::U64: return visitor(std::uint64_t{});
    case Scalar::I64: return visitor(std::int64_t{});
    case Scalar::F32: return visitor(float{});
    case Scalar::F64: return visitor(double{});
    default: return visitor(std::uint32_t{});
    }
}

/// Signed integers wrap in kernels, so we compute with unsigned ones.
template <class T>
auto wrapping(T value) {
    if constexpr (std::is_integral_v<T>)
        return static_cast<std::make_unsigned_t<T>>(value);
    else
        return value;
}

template <class T>
bool isNegative(T value) {
    return std::is_signed_v<T> && value < T{};
}

template <class T>
bool isNan(T value) {
    if constexpr (std::is_integral_v<T>)
        return false;
    else
        return std::isnan(value);
}

/// Hands `use` the lambda for one of the operations that folds can have too.
template <class T, class Result, class Use>
Result withFolding(Math math, Use use) {
    switch (math) {
    case Math::Add: return use([](T a, T b) { return wrapping(a) + wrapping(b); });
    case Math::Multiply: return use([](T a, T b) { return wrapping(a) * wrapping(b); });
    // As on GPUs, a NaN loses against a number.
    case Math::Min: return use([](T a, T b) { return ((b < a) | isNan(a)) ? b : a; });
    case Math::Max: return use([](T a, T b) { return ((a < b) | isNan(a)) ? b : a; });
    default: break;
    }
    if constexpr (std::is_integral_v<T>) {
        switch (math) {
        case Math::And: return use([](T a, T b) { return a & b; });
        case Math::Or: return use([](T a, T b) { return a | b; });
        case Math::Xor: return use([](T a, T b) { return a ^ b; });
        default: break;
        }
    }
    return nullptr;
}

/// For a divisor that is neither 0 nor -1. Doubles hold a 32-bit quotient exactly, and they vectorise.
template <class T>
T quotient(T a, T b) {
    if constexpr (sizeof(T) == 4)
        return static_cast<T>(static_cast<double>(a) / static_cast<double>(b));
    else
        return a / b;
}

template <class T>
Operation integerOperation(Math math) {
    using U = std::make_unsigned_t<T>;
    static constexpr U top = sizeof(T) * 8 - 1, ones = ~U{};
    switch (math) {
    case Math::Divide:
        return lift<T>([](T a, T b) {
            const bool negates = isNegative(b) & (U(b) == ones);
            const U plain = U(quotient(a, (negates | (b == 0)) ? T{1} : b));
            return (negates ? -plain : plain) | -U(b == 0);
        });
    case Math::Modulo:
        return lift<T>([](T a, T b) {
            const T divisor = ((isNegative(b) & (U(b) == ones)) | (b == 0)) ? T{1} : b;
            const T rest = T(U(a) - U(quotient(a, divisor)) * U(divisor));
            return (U(rest) + (((rest != 0) & (isNegative(rest) != isNegative(b))) ? U(b) : U{})) |
                   -U(b == 0);
        });
    case Math::Abs: return lift<T>([](T a) { return isNegative(a) ? -U(a) : U(a); });
    case Math::ShiftLeft: return lift<U>([](U a, U b) { return a << (b & top); });
    case Math::ShiftRight: return lift<T>([](T a, T b) { return a >> (U(b) & top); });
    case Math::BitCount: return liftSlow<U>([](U a) { return U(std::popcount(a)); });
    case Math::LowestBit: return liftSlow<U>([](U a) { return a == 0 ? ones : U(std::countr_zero(a)); });
    case Math::HighestBit:
        return liftSlow<T>([](T a) { return U(std::bit_width(U(isNegative(a) ? ~a : a))) - 1; });
    case Math::ReverseBits:
        return liftSlow<U>([](U a) {
            U reversed = 0;
            for (U bit = 0; bit <= top; ++bit)
                reversed |= (a >> bit & 1) << (top - bit);
            return reversed;
        });
    default: return nullptr;
    }
}

/// GLSL has these in single precision only.
Operation singleOperation(Math math) {
    switch (math) {
    case Math::Sin: return liftSlow<float>([](float a) { return std::sin(a); });
    case Math::Cos: return liftSlow<float>([](float a) { return std::cos(a); });
    case Math::Tan: return liftSlow<float>([](float a) { return std::tan(a); });
    case Math::Asin: return liftSlow<float>([](float a) { return std::asin(a); });
    case Math::Acos: return liftSlow<float>([](float a) { return std::acos(a); });
    case Math::Atan: return liftSlow<float>([](float a) { return std::atan(a); });
    case Math::Atan2: return liftSlow<float>([](float a, float b) { return std::atan2(a, b); });
    case Math::Sinh: return liftSlow<float>([](float a) { return std::sinh(a); });
    case Math::Cosh: return liftSlow<float>([](float a) { return std::cosh(a); });
    case Math::Tanh: return liftSlow<float>([](float a) { return std::tanh(a); });
    case Math::Asinh: return liftSlow<float>([](float a) { return std::asinh(a); });
    case Math::Acosh: return liftSlow<float>([](float a) { return std::acosh(a); });
    case Math::Atanh: return liftSlow<float>([](float a) { return std::atanh(a); });
    case Math::Pow: return liftSlow<float>([](float a, float b) { return std::pow(a, b); });
    case Math::Exp: return liftSlow<float>([](float a) { return std::exp(a); });
    case Math::Log: return liftSlow<float>([](float a) { return std::log(a); });
    case Math::Exp2: return liftSlow<float>([](float a) { return std::exp2(a); });
    case Math::Log2: return liftSlow<float>([](float a) { return std::log2(a); });
    case Math::ToHalf: return liftSlow<float>([](float a) { return toHalf(a); });
    case Math::FromHalf: return liftSlow<std::uint32_t>([](std::uint32_t a) { return fromHalf(a); });
    default: return nullptr;
    }
}

template <class T>
Operation floatOperation(Math math) {
    switch (math) {
    case Math::Divide: return lift<T>([](T a, T b) { return a / b; });
    case Math::Modulo: return lift<T>([](T a, T b) { return a - b * std::floor(a / b); });
    case Math::Abs: return lift<T>([](T a) { return std::abs(a); });
    case Math::Floor: return lift<T>([](T a) { return std::floor(a); });
    case Math::Ceil: return lift<T>([](T a) { return std::ceil(a); });
    case Math::Truncate: return lift<T>([](T a) { return std::trunc(a); });
    case Math::Round: return lift<T>([](T a) { return std::rint(a); });
    case Math::Sqrt: return lift<T>([](T a) { return std::sqrt(a); });
    case Math::Fma: return lift<T>([](T a, T b, T c) { return std::fma(a, b, c); });
    case Math::IsInfinite: return lift<T>([](T a) { return std::isinf(a); });
    case Math::Mantissa:
        return liftSlow<T>([](T a) {
            int exponent = 0;
            return std::frexp(a, &exponent);
        });
    case Math::Exponent:
        return liftSlow<T>([](T a) {
            int exponent = 0;
            std::frexp(a, &exponent);
            return T(exponent);
        });
    case Math::Scale:
        return liftSlow<T>(
            [](T a, T b) { return std::ldexp(a, static_cast<int>(std::clamp<T>(b, -9999, 9999))); });
    default: return sizeof(T) == 4 ? singleOperation(math) : nullptr;
    }
}

template <class To, class From>
To convert(From value) {
    if constexpr (std::is_floating_point_v<From> && std::is_integral_v<To>) {
        using Limits = std::numeric_limits<To>;
        // Without branches, so that it vectorises.
        const bool high = value >= static_cast<From>(Limits::max());
        const From inRange =
            std::max((high | std::isnan(value)) ? From{} : value, static_cast<From>(Limits::min()));
        return static_cast<To>(inRange) | (high ? Limits::max() : To{});
    }
    return static_cast<To>(value);
}

} // namespace

Operation findOperation(Math math, Scalar type) {
    return visitNumber(type, [math]<class T>(T) -> Operation {
        if (const auto folding = withFolding<T, Operation>(math, [](auto fold) { return lift<T>(fold); }))
            return folding;
        switch (math) {
        case Math::Subtract: return lift<T>([](T a, T b) { return wrapping(a) - wrapping(b); });
        case Math::Negate: return lift<T>([](T a) { return -wrapping(a); });
        case Math::Sign: return lift<T>([](T a) { return T((a > T{}) - isNegative(a)); });
        case Math::Equal: return lift<T>([](T a, T b) { return a == b; });
        case Math::NotEqual: return lift<T>([](T a, T b) { return a != b; });
        case Math::Less: return lift<T>([](T a, T b) { return a < b; });
        case Math::LessOrEqual: return lift<T>([](T a, T b) { return a <= b; });
        case Math::Select: return lift<T, std::uint32_t>([](T a, T b, std::uint32_t c) { return c ? a : b; });
        default: break;
        }
        if constexpr (std::is_integral_v<T>)
            return integerOperation<T>(math);
        else
            return floatOperation<T>(math);
    });
}

Operation findConversion(Scalar from, Scalar to) {
    return visitNumber(from, [to]<class From>(From) {
        return visitNumber(to,
                           []<class To>(To) { return lift<From>([](From a) { return convert<To>(a); }); });
    });
}

Operation copyOperation() {
    return lift<std::uint32_t>([](std::uint32_t a) { return a; });
}

Combine findCombine(Math math, Scalar type) {
    return visitNumber(type, [math]<class T>(T) {
        return withFolding<T, Combine>(math, []<class Fold>(Fold) -> Combine {
            return [](std::uint64_t a, std::uint64_t b) {
                return toBits(Fold{}(fromBits<T>(a), fromBits<T>(b)));
            };
        });
    });
}

std::uint64_t identityOf(Math math, Scalar type) {
    return visitNumber(type,
                       [math]<class T>(T) -> std::uint64_t {
                           using Limits = std::numeric_limits<T>;
                           switch (math) {
                           case Math::Multiply: return toBits(T{1});
                           case Math::Min:
                               return toBits(Limits::has_infinity ? Limits::infinity() : Limits::max());
                           case Math::Max:
                               return toBits(Limits::has_infinity ? -Limits::infinity() : Limits::min());
                           default: return 0;
                           }
                       }) |
           (math != Math::And      ? 0
            : type == Scalar::Bool ? 1
                                   : ~std::uint64_t{});
}

} // namespace gpulab::sim
