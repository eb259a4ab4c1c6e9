#include "intrinsics_fixture.h"

namespace gpulab::test {
namespace {

using Operators = IntrinsicsFixture;
using std::int64_t, std::uint32_t, std::uint64_t;

template <class T>
using Limits = std::numeric_limits<T>;

/// D3D's conversion from a float to an integer.
template <class T>
T clamped(long double x) {
    if (std::isnan(x))
        return 0;
    return static_cast<T>(std::clamp<long double>(x, Limits<T>::min(), Limits<T>::max()));
}

template <class T>
std::vector<ComponentCase<T>> integerOperatorCases() {
    using Bits = std::make_unsigned_t<T>;
    std::vector<ComponentCase<T>> cases{
        {"a + b * c - a * a", GIVES(T(Bits(a) + Bits(b) * Bits(c) - Bits(a) * Bits(a)))},
        {"(a & b | ~c) ^ -a", GIVES(T(((a & b) | ~c) ^ T(0 - Bits(a))))},
        {"a << b", GIVES(T(Bits(a) << (Bits(b) % Limits<Bits>::digits)))},
        {"a >> b", GIVES(a >> (Bits(b) % Limits<Bits>::digits))},
        {"a >> 3 << 67", GIVES(T(Bits(a >> 3) << 3))},
        {"a / 7 + a % 5", GIVES(a / 7 + a % 5)},
        {"a < b", GIVES(a < b)},
        {"(a >= b) == (a != c)", GIVES((a >= b) == (a != c))},
        {"!a", GIVES(!a)},
        {"(out1 = a, out1 %= 3, ++out1)", GIVES(a % 3 + 1)},
        {"(int64_t#)a", GIVES(int64_t(a))},
        {"(uint64_t#)a", GIVES(uint64_t(a))},
        {"(int#)a", GIVES(int(a))},
    };
    if constexpr (std::is_signed_v<T>) {
        cases.push_back({"a / b", GIVES_IF(b != 0 && (b != -1 || a != Limits<T>::min()), a / b)});
        cases.push_back({"a % b", GIVES_IF(b != 0 && (b != -1 || a != Limits<T>::min()), a % b)});
    } else {
        cases.push_back({"a / b", GIVES(b == 0 ? Limits<T>::max() : a / b)});
        cases.push_back({"a % b", GIVES(b == 0 ? Limits<T>::max() : a % b)});
    }
    return cases;
}

TEST_F(Operators, OnInts) {
    expectByComponent<int>({0, 1, -1, 3, -7, 33, -100, Limits<int>::max(), Limits<int>::min()},
                           integerOperatorCases<int>());
}

TEST_F(Operators, OnUints) {
    expectByComponent<uint32_t>({0, 1, 3, 32, 45, 0x80000000, 0xffffffff}, integerOperatorCases<uint32_t>());
}

TEST_F(Operators, On64BitIntegers) {
    expectByComponent<int64_t>({0, -1, 3, -7, 40, 65, -0x123456789ab, Limits<int64_t>::min()},
                               integerOperatorCases<int64_t>());
    expectByComponent<uint64_t>({0, 1, 40, 65, 0x123456789ab, Limits<uint64_t>::max()},
                                integerOperatorCases<uint64_t>());
}

TEST_F(Operators, OnFloats) {
    expectByComponent<float>({1, -1, 7, 21, -21, 2.5F, -0.75F, 3, 123},
                             {
                                 {"a * b - c", GIVES(a * b - c)},
                                 {"-a / b + c", GIVES(-a / b + c)},
                                 {"a % b", GIVES(std::fmod(a, b))},
                                 {"(out1 = a, out1 *= b, out1--, out1)", GIVES(a * b - 1)},
                             },
                             1e-5);
}

TEST_F(Operators, FloatsCompareAndConvertAsInDirect3D) {
    expectByComponent<float>(
        {0, 1.9F, -1.9F, 3e9F, -3e9F, 5e9F, 1e19F, 1e30F, infinity, -infinity, notANumber},
        {
            {"a < b", GIVES(a < b)},
            {"a <= b", GIVES(a <= b)},
            {"a > b", GIVES(a > b)},
            {"a == b", GIVES(a == b)},
            {"a != b", GIVES(a != b)},
            {"(bool#)a", GIVES(a != 0)},
            {"(int#)a", GIVES(clamped<int>(a))},
            {"(uint#)a", GIVES(clamped<uint32_t>(a))},
            {"(int64_t#)a", GIVES(clamped<int64_t>(a))},
            {"(uint64_t#)a", GIVES(clamped<uint64_t>(a))},
        });
}

TEST_F(Operators, OnDoubles) {
    expectByComponent<double>({1 + 0x1p-40, -2.5, 7, 3e9, -1e12},
                              {
                                  {"a * b + c / a", GIVES(a * b + c / a)},
                                  {"a > b", GIVES(a > b)},
                                  {"(int#)a", GIVES(clamped<int>(a))},
                                  {"(uint#)a", GIVES(clamped<uint32_t>(a))},
                                  {"(float#)a", GIVES(float(a))},
                                  {"clamp(a, b, c)", GIVES(std::fmin(std::fmax(a, b), c))},
                                  {"fma(a, b, c)", GIVES(std::fma(a, b, c))},
                                  {"saturate(rcp(a))", GIVES(std::clamp(1 / a, 0.0, 1.0))},
                              },
                              1e-14);
}

TEST_F(Operators, BoolsCountAsInts) {
    expectByComponent<bool>({false, true, true}, {
                                                     {"a + b + c", GIVES(a + b + c)},
                                                     {"-a - b * c", GIVES(-int(a) - int(b) * c)},
                                                     {"a < b", GIVES(a < b)},
                                                     {"(bool#)(a & b | c)", GIVES((a && b) || c)},
                                                     {"(bool#)(a ^ b)", GIVES(a != b)},
                                                     {"or(and(a, !b), c)", GIVES((a && !b) || c)},
                                                     {"select(a, b, c)", GIVES(a ? b : c)},
                                                     {"a * 0.5", GIVES(a ? 0.5F : 0.0F)},
                                                 });
}

TEST_F(Operators, ConversionsChangeSize) {
    expectWholes("float3x3 m = {n(1), 2, 3, 4, 5, 6, 7, 8, -9.5}; float4 v = {n(1.5), 2, 3, 4};",
                 {
                     {"float2x2", "(float2x2)m", {1, 2, 4, 5}},
                     {"int3x1", "(int3x1)m", {1, 4, 7}},
                     {"uint1x2", "(uint1x2)m", {1, 2}},
                     {"float", "(float)m", {1}},
                     {"float2x2", "(float2x2)v.x", {1.5, 1.5, 1.5, 1.5}},
                     {"int2x2", "(int2x2)v", {1, 2, 3, 4}},
                     {"float4", "(float4)(float2x2)m", {1, 2, 4, 5}},
                     {"int2", "(int2)v", {1, 2}},
                     {"bool2", "(bool2)v.x", {1, 1}},
                 });
}

TEST_F(Operators, LiteralsKeepEveryBit) {
    expectWholes("int zero = n(0); static const double table[] = {0.1L, 0.7L}; static double third = 0.3L;",
                 {
                     {"double", "zero + table[1]", {0.7}},
                     {"double", "zero + third", {0.3}},
                     {"int", "zero + (int)0x80000000", {-0x1p31}},
                     {"uint", "zero + 4294967295u", {0x1p32 - 1}},
                     {"int64_t", "zero + (int64_t)0x8000000000000000ull", {-0x1p63}},
                     {"float", "zero + 3.4028235e38f", {Limits<float>::max()}},
                     {"float", "zero + 0.1f", {0.1F}},
                     {"float", "zero + asfloat(0xff800000)", {-infinity}},
                     {"double", "zero + 0.1L", {0.1}},
                 });
}

} // namespace
} // namespace gpulab::test
