#include "intrinsics_fixture.h"

#include <bit>
#include <numbers>
#include <utility>

namespace gpulab::test {
namespace {

using Intrinsics = IntrinsicsFixture;
using std::int64_t, std::uint32_t, std::uint64_t;

constexpr float pi = std::numbers::pi_v<float>;

float saturated(float x) {
    return std::fmin(std::fmax(x, 0.0F), 1.0F);
}

float smoothed(float t) {
    return t * t * (3 - 2 * t);
}

std::pair<float, float> mantissaAndExponent(float x) {
    int exponent = 0;
    const float mantissa = std::frexp(std::abs(x), &exponent);
    return {mantissa, static_cast<float>(exponent)};
}

TEST_F(Intrinsics, Transcendentals) {
    expectByComponent<float>({0.25F, -0.6F, 0.9F, 1.5F, -2.75F, 3},
                             {
                                 {"sin(a) + 2 * cos(b)", GIVES(std::sin(a) + 2 * std::cos(b))},
                                 {"tan(a)", GIVES(std::tan(a))},
                                 {"asin(a)", GIVES_IF(std::abs(a) < 1, std::asin(a))},
                                 {"acos(a)", GIVES_IF(std::abs(a) < 1, std::acos(a))},
                                 {"atan(a)", GIVES(std::atan(a))},
                                 {"atan2(a, b)", GIVES(std::atan2(a, b))},
                                 {"sinh(a) + 2 * cosh(b)", GIVES(std::sinh(a) + 2 * std::cosh(b))},
                                 {"tanh(a * b * b * b * 4)", GIVES(std::tanh(a * b * b * b * 4))},
                                 {"exp(a) + 2 * exp2(b)", GIVES(std::exp(a) + 2 * std::exp2(b))},
                                 {"log(a) + 2 * log2(b)", GIVES(std::log(a) + 2 * std::log2(b))},
                                 {"log10(a)", GIVES(std::log10(a))},
                                 {"sqrt(a) + rsqrt(b)", GIVES(std::sqrt(a) + 1 / std::sqrt(b))},
                                 {"ldexp(a, b)", GIVES(a * std::exp2(b))},
                                 {"degrees(a) + radians(b)", GIVES(a * 180 / pi + b * pi / 180)},
                                 {"(sincos(a, out1, out2), out1 - out2)", GIVES(std::sin(a) - std::cos(a))},
                             },
                             1e-3);
}

TEST_F(Intrinsics, RoundingAndBlending) {
    expectByComponent<float>(
        {0, 0.5F, 1.5F, 2.5F, -0.5F, -2.5F, -1.25F, 7},
        {
            {"round(a)", GIVES(std::nearbyint(a))},
            {"floor(a) + 16 * ceil(b)", GIVES(std::floor(a) + 16 * std::ceil(b))},
            {"trunc(a) + frac(b)", GIVES(std::trunc(a) + b - std::floor(b))},
            {"fmod(a, b)", GIVES_IF(b != 0, std::fmod(a, b))},
            {"modf(a, out1)", GIVES(a - std::trunc(a))},
            {"out1", GIVES(std::trunc(a))},
            {"frexp(a, out1)", GIVES(mantissaAndExponent(a).first)},
            {"out1", GIVES(mantissaAndExponent(a).second)},
            {"mad(abs(a), b, c)", GIVES(std::abs(a) * b + c)},
            {"lerp(a, b, c)", GIVES(a + c * (b - a))},
            {"step(a, b)", GIVES(b >= a ? 1.0F : 0.0F)},
            {"smoothstep(a, b, c)", GIVES_IF(a != b, smoothed(saturated((c - a) / (b - a))))},
            {"rcp(a)", GIVES(1 / a)},
            {"pow(a, 2)", GIVES(a * a)},
            {"pow(a, b)", GIVES_IF(a != 0 || b != 0, a < 0 ? notANumber : std::pow(a, b))},
        },
        2e-5);
}

TEST_F(Intrinsics, NotANumberAndInfinity) {
    expectByComponent<float>({0, 0.25F, -3, 2, infinity, -infinity, notANumber},
                             {
                                 {"saturate(a)", GIVES(saturated(a))},
                                 {"min(a, b)", GIVES(std::fmin(a, b))},
                                 {"max(a, b)", GIVES(std::fmax(a, b))},
                                 {"clamp(a, b, c)", GIVES(std::fmin(std::fmax(a, b), c))},
                                 {"sign(a)", GIVES((a > 0) - (a < 0))},
                                 {"isnan(a)", GIVES(std::isnan(a))},
                                 {"isinf(a)", GIVES(std::isinf(a))},
                                 {"isfinite(a)", GIVES(std::isfinite(a))},
                                 {"select(a < b, a, c)", GIVES(a < b ? a : c)},
                                 {"asuint(a)", GIVES(std::bit_cast<uint32_t>(a))},
                                 {"asfloat(asint(a))", GIVES(a)},
                             });
}

template <class T>
T reversed(T number) {
    std::make_unsigned_t<T> result = 0;
    for (std::size_t bit = 0; bit < sizeof(T) * 8; ++bit)
        result = result << 1 | (number >> bit & 1);
    return static_cast<T>(result);
}

template <class T>
std::vector<ComponentCase<T>> integerCases() {
    using Bits = std::make_unsigned_t<T>;
    return {
        {"abs(a)", GIVES(std::cmp_less(a, 0) ? T(0 - Bits(a)) : a)},
        {"sign(a)", GIVES((a > 0) - std::cmp_less(a, 0))},
        {"min(a, b) ^ max(a, c)", GIVES(std::min(a, b) ^ std::max(a, c))},
        {"clamp(a, b, c)", GIVES(std::min(std::max(a, b), c))},
        {"mad(a, b, c)", GIVES(T(Bits(a) * Bits(b) + Bits(c)))},
        {"select(a, b, NonUniformResourceIndex(c))", GIVES(a ? b : c)},
        {"countbits(a)", GIVES(uint32_t(std::popcount(Bits(a))))},
        {"firstbitlow(a)", GIVES(uint32_t(a == 0 ? -1 : std::countr_zero(Bits(a))))},
        {"firstbithigh(a)", GIVES(uint32_t(std::bit_width(Bits(std::cmp_less(a, 0) ? ~a : a))) - 1)},
        {"reversebits(a)", GIVES(reversed(a))},
    };
}

TEST_F(Intrinsics, On32BitIntegers) {
    expectByComponent<int>({0, 1, -1, 40, -96, 0x7fffffff}, integerCases<int>());
    expectByComponent<uint32_t>({0, 1, 40, 0x80000000, 0xfffffff0}, integerCases<uint32_t>());
}

TEST_F(Intrinsics, On64BitIntegers) {
    expectByComponent<int64_t>({0, -1, 40, -0x1230000000000, 0x500000000}, integerCases<int64_t>());
    expectByComponent<uint64_t>({0, 40, 0x500000000, 0xfffffffffffffff0}, integerCases<uint64_t>());
}

/// A matrix product by its definition.
Numbers product(const Numbers& left, const Numbers& right, std::size_t inner) {
    const std::size_t columns = right.size() / inner;
    Numbers result(left.size() / inner * columns);
    for (std::size_t i = 0; i < result.size(); ++i)
        for (std::size_t k = 0; k < inner; ++k)
            result[i] += left[i / columns * inner + k] * right[k * columns + i % columns];
    return result;
}

TEST_F(Intrinsics, MatrixAlgebra) {
    const Numbers m{1, 2, 3, 4, 5, -6}, k{7, -8, 9, 10, 11, 12}, v{2, -3, 5}, w{4, 7};
    for (const std::string base : {"float", "int"})
        expectWholes(replaceAll("T2x3 m = {n(1), 2, 3, 4, 5, -6}; T3x2 k = {n(7), -8, 9, 10, 11, 12};"
                                "T3 v = {n(2), -3, 5}; T2 w = {n(4), 7};"
                                "T1x3 row = {v}; T3x1 column = {v}; T3x3 square = {m, v};",
                                "T", base),
                     {
                         {base + "2x2", "mul(m, k)", product(m, k, 3)},
                         {base + "3x3", "mul(k, m)", product(k, m, 2)},
                         {base + "2", "mul(m, v)", product(m, v, 3)},
                         {base + "3", "mul(w, m)", product(w, m, 2)},
                         {base + "3", "mul(w, square)", product(w, m, 2)},
                         {base, "mul(v, v)", product(v, v, 3)},
                         {base, "dot(v, m[0])", {11}},
                         {base + "1x2", "mul(row, k)", product(v, k, 3)},
                         {base + "2x1", "mul(m, column)", product(m, v, 3)},
                         {base + "2", "mul(w.x, w)", {16, 28}},
                         {base + "2x3", "mul(m, w.x)", {4, 8, 12, 16, 20, -24}},
                         {base + "3x2", "transpose(m)", {1, 4, 2, 5, 3, -6}},
                         {base + "3x1", "transpose(row)", v},
                         {"float", "determinant(square)", {-123}},
                         {"bool4", "bool4(all(m), all(m > 0), any(m < 0), any(column > 5))", {1, 0, 1, 0}},
                         {"bool3", "bool3(all(v), any(v > 5), any(v.x))", {1, 0, 1}},
                     });
}

TEST_F(Intrinsics, MatricesOfOneRowOrColumn) {
    expectWholes("float1x1 one = n(-3); float3x1 column = {n(1), -2, 4}; float1x3 row = {n(5), 6, -7};"
                 "float3x1 whole; float3 v = {n(1), 1, 2};",
                 {
                     {"float1x1", "abs(one)", {3}},
                     {"float", "determinant(one)", {-3}},
                     {"float1x1", "mul(row, column)", {-35}},
                     {"float3x3", "mul(column, row)", {5, 6, -7, -10, -12, 14, 20, 24, -28}},
                     {"float", "mul(v, column)", {7}},
                     {"float", "mul(row, v)", {-3}},
                     {"float", "dot(row, v)", {-3}},
                     {"float3x1", "max(column, 0)", {1, 0, 4}},
                     {"float3x1", "modf(column / 4, whole)", {0.25, -0.5, 0}},
                     {"float3x1", "whole++", {0, 0, 1}},
                     {"float3x1", "-whole", {-1, -1, -2}},
                     {"bool1x3", "row > 5", {0, 1, 0}},
                 });
}

TEST_F(Intrinsics, Geometry) {
    expectWholes("float3 u = {n(2), 3, 6}, v = {n(1), -1, 4}; float2 ray = {n(0.6), -0.8}, up = {n(0), 1};",
                 {
                     {"float", "length(u)", {7}},
                     {"float", "distance(u, v)", {std::sqrt(21)}},
                     {"float3", "normalize(u)", {2.0 / 7, 3.0 / 7, 6.0 / 7}},
                     {"float3", "cross(u, v)", {18, -2, -5}},
                     {"float2", "reflect(ray, up)", {0.6, 0.8}},
                     {"float2", "refract(ray, up, 0.5)", {0.3, -std::sqrt(0.91)}},
                     {"float2", "refract(ray, up, 2)", {0, 0}},
                     {"float2", "faceforward(up, ray, -up)", {0, -1}},
                     {"float4", "lit(n(0.5), 0.5, 3)", {1, 0.5, 0.125, 1}},
                     {"float4", "lit(n(-0.5), 0.5, 3)", {1, 0, 0, 1}},
                     {"float4", "dst(float4(u, 8), float4(v, 9))", {1, -3, 6, 9}},
                     {"float", "dot2add(u.xy, v.xy, 10)", {9}},
                 },
                 1e-5);
}

TEST_F(Intrinsics, Packing) {
    expectWholes(
        "uint zero = n(0), bytes = zero + 0x80ff0201; int4 wide = zero + int4(1, -2, 300, -300);",
        {
            {"uint4", "f32tof16(float4(n(1), -2.5, 1.0009, 1e6))", {0x3c00, 0xc100, 0x3c00, 0x7bff}},
            {"float3", "f16tof32(zero + uint3(0x3555, 0xffffc100, 0x7c00))", {0x555p-12, -2.5, infinity}},
            {"double2", "asdouble(zero + uint2(0, 1), 0x3ff00000)", {1, 1 + 0x1p-52}},
            {"int4", "D3DCOLORtoUBYTE4(float4(n(1), 0.5, 0, 0.25))", {0, 127, 255, 63}},
            {"uint", "dot4add_u8packed(bytes, 0x01020304, 5)", {4 + 6 + 510 + 128 + 5}},
            {"int", "dot4add_i8packed(bytes, 0xff020304, 5)", {4 + 6 - 2 + 128 + 5}},
            {"uint4", "unpack_u8u32(bytes)", {1, 2, 255, 128}},
            {"int4", "unpack_s8s32(bytes)", {1, 2, -1, -128}},
            {"uint2", "uint2(pack_u8(wide), pack_s8(wide))", {0xd42cfe01, 0xd42cfe01}},
            {"uint2", "uint2(pack_clamp_u8(wide), pack_clamp_s8(wide))", {0x00ff0001, 0x807ffe01}},
            {"bool", "IsHelperLane()", {0}},
        });
}

TEST_F(Intrinsics, FoldWhereAConstantIsNeeded) {
    const std::vector<std::pair<std::string, double>> sizes{
        {"max(2, 5)", 5},
        {"min(-1, 4u)", 4},
        {"clamp(9, 1, 3)", 3},
        {"abs(-6) + sign(-2.5)", 5},
        {"countbits(0xf0) + firstbitlow(8)", 7},
        {"firstbithigh(-9)", 3},
        {"(int)ceil(log2(100))", 7},
        {"(int)(round(2.5) + pow(-3, 2))", 11},
        {"asuint(1.0) >> 27", 7},
        {"select(any(int2(0, 1)), 2, 3)", 2},
    };
    std::string arrays;
    std::vector<Whole> cases;
    for (const auto& [size, expected] : sizes) {
        arrays += fmt::format("int array{}[{}];\n", cases.size(), size);
        cases.push_back({"uint", fmt::format("sizeof(array{}) / 4", cases.size()), {expected}});
    }
    expectWholes(arrays, cases);
}

TEST_F(Intrinsics, MistakesAndGapsAreNamed) {
    const std::string resources =
        "Texture2D<float4> photo; SamplerState linearSampler; ByteAddressBuffer bytes;"
        "RWStructuredBuffer<float> sums; StructuredBuffer<uint> counts;";
    const std::vector<std::pair<std::string, std::string>> cases{
        {"ddx(1.0);", "'ddx' is not supported: it belongs to pixel shaders"},
        {"RayTMin();", "'RayTMin' is not supported: gpulab has no ray tracing"},
        {"asuint16(1.0);", "needs a 16-bit type"},
        {"lerp(1, 2);", "'lerp' takes 3 arguments, not 2"},
        {"asuint(1, 2);", "'asuint' takes 1 or 3 arguments, not 2"},
        {"sin(photo);", "'sin' needs numbers, but argument 1 is 'Texture2D<float4>'"},
        {"countbits(1.5);", "'countbits' needs integers, not 'float'"},
        {"asfloat((int64_t)1);", "needs a 32-bit type"},
        {"determinant((float2x3)1);", "needs a square matrix, not 'float2x3'"},
        {"length((float2x2)1);", "needs vectors, not matrices"},
        {"max((float3x3)1, (float2)1);", "cannot combine 'float3x3' and 'float2'"},
        {"InterlockedAdd(sums[0], 1);", "needs an integer as its destination, not 'float'"},
        {"Barrier(counts, DEVICE_SCOPE);", "not 'StructuredBuffer<uint>'"},
        {"photo.Sample(linearSampler, 0);", "Use SampleLevel"},
        {"photo.Lode(0);", "has no method 'Lode'; did you mean 'Load'?"},
        {"uint w; photo.GetDimensions(w);", "takes 2 or 4 arguments, not 1"},
        {"bytes.Store(0, 1);", "'Store' needs 'RWByteAddressBuffer'"},
        {"bytes[0];", "'ByteAddressBuffer' cannot be indexed"},
        {"bytes.IncrementCounter();", "has no method 'IncrementCounter'"},
    };
    for (const auto& [statements, message] : cases)
        EXPECT_THAT(errorFor(resources, statements), AllOf(StartsWith("kernel.hlsl:2:"), HasSubstr(message)));
}

} // namespace
} // namespace gpulab::test
