#include "compiler/hlsl/builtins.h"

#include <bit>
#include <cmath>
#include <limits>
#include <map>
#include <numbers>

namespace gpulab::hlsl {
namespace {

using Arguments = std::array<Number, 3>;
using RealFunction = double (*)(double, double, double);

double saturated(double x) {
    return std::fmin(std::fmax(x, 0.0), 1.0);
}

double power(double x, double y, double) {
    if (y == 2 || (x > 0 && std::isfinite(x) && std::isfinite(y)))
        return std::pow(x, y);
    return std::exp2(y * std::log2(x));
}

double angle(double y, double x, double) {
    if (std::isinf(x) && std::isinf(y))
        return std::nan("");
    return x == 0 && y == 0 ? std::numbers::pi / 2 : std::atan2(y + 0.0, x);
}

/// For infinities and zeros, DXC's expansions count, not C's rules.
const std::map<std::string_view, RealFunction> realFunctions{
    {"abs", [](double x, double, double) { return std::abs(x); }},
    {"acos", [](double x, double, double) { return std::acos(x); }},
    {"asin", [](double x, double, double) { return std::asin(x); }},
    {"atan", [](double x, double, double) { return std::atan(x); }},
    {"atan2", angle},
    {"ceil", [](double x, double, double) { return std::ceil(x); }},
    {"clamp", [](double x, double low, double high) { return std::fmin(std::fmax(x, low), high); }},
    {"cos", [](double x, double, double) { return std::cos(x); }},
    {"cosh", [](double x, double, double) { return std::cosh(x); }},
    {"degrees", [](double x, double, double) { return x * 180 / std::numbers::pi; }},
    {"exp", [](double x, double, double) { return std::exp(x); }},
    {"exp2", [](double x, double, double) { return std::exp2(x); }},
    {"floor", [](double x, double, double) { return std::floor(x); }},
    {"fmod", [](double x, double y, double) { return std::isinf(y) ? std::nan("") : std::fmod(x, y); }},
    {"frac", [](double x, double, double) { return x - std::floor(x); }},
    {"ldexp", [](double x, double e, double) { return x * std::exp2(e); }},
    {"lerp", [](double a, double b, double t) { return a + t * (b - a); }},
    {"log", [](double x, double, double) { return std::log(x); }},
    {"log10", [](double x, double, double) { return std::log10(x); }},
    {"log2", [](double x, double, double) { return std::log2(x); }},
    {"mad", [](double a, double b, double c) { return a * b + c; }},
    {"max", [](double a, double b, double) { return std::fmax(a, b); }},
    {"min", [](double a, double b, double) { return std::fmin(a, b); }},
    {"pow", power},
    {"radians", [](double x, double, double) { return x * std::numbers::pi / 180; }},
    {"rcp", [](double x, double, double) { return 1 / x; }},
    {"round", [](double x, double, double) { return std::nearbyint(x); }},
    {"rsqrt", [](double x, double, double) { return 1 / std::sqrt(x); }},
    {"saturate", [](double x, double, double) { return saturated(x); }},
    {"sin", [](double x, double, double) { return std::sin(x); }},
    {"sinh", [](double x, double, double) { return std::sinh(x); }},
    {"sqrt", [](double x, double, double) { return std::sqrt(x); }},
    {"step", [](double edge, double x, double) { return x < edge ? 0.0 : 1.0; }},
    {"tan", [](double x, double, double) { return std::tan(x); }},
    {"tanh", [](double x, double, double) { return std::tanh(x); }},
    {"trunc", [](double x, double, double) { return std::trunc(x); }},
};

std::optional<Number> foldReal(std::string_view name, Base base, const Arguments& arguments) {
    const auto flushed = [&](double value) {
        const bool isDenormal = base == Base::Float && std::abs(value) < std::numeric_limits<float>::min();
        return isDenormal && name != "abs" ? std::copysign(0.0, value) : value;
    };
    const double x = flushed(arguments[0].real);
    if (name == "sign")
        return Number{(x > 0) - (x < 0)};
    if (base == Base::Float && (name == "asuint" || name == "asint"))
        return wrapped(std::bit_cast<std::uint32_t>(static_cast<float>(arguments[0].real)),
                       name == "asint" ? Base::Int : Base::Uint);
    const auto function = realFunctions.find(name);
    if (function == realFunctions.end())
        return std::nullopt;
    const double value = function->second(x, flushed(arguments[1].real), flushed(arguments[2].real));
    const auto isSpecial = [&](Number each) {
        return !std::isfinite(each.real) || flushed(each.real) != each.real;
    };
    // Where ordinary numbers make a NaN, the sanitizer can name the place.
    if (std::isnan(value) && std::ranges::none_of(arguments, isSpecial))
        return std::nullopt;
    return rounded(flushed(value), base);
}

std::optional<Number> foldInteger(std::string_view name, Base base, const Arguments& arguments) {
    const auto less = [&](Number a, Number b) {
        return base == Base::Uint64
                   ? static_cast<std::uint64_t>(a.integer) < static_cast<std::uint64_t>(b.integer)
                   : a.integer < b.integer;
    };
    const auto bitsOf = [](Number number) { return static_cast<std::uint64_t>(number.integer); };
    const auto& [a, b, c] = arguments;
    const bool isNegative = less(a, {});
    const std::uint64_t mask = isInteger64(base) ? ~0ULL : 0xffffffffU;
    const std::uint64_t bits = bitsOf(a) & mask;
    if (name == "min")
        return std::min(a, b, less);
    if (name == "max")
        return std::max(a, b, less);
    if (name == "clamp")
        return std::min(std::max(a, b, less), c, less);
    if (name == "abs")
        return wrapped(isNegative ? 0 - bits : bits, base);
    if (name == "sign")
        return Number{isNegative ? -1 : bits != 0};
    if (name == "mad")
        return wrapped(bits * bitsOf(b) + bitsOf(c), base);
    if (name == "countbits")
        return Number{std::popcount(bits)};
    if (name == "firstbitlow")
        return Number{bits == 0 ? 0xffffffffLL : std::countr_zero(bits)};
    if (name == "firstbithigh")
        return wrapped(63ULL - static_cast<unsigned>(std::countl_zero(isNegative ? ~bits & mask : bits)),
                       Base::Uint);
    if (name == "asuint" || name == "asint")
        return wrapped(bits, name == "asint" ? Base::Int : Base::Uint);
    if (name == "asfloat") {
        // Most NaNs' bits would not survive the way through a double.
        const auto value = std::bit_cast<float>(static_cast<std::uint32_t>(bits));
        if (!std::isnan(value) || bits == 0x7fc00000)
            return Number{.real = value};
    }
    return std::nullopt;
}

std::optional<Number> foldBool(std::string_view name, const Arguments& arguments) {
    const auto& [a, b, c] = arguments;
    if (name == "select")
        return a.integer != 0 ? b : c;
    if (name == "and" || name == "or")
        return Number{name == "and" ? a.integer & b.integer : a.integer | b.integer};
    return std::nullopt;
}

} // namespace

std::optional<std::vector<Number>> foldIntrinsic(const Expression& call) {
    if (call.operands.empty() || call.operands.size() > Arguments().size() || !call.type->isNumeric())
        return std::nullopt;
    const Expression& first = call.operands.front();
    const auto isTrue = [](Number number) { return number.integer != 0; };
    if (call.name == "all" || call.name == "any")
        return std::vector{Number{call.name == "all" ? std::ranges::all_of(first.value, isTrue)
                                                     : std::ranges::any_of(first.value, isTrue)}};

    const auto count = static_cast<std::size_t>(call.type->components());
    const Base base = first.type->base;
    std::vector<Number> values;
    for (std::size_t component = 0; component < count; ++component) {
        Arguments arguments{};
        for (std::size_t i = 0; i < call.operands.size(); ++i) {
            if (call.operands[i].value.size() != count)
                return std::nullopt;
            arguments.at(i) = call.operands[i].value[component];
        }
        const auto value = base == Base::Bool ? foldBool(call.name, arguments)
                           : isFloating(base) ? foldReal(call.name, base, arguments)
                                              : foldInteger(call.name, base, arguments);
        if (!value)
            return std::nullopt;
        values.push_back(*value);
    }
    return values;
}

} // namespace gpulab::hlsl
