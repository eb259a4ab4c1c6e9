#include "interpreter_support.h"

#include <bit>
#include <climits>
#include <numbers>

namespace gpulab::test {
namespace {

using U = std::uint32_t;
using I = std::int32_t;
using U64 = std::uint64_t;
using I64 = std::int64_t;

template <class T>
struct Case {
    const char* glsl;
    T (*expected)(T, T);
};

/// An expression that GLSL and C++ spell alike, and one that they do not.
#define SAME(expression) AS(#expression, expression)
#define AS(glsl, expression)                                                                                 \
    {                                                                                                        \
        glsl, []<class T>([[maybe_unused]] T a, [[maybe_unused]] T b) { return static_cast<T>(expression); } \
    }

/// Tries each expression of `a` and `b` on every pair of the values.
template <class T>
void check(const std::string& type, const std::vector<T>& values, const std::vector<Case<T>>& cases,
           double tolerance = 0) {
    const std::size_t count = values.size();
    std::string text =
        fmt::format("#extension GL_ARB_gpu_shader_int64 : require\n"
                    "layout(local_size_x = {0}, local_size_y = {0}) in;\n"
                    "buffer B {{ {1} v[{0}]; {1} r[]; }};\n"
                    "void main() {{ uint u, w; int i, j; {1} t, a = v[gl_LocalInvocationID.x], "
                    "b = v[gl_LocalInvocationID.y];\n",
                    count, type);
    for (std::size_t i = 0; i < cases.size(); ++i)
        text += fmt::format("r[{} + gl_LocalInvocationIndex] = {}(({}));\n", i * count * count, type,
                            cases[i].glsl);
    std::vector<T> data = values;
    data.resize(count + cases.size() * count * count);
    data = simulated(text + "}", data);
    const T* result = &data[count];
    for (const Case<T>& one : cases)
        for (const T b : values)
            for (const T a : values) {
                const T expected = one.expected(a, b), got = *result++;
                const double slack = tolerance * std::max(1.0, std::abs(static_cast<double>(expected)));
                if (got != expected &&
                    !(tolerance > 0 && std::abs(static_cast<double>(got - expected)) <= slack))
                    ADD_FAILURE() << one.glsl << " of " << a << ", " << b << " is " << got << ", not "
                                  << expected;
            }
}

U reversed(U value) {
    U result = 0;
    for (int i = 0; i < 32; ++i, value /= 2)
        result = 2 * result + value % 2;
    return result;
}

TEST(InterpreterMath, Unsigned) {
    check<U>("uint", {0, 1, 7, 31, 0x80000000, 0xDEADBEEF, ~0U},
             {SAME(a + b),
              SAME(a - b),
              SAME(a * b),
              SAME(a / (b | 1U)),
              SAME(a % (b | 1U)),
              SAME(-a),
              SAME(~a),
              SAME(a & b),
              SAME(a | b),
              SAME(a ^ b),
              SAME(a << (b & 31U)),
              SAME(a >> (b & 31U)),
              SAME(a < b),
              SAME(a <= b),
              SAME(a > b),
              SAME(a >= b),
              SAME(a == b),
              SAME(a != b),
              SAME(a > 7U && b > 7U),
              SAME(a > 7U || !(b > 7U)),
              SAME(a < b ? a : 5U),
              AS("min(a, b)", std::min(a, b)),
              AS("max(a, b)", std::max(a, b)),
              AS("clamp(a, 5u, 99u)", std::clamp(a, 5U, 99U)),
              AS("bitCount(a)", std::popcount(a)),
              AS("bitfieldReverse(a)", reversed(a)),
              AS("findLSB(a)", a ? std::countr_zero(a) : -1),
              AS("findMSB(a)", 31 - std::countl_zero(a)),
              AS("bitfieldExtract(a, 4, 9)", a / 16 % 512),
              AS("bitfieldExtract(a, 0, 32)", a),
              AS("bitfieldExtract(a, 3, 0)", 0),
              AS("bitfieldInsert(a, b, 8, 8)", (a & ~0xFF00U) | b % 256 * 256),
              AS("bitfieldInsert(a, b, 0, 32)", b),
              AS("uaddCarry(a, b, u), u", (U64{a} + b) >> 32),
              AS("usubBorrow(a, b, u) + 2u * u", a - b + 2 * (a < b)),
              AS("umulExtended(a, b, u, w), u ^ w", (U64{a} * b >> 32) ^ (a * b)),
              AS("any(lessThan(uvec2(a, b), uvec2(7)))", a < 7 || b < 7),
              AS("uvec2(a, b) == uvec2(b, a)", a == b),
              AS("uvec3(a, b, 9)[a % 3u]", (std::array{a, b, 9U}[a % 3]))});
}

TEST(InterpreterMath, Signed) {
    check<I>("int", {0, 1, -1, 7, -20, INT_MAX, INT_MIN},
             {AS("a + b", I64{a} + b), AS("a * b", I64{a} * b), AS("a / (b | 1)", I64{a} / (b | 1)),
              SAME((a & 255) % ((b & 15) + 1)), SAME(a >> (b & 31)), SAME(a < b), SAME(a >= b),
              AS("abs(a)", std::abs(I64{a})), AS("sign(a)", (a > 0) - (a < 0)),
              AS("min(a, b)", std::min(a, b)), AS("clamp(a, -5, 5)", std::clamp(a, -5, 5)),
              AS("findMSB(a)", 31 - std::countl_zero(U(a < 0 ? ~a : a))),
              AS("bitfieldExtract(a, 1, 8)", static_cast<std::int8_t>(a >> 1)),
              AS("imulExtended(a, b, i, j), i", I64{a} * b >> 32), AS("float(a % 1) - 2.75", -2)});
}

TEST(InterpreterMath, WideIntegers) {
    check<U64>("uint64_t", {0, 3, 0xFFFFFFFF, 0x123456789ABCDEF0, ~U64{}},
               {SAME(a + b), SAME(a - b), SAME(a * b), SAME(a / (b | 1U)), SAME(a % (b | 1U)), SAME(~a ^ b),
                SAME(a << 37), SAME(a >> (b & 63U)), SAME(a < b), SAME(a < b ? a : b), AS("uint(a)", U(a)),
                AS("packUint2x32(unpackUint2x32(a).yx)", std::rotl(a, 32)),
                AS("int64_t(int(a))", I64{I(a)})});
    check<I64>("int64_t", {0, -3, 1LL << 40, -(1LL << 35)},
               {SAME(a / (b | 1)), SAME(a >> 33), SAME(a < b), AS("abs(a)", std::abs(a)),
                AS("double(a) / 2", a / 2)});
}

TEST(InterpreterMath, Floats) {
    using namespace std;
    check<float>("float", {-2.5F, -0.75F, 0.3F, 1.0F, 3.5F},
                 {SAME(a + b),
                  SAME(a - b),
                  SAME(a * b),
                  SAME(a / b),
                  SAME(-a),
                  SAME(a < b),
                  SAME(a != b),
                  SAME(abs(a)),
                  SAME(floor(a)),
                  SAME(ceil(a)),
                  SAME(trunc(a)),
                  SAME(sin(a)),
                  SAME(cos(a)),
                  SAME(tan(a)),
                  SAME(asin(a / 4)),
                  SAME(acos(a / 4)),
                  SAME(atan(a)),
                  SAME(sinh(a)),
                  SAME(cosh(a)),
                  SAME(tanh(a)),
                  SAME(asinh(a)),
                  SAME(acosh(a + 4)),
                  SAME(atanh(a / 4)),
                  SAME(exp(a)),
                  SAME(exp2(a)),
                  SAME(log(a + 3)),
                  SAME(log2(a + 3)),
                  SAME(sqrt(a + 3)),
                  SAME(pow(a + 3, b)),
                  SAME(fma(a, b, a)),
                  SAME(min(a, b)),
                  SAME(max(a, b)),
                  SAME(ldexp(a, 3)),
                  SAME(int(a)),
                  AS("atan(a, b)", atan2(a, b)),
                  AS("roundEven(a)", nearbyint(a)),
                  AS("fract(a)", a - floor(a)),
                  AS("sign(a)", a < 0 ? -1 : 1),
                  AS("mod(a, 2.0)", fmod(a + 4, 2)),
                  AS("inversesqrt(a + 3)", pow(a + 3, -0.5)),
                  AS("mix(a, b, 0.25)", lerp(a, b, 0.25F)),
                  AS("mix(a, b, a < b)", max(a, b)),
                  AS("step(a, b)", b >= a),
                  AS("smoothstep(-3.0, 5.0, a)", 3 * pow((a + 3) / 8, 2) - 2 * pow((a + 3) / 8, 3)),
                  AS("degrees(a)", a * 180 / std::numbers::pi),
                  AS("radians(a)", a / 180 * std::numbers::pi),
                  AS("modf(a, t) + 10 * t", fmod(a, 1) + 10 * trunc(a)),
                  AS("frexp(a, i), i", ilogb(a) + 1),
                  AS("frexp(a, i)", scalbn(a, -ilogb(a) - 1)),
                  AS("isnan(sqrt(a))", a < 0),
                  AS("isinf(1 / (a - b))", a == b),
                  AS("floatBitsToUint(a) >> 31", a < 0)},
                 2e-6);
    check<double>("double", {-2.5, 1e-9, 0.3, 1e12},
                  {SAME(a + b), SAME(a / b), SAME(floor(a)), SAME(sqrt(a + 3)), SAME(a < b), SAME(float(a)),
                   SAME(fma(a, b, a)), AS("packDouble2x32(unpackDouble2x32(a) ^ uvec2(0, 1u << 31))", -a)});
}

TEST(InterpreterMath, GeometryAndMatrices) {
    check<float>(
        "float", {-2.5F, 0.5F, 3.0F},
        {AS("length(vec2(a, b))", std::hypot(a, b)),
         AS("distance(vec2(a, 1), vec2(b, 3))", std::hypot(a - b, 2)),
         AS("normalize(vec3(a, b, 1)).y", b / std::hypot(a, b, 1.0F)),
         AS("dot(vec3(a, b, 2), vec3(1, 10, 100))", a + 10 * b + 200),
         AS("dot(cross(vec3(a, b, 1), vec3(2, 3, 5)), vec3(1, 10, 100))",
            (5 * b - 3) + 10 * (2 - 5 * a) + 100 * (3 * a - 2 * b)),
         AS("reflect(vec2(a, b), vec2(0, 1)).y", -b),
         AS("faceforward(vec2(7), vec2(a, 0), vec2(1)).x", a < 0 ? 7 : -7),
         AS("refract(vec2(0.6, -0.8), vec2(0, 1), abs(a)).x", std::abs(a) * 0.6 > 1 ? 0 : std::abs(a) * 0.6),
         AS("(mat2x3(a, b, 1, 2, 3, 4) * vec2(10, 100)).y", 10 * b + 300),
         AS("(vec3(1, 10, 100) * mat2x3(2, 3, 4, a, b, 1)).y", a + 10 * b + 100),
         AS("(mat2x3(a, b, 1, 2, 3, 4) * mat3x2(1, 2, 3, 4, 5, 6))[2][1]", 5 * b + 18),
         AS("transpose(mat2x3(1, 2, a, 4, b, 6))[1][1] + transpose(mat2x3(1, 2, a, 4, b, 6))[2][0]", a + b),
         AS("outerProduct(vec3(1, 2, a), vec2(5, b))[1][2]", a * b), AS("(mat2(a) * b)[1][1]", a * b),
         AS("determinant(mat3(a, 0, 1, 2, b, 0, 0, 3, 1))", a * b + 6),
         AS("inverse(mat2(a, 1, 2, b))[1][0]", -2 / (a * b - 2)),
         AS("(inverse(mat4(a, 1, 0, 2, 0, b, 1, 0, 3, 0, 9, 1, 0, 2, 0, 7)) * "
            "(mat4(a, 1, 0, 2, 0, b, 1, 0, 3, 0, 9, 1, 0, 2, 0, 7) * vec4(1, 2, 3, 4))).z",
            3)},
        1e-4);
}

TEST(InterpreterMath, Packing) {
    const std::vector<U> result = simulated<U>(R"(layout(local_size_x = 1) in;
        buffer B { uint r[]; };
        void main() {
            float z = float(r[0]);
            r[0] = packUnorm4x8(vec4(0.2, 1, -1, 0.6) + z);
            r[1] = packSnorm2x16(vec2(-1, 0.25) + z);
            r[2] = packHalf2x16(vec2(-2, 0.333333) + z);
            r[3] = packHalf2x16(vec2(1e6, 6e-8) + z);
            r[4] = floatBitsToUint(unpackHalf2x16(r[2]).y);
            r[5] = floatBitsToUint(unpackSnorm4x8(r[5]).y);
            r[6] = floatBitsToUint(unpackUnorm2x16(r[6]).y);
        })",
                                               {0, 0, 0, 0, 0, 0x8000, 0xFFFF0000});
    EXPECT_THAT(result, testing::ElementsAre(0x9900FF33, 0x20008001, 0x3555C000, 0x00017C00,
                                             std::bit_cast<U>(1365 / 4096.0F), std::bit_cast<U>(-1.0F),
                                             std::bit_cast<U>(1.0F)));
}

} // namespace
} // namespace gpulab::test
