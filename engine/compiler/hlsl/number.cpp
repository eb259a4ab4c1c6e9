#include "compiler/hlsl/number.h"
#include "base/half.h"

#include <cmath>
#include <limits>

namespace gpulab::hlsl {
namespace {

/// As Direct3D converts: NaN gives 0, and what is out of range the nearest end.
template <class Integer>
Number saturated(double real) {
    using Range = std::numeric_limits<Integer>;
    if (std::isnan(real))
        return {};
    if (real <= static_cast<double>(Range::min()))
        return {static_cast<std::int64_t>(Range::min())};
    const Integer value =
        real >= static_cast<double>(Range::max()) ? Range::max() : static_cast<Integer>(real);
    return {static_cast<std::int64_t>(value)};
}

template <class T>
std::optional<Number> compare(std::string_view name, T a, T b) {
    if (name == "==" || name == "!=")
        return Number{(a == b) == (name == "==")};
    if (name == "<" || name == ">")
        return Number{name == "<" ? a < b : a > b};
    if (name == "<=" || name == ">=")
        return Number{name == "<=" ? a <= b : a >= b};
    return std::nullopt;
}

std::optional<Number> realOperation(std::string_view name, double a, double b, Base base) {
    switch (name[0]) {
    case '+': return rounded(a + b, base);
    case '-': return rounded(a - b, base);
    case '*': return rounded(a * b, base);
    case '/': return rounded(a / b, base);
    case '%': return rounded(std::fmod(a, b), base);
    default: return compare(name, a, b);
    }
}

std::optional<Number> integerOperation(std::string_view name, std::int64_t a, std::int64_t b, Base base) {
    const auto x = static_cast<std::uint64_t>(a);
    const auto y = static_cast<std::uint64_t>(b);
    const bool isSigned = base != Base::Uint64;
    if (const auto result = isSigned ? compare(name, a, b) : compare(name, x, y))
        return result;
    const std::uint64_t shift = y & (isInteger64(base) ? 63U : base == widened(base) ? 31U : 15U);
    switch (name[0]) {
    case '+': return wrapped(x + y, base);
    case '-': return wrapped(x - y, base);
    case '*': return wrapped(x * y, base);
    case '&': return wrapped(x & y, base);
    case '|': return wrapped(x | y, base);
    case '^': return wrapped(x ^ y, base);
    case '<': return wrapped(x << shift, base);
    case '>': return wrapped(isSigned ? static_cast<std::uint64_t>(a >> shift) : x >> shift, base);
    default: break;
    }
    if (b == 0)
        return std::nullopt;
    if (!isSigned)
        return wrapped(name == "/" ? x / y : x % y, base);
    if (b == -1) // The least integer would trap.
        return wrapped(name == "/" ? 0 - x : 0, base);
    return wrapped(static_cast<std::uint64_t>(name == "/" ? a / b : a % b), base);
}

} // namespace

Number wrapped(std::uint64_t bits, Base base) {
    if (base == Base::Bool)
        return {bits != 0};
    if (base == Base::Int16)
        return {static_cast<std::int16_t>(bits)};
    if (base == Base::Uint16)
        return {static_cast<std::uint16_t>(bits)};
    if (base == Base::Int)
        return {static_cast<std::int32_t>(bits)};
    if (base == Base::Uint)
        return {static_cast<std::uint32_t>(bits)};
    return {static_cast<std::int64_t>(bits)};
}

Number rounded(double real, Base base) {
    return {0, base == Base::Half    ? static_cast<float>(Half(real))
               : base == Base::Float ? static_cast<float>(real)
                                     : real};
}

Number converted(Number number, Base from, Base to) {
    const auto bits = static_cast<std::uint64_t>(number.integer);
    if (!isFloating(from)) {
        if (!isFloating(to))
            return wrapped(bits, to);
        return rounded(from == Base::Uint64 ? static_cast<double>(bits) : static_cast<double>(number.integer),
                       to);
    }
    switch (to) {
    case Base::Bool: return {number.real != 0};
    case Base::Int16: return saturated<std::int16_t>(number.real);
    case Base::Uint16: return saturated<std::uint16_t>(number.real);
    case Base::Int: return saturated<std::int32_t>(number.real);
    case Base::Uint: return saturated<std::uint32_t>(number.real);
    case Base::Int64: return saturated<std::int64_t>(number.real);
    case Base::Uint64: return saturated<std::uint64_t>(number.real);
    default: return rounded(number.real, to);
    }
}

bool isComparison(std::string_view name) {
    return isOneOf(name, {"==", "!=", "<", ">", "<=", ">="});
}

std::optional<Number> operation(std::string_view name, Number a, Number b, Base base) {
    return isFloating(base) ? realOperation(name, a.real, b.real, base)
                            : integerOperation(name, a.integer, b.integer, base);
}

} // namespace gpulab::hlsl
