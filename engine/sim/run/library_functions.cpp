#include "sim/run/lane_mask.h"
#include "sim/run/operations.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace gpulab::sim {
namespace {

using std::numbers::pi;

/// A float goes through doubles, which gives the nearest result all but always.
template <class Function>
void libraryOnFloats(const Operands& rows) {
    forEachLane(rows.lanes, [&](std::size_t lane) {
        const double result =
            Function{}(std::bit_cast<float>(rows.a[lane]), std::bit_cast<float>(rows.b[lane]));
        rows.to[lane] = std::bit_cast<std::uint32_t>(static_cast<float>(result));
    });
}

template <class Function>
void libraryOnDoubles(const Operands& rows) {
    forEachLane(rows.lanes, [&](std::size_t lane) {
        const auto number = [&](const std::uint32_t* row) {
            return std::bit_cast<double>(row[lane] | std::uint64_t{row[rows.stride + lane]} << 32);
        };
        const auto bits = std::bit_cast<std::uint64_t>(Function{}(number(rows.a), number(rows.b)));
        rows.to[lane] = static_cast<std::uint32_t>(bits);
        rows.to[rows.stride + lane] = static_cast<std::uint32_t>(bits >> 32);
    });
}

template <class Function>
constexpr LibraryFunction libraryEntry(const char* name, int operands, Function) {
    return {name, operands, libraryOnFloats<Function>, libraryOnDoubles<Function>};
}

/// The angle is folded first, so that whole and half turns are exact.
double sinOfHalfTurns(double x) {
    const double turn = std::remainder(x, 2);
    return std::sin(pi * (std::abs(turn) > 0.5 ? std::copysign(1, turn) - turn : turn));
}

double cosOfHalfTurns(double x) {
    return sinOfHalfTurns(0.5 - std::abs(std::remainder(x, 2)));
}

#define GPULAB_OF_X(name, result) libraryEntry(#name, 1, [](double x, double) { return result; })
#define GPULAB_OF_X_AND_Y(name, result) libraryEntry(#name, 2, [](double x, double y) { return result; })
#define GPULAB_UNARY(name) GPULAB_OF_X(name, std::name(x))
#define GPULAB_BINARY(name) GPULAB_OF_X_AND_Y(name, std::name(x, y))
constexpr LibraryFunction libraryFunctions[] = {
    GPULAB_UNARY(sin),
    GPULAB_UNARY(cos),
    GPULAB_UNARY(tan),
    GPULAB_UNARY(asin),
    GPULAB_UNARY(acos),
    GPULAB_UNARY(atan),
    GPULAB_UNARY(sinh),
    GPULAB_UNARY(cosh),
    GPULAB_UNARY(tanh),
    GPULAB_UNARY(asinh),
    GPULAB_UNARY(acosh),
    GPULAB_UNARY(atanh),
    GPULAB_UNARY(exp),
    GPULAB_UNARY(exp2),
    GPULAB_UNARY(expm1),
    GPULAB_UNARY(log),
    GPULAB_UNARY(log2),
    GPULAB_UNARY(log10),
    GPULAB_UNARY(log1p),
    GPULAB_UNARY(logb),
    GPULAB_UNARY(cbrt),
    GPULAB_UNARY(erf),
    GPULAB_UNARY(erfc),
    GPULAB_UNARY(lgamma),
    GPULAB_UNARY(tgamma),
    GPULAB_BINARY(atan2),
    GPULAB_BINARY(pow),
    GPULAB_BINARY(hypot),
    GPULAB_BINARY(fmod),
    GPULAB_BINARY(remainder),
    GPULAB_OF_X(exp10, std::pow(10, x)),
    GPULAB_OF_X(sinpi, sinOfHalfTurns(x)),
    GPULAB_OF_X(cospi, cosOfHalfTurns(x)),
    GPULAB_OF_X(tanpi, sinOfHalfTurns(x) / cosOfHalfTurns(x)),
    GPULAB_OF_X(asinpi, std::asin(x) / pi),
    GPULAB_OF_X(acospi, std::acos(x) / pi),
    GPULAB_OF_X(atanpi, std::atan(x) / pi),
    GPULAB_OF_X_AND_Y(atan2pi, std::atan2(x, y) / pi),
    GPULAB_OF_X_AND_Y(powr, x < 0 ? NAN : std::pow(x, y)),
    GPULAB_OF_X_AND_Y(rootn, std::fmod(y, 2) == 0 ? std::pow(x, 1 / y)
                                                  : std::copysign(std::pow(std::abs(x), 1 / y), x))};
#undef GPULAB_OF_X
#undef GPULAB_OF_X_AND_Y
#undef GPULAB_UNARY
#undef GPULAB_BINARY

} // namespace

const LibraryFunction* findLibraryFunction(std::string_view name) {
    const auto* found = std::ranges::find(libraryFunctions, name, &LibraryFunction::name);
    return found == std::end(libraryFunctions) ? nullptr : found;
}

} // namespace gpulab::sim
