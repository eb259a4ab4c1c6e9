#include "fixture/runtime_fixture.h"
#include "runtime/debug/simulation.h"
#include "runtime/devices.h"
#include "support/expect_error.h"

#include <fmt/ranges.h>

#include <bit>
#include <cmath>
#include <numbers>

namespace gpulab::test {
namespace {

constexpr const char* fourInts =
    R"("resources": {"o": {"buffer": "int", "count": 4}}, "passes": [{"threads": 1, "compute": )";

class Meaning : public RuntimeFixture {
protected:
    Numbers results(const std::string& file, const std::string& text) {
        write(file, text);
        run(fmt::format("{}\"{}\"}}]", fourInts, file));
        EXPECT_EQ(messages(), "");
        return numbers("o");
    }
};

TEST_F(Meaning, LineIsTheUsersInEveryLanguage) {
    write("a.h", "\n\n#define HERE __LINE__\n");
    const std::string body =
        "o[0] = __LINE__;\nfor (int i = 1; i < 3; ++i)\no[i] = HERE;\n#line 70\no[3] = __LINE__; }";
    const Numbers lines{3, 5, 5, 70};
    EXPECT_EQ(
        results("k.comp",
                "#include \"a.h\"\nlayout(local_size_x = 1) in; buffer O { int o[]; }; void main() {\n" +
                    body),
        lines);
    EXPECT_EQ(
        results("k.hlsl",
                "#include \"a.h\"\nRWStructuredBuffer<int> o; [numthreads(1, 1, 1)] void main() {\n" + body),
        lines);
    if (devices().openCl()) {
        EXPECT_EQ(results("k.cl", "#include \"a.h\"\nkernel void k(global int* o) {\n" + body), lines);
    }
}

TEST_F(Meaning, MacrosAndConditionsCannotFoolTheRewriting) {
    const std::string macros =
        "#define EACH(i, n) for (int i = 0; i < n; ++i)\n#define PLUS(a, b) a b\n#define OPEN {\n"
        "#if 0\nwhile (true) { printf(\"%q\n#endif\n";
    const std::string body = " OPEN EACH(i, 4) o[i] = PLUS(, i) PLUS(+ 1, ); }";
    EXPECT_EQ(
        results("k.comp", macros + "layout(local_size_x = 1) in; buffer O { int o[]; }; void main()" + body),
        (Numbers{1, 2, 3, 4}));
    if (devices().openCl()) {
        EXPECT_EQ(results("k.cl", macros + "#define ENTRY kernel void k(global int* o)\nENTRY" + body),
                  (Numbers{1, 2, 3, 4}));
    }
    results("k.comp", "#define SAY(x) printf(#x \" is %d\\n\", x)\nlayout(local_size_x = 1) in; void main() "
                      "{ SAY(2 + 3); }");
    EXPECT_THAT(runtime.takePrinted(), HasSubstr("2 + 3 is 5"));
}

TEST_F(Meaning, ShadertoyVariablesStartAsZeroInEveryScope) {
    request.render = {{1, 1}};
    runBare("a.frag", R"(float g; struct S { vec2 v; int n[2]; };
        void add(out float sum) { sum += 0.2; }
        void mainImage(out vec4 c, vec2 p) {
            for (float i, t; i++ < 3.0; t += 0.2) { S s; s.v.x += 0.2; c.r += s.v.x + float(s.n[1]); c.g = t + g; }
            add(c.b);
        })");
    EXPECT_THAT(numbers("RenderTarget"),
                testing::Pointwise(testing::DoubleNear(0.003), Numbers{0.6, 0.4, 0.2, 1}));
}

TEST_F(Meaning, ShadertoysMouseHasItsSigns) {
    request.render = {{1, 1}};
    const auto signs = [&](bool down, bool click) {
        runBare("a.frag",
                "void mainImage(out vec4 c, vec2 p) { c = vec4(greaterThan(iMouse.zw, vec2(0)), 0, 1); }",
                {.mouse = {0.5, 0.5, down, {0.5, 0.5}, {0.5, 0.5}, 1}, .click = click});
        return numbers("RenderTarget");
    };
    EXPECT_EQ(signs(true, true), (Numbers{1, 1, 0, 1}));
    EXPECT_EQ(signs(true, false), (Numbers{1, 0, 0, 1}));
    EXPECT_EQ(signs(false, false), (Numbers{0, 0, 0, 1}));
}

TEST_F(Meaning, TypedStoresConvertAsDirect3DDoes) {
    write(
        "k.hlsl",
        R"(RWTexture2D<float2> wide; RWTexture2D<uint> small; RWTexture2D<int> signedSmall; RWTexture2D<float2> halves;
        [numthreads(1, 1, 1)] void main(uint2 at : SV_DispatchThreadID) {
            wide[at] = float2(3, 4); small[at] = 300 + at.x; signedSmall[at] = -300; halves[at] = float2(2051, 1e9); })");
    run(R"("resources": {"wide": {"texture": "rgba32f", "size": [1, 1]}, "small": {"texture": "r8ui", "size": [1, 1]},
        "signedSmall": {"texture": "r8i", "size": [1, 1]}, "halves": {"texture": "rg16f", "size": [1, 1]}},
        "passes": [{"compute": "k.hlsl", "groups": 1}])");
    EXPECT_EQ(numbers("wide"), (Numbers{3, 4, 3, 3}));
    EXPECT_EQ(numbers("small"), Numbers{255});
    EXPECT_EQ(numbers("signedSmall"), Numbers{-128});
    EXPECT_EQ(numbers("halves"), (Numbers{2050, 65504})); // Towards zero.
}

/// An intrinsic of `x` and `y`, and its value by C's library or by DXC's expansion of it.
struct SpecialCase {
    const char* call;
    double (*expected)(double x, double y);
};

double quarterTurnAtZero(double y, double x) {
    if (x == 0 && !std::isnan(y))
        return (y < 0 ? -1 : 1) * std::numbers::pi / 2;
    return std::atan(y / x) + (x < 0 ? (y < 0 ? -1 : 1) * std::numbers::pi : 0);
}

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define SPECIAL(call, value)                                                                                 \
    SpecialCase {                                                                                            \
        call, []([[maybe_unused]] double x, [[maybe_unused]] double y) -> double { return value; }           \
    }

const SpecialCase specialCases[] = {
    SPECIAL("sin(x)", std::sin(x)),
    SPECIAL("cos(x)", std::cos(x)),
    SPECIAL("tan(x)", std::tan(x)),
    SPECIAL("asin(x)", std::asin(x)),
    SPECIAL("acos(x)", std::acos(x)),
    SPECIAL("atan(x)", std::atan(x)),
    SPECIAL("sinh(x)", std::sinh(x)),
    SPECIAL("cosh(x)", std::cosh(x)),
    SPECIAL("tanh(x)", std::tanh(x)),
    SPECIAL("exp(x)", std::exp(x)),
    SPECIAL("exp2(x)", std::exp2(x)),
    SPECIAL("log(x)", std::log(x)),
    SPECIAL("log2(x)", std::log2(x)),
    SPECIAL("log10(x)", std::log10(x)),
    SPECIAL("sqrt(x)", std::sqrt(x)),
    SPECIAL("rsqrt(x)", 1 / std::sqrt(x)),
    SPECIAL("rcp(x)", 1 / x),
    SPECIAL("floor(x)", std::floor(x)),
    SPECIAL("ceil(x)", std::ceil(x)),
    SPECIAL("trunc(x)", std::trunc(x)),
    SPECIAL("round(x)", std::nearbyint(x)),
    SPECIAL("frac(x)", x - std::floor(x)),
    SPECIAL("sign(x)", (x > 0) - (x < 0)),
    SPECIAL("saturate(x)", std::fmin(std::fmax(x, 0), 1)),
    SPECIAL("degrees(x)", x * 180 / std::numbers::pi),
    SPECIAL("isnan(x)", std::isnan(x)),
    SPECIAL("isinf(x)", std::isinf(x)),
    SPECIAL("isfinite(x)", std::isfinite(x)),
    SPECIAL("min(x, y)", std::fmin(x, y)),
    SPECIAL("max(x, y)", std::fmax(x, y)),
    SPECIAL("step(x, y)", y < x ? 0 : 1),
    SPECIAL("clamp(x, y, 1)", std::fmin(std::fmax(x, y), 1)),
    SPECIAL("mad(x, y, x)", x* y + x),
    SPECIAL("lerp(x, y, 0.25)", x + 0.25 * (y - x)),
    SPECIAL("dot(float2(x, 1), float2(1, y))", x + y),
    SPECIAL("pow(x, y)", std::exp2(y* std::log2(x))),
    SPECIAL("ldexp(x, y)", x* std::exp2(y)),
    SPECIAL("atan2(x, y)", quarterTurnAtZero(x, y)),
    SPECIAL("length(float2(x, y))", std::sqrt(x* x + y * y)),
    SPECIAL("sin(float2(y, x)).y", std::sin(x)),
    SPECIAL("sqrt(float2x2(y, x, y, y))._12", std::sqrt(x)),
};

#undef SPECIAL

TEST_F(Meaning, HlslIntrinsicsGiveDirect3DsSpecialValuesOnTheDriverInTheSimulatorAndWhenFolded) {
    const std::uint32_t inputs[] = {0x7fc00000, 0xff800000, 0x7f800000, 0x80400000, 0x00400000, 0x80000000,
                                    0,          0x2edbe6ff, 0xaedbe6ff, 0x3f800000, 0xbf800000, 0x3fc00000};
    const std::size_t count = std::size(inputs);
    const auto flushed = [&](std::size_t index) {
        const auto value = std::bit_cast<float>(inputs[index]);
        return std::fpclassify(value) == FP_SUBNORMAL ? std::copysign(0.0, value) : value;
    };
    const auto expectAll = [&](const SpecialCase& special, const char* how) {
        const Numbers got = numbers("o");
        for (std::size_t i = 0; i < count * count; ++i) {
            const double wanted = special.expected(flushed(i / count), flushed(i % count));
            // Direct3D allows an absolute error, but a tiny angle must keep its digits.
            const bool tinyAngle = !contains(std::string_view(special.call), 'y') &&
                                   std::abs(wanted) < 1e-9 && std::abs(flushed(i / count)) < 1e-9;
            const double tolerance = std::max(std::abs(wanted) * 8e-4, tinyAngle ? 0 : 1e-6);
            const bool right = std::isnan(wanted)   ? std::isnan(got[i])
                               : std::isinf(wanted) ? got[i] == wanted
                                                    : std::abs(got[i] - wanted) <= tolerance;
            EXPECT_TRUE(right) << how << ": " << special.call << " of "
                               << std::bit_cast<float>(inputs[i / count]) << ", "
                               << std::bit_cast<float>(inputs[i % count]) << " is " << got[i] << ", not "
                               << wanted;
        }
    };
    const std::string lesson = fmt::format(
        R"("resources": {{"bits": {{"buffer": "uint", "data": [{}]}}, "o": {{"buffer": "float", "count": {}}}}},
        "passes": [{{"compute": "k.hlsl", "groups": 1}}])",
        fmt::join(inputs, ", "), count * count);
    const std::string start = "StructuredBuffer<uint> bits; RWStructuredBuffer<float> o;\n";
    for (const SpecialCase& special : specialCases) {
        write("k.hlsl",
              start + fmt::format("[numthreads({0}, {0}, 1)] void main(uint2 at : SV_GroupThreadID, uint i : "
                                  "SV_GroupIndex) {{"
                                  "float x = asfloat(bits[at.y]), y = asfloat(bits[at.x]); o[i] = {1}; }}",
                                  count, special.call));
        run(lesson);
        expectAll(special, "driver");
        Simulation simulation({}, devices());
        runtime.setSimulation(&simulation);
        run(lesson);
        runtime.setSimulation(nullptr);
        expectAll(special, "simulator");

        std::string constants;
        for (std::size_t i = 0; i < count * count; ++i)
            constants += fmt::format("{{ const float x = asfloat({}u), y = asfloat({}u); o[{}] = {}; }}\n",
                                     inputs[i / count], inputs[i % count], i, special.call);
        write("k.hlsl", start + "[numthreads(1, 1, 1)] void main() {" + constants + "}");
        run(lesson);
        expectAll(special, "constants");
    }
}

TEST_F(Meaning, HlslsBarriersOrderOnlyTheirOwnMemory) {
    const auto races = [&](const char* memory, const std::string& barrier) {
        write("k.hlsl", fmt::format("RWStructuredBuffer<int> o; groupshared int cells[2];\n[numthreads(2, 1, "
                                    "1)] void main(uint i : SV_GroupIndex) {{"
                                    "{0}[i] = i + 1; {1}; o[2 + i] = {0}[1 - i]; }}",
                                    memory, barrier));
        Simulation simulation({}, devices());
        runtime.setSimulation(&simulation);
        run(std::string(fourInts) + "\"k.hlsl\"}]");
        runtime.setSimulation(nullptr);
        EXPECT_TRUE(simulation.result().report.complete());
        return !simulation.result().report.findings.empty();
    };
    for (const auto& [barrier, ordersShared, ordersBuffers] :
         std::vector<std::tuple<std::string, bool, bool>>{
             {"GroupMemoryBarrierWithGroupSync()", true, false},
             {"DeviceMemoryBarrierWithGroupSync()", false, true},
             {"AllMemoryBarrierWithGroupSync()", true, true},
             {"AllMemoryBarrier()", false, false},
             {"GroupMemoryBarrier(); DeviceMemoryBarrierWithGroupSync()", true, true},
             {"Barrier(UAV_MEMORY, GROUP_SCOPE | GROUP_SYNC)", false, true}}) {
        EXPECT_EQ(races("cells", barrier), !ordersShared) << barrier;
        EXPECT_EQ(races("o", barrier), !ordersBuffers) << barrier;
    }
}

} // namespace
} // namespace gpulab::test
