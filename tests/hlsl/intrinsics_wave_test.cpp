#include "compiler/glsl/glslang_check.h"
#include "compiler/hlsl/module.h"
#include "fixture/runtime_fixture.h"
#include "support/glsl_text.h"

#include <functional>
#include <numeric>

namespace gpulab::test {
namespace {

using Values = std::vector<std::uint32_t>;

/// An expression over a lane's value `x`, and its result given the values of the whole wave.
struct WaveCase {
    std::string expression;
    std::function<std::uint32_t(const Values& wave, std::uint32_t lane)> reference;
};
#define LANE_GETS(...)                                                                                       \
    []([[maybe_unused]] const Values& wave, [[maybe_unused]] std::uint32_t lane) {                           \
        return static_cast<std::uint32_t>(__VA_ARGS__);                                                      \
    }

template <class Combine>
std::uint32_t fold(const Values& wave, std::size_t lanes, std::uint32_t start, Combine combine) {
    return std::accumulate(wave.begin(), wave.begin() + static_cast<long>(lanes), start, combine);
}

std::uint32_t countOdd(const Values& wave, std::size_t lanes) {
    return fold(wave, lanes, 0, [](std::uint32_t sum, std::uint32_t x) { return sum + x % 2; });
}

std::uint32_t oddInQuad(const Values& wave, std::uint32_t lane) {
    return countOdd(wave, (lane & ~3U) + 4) - countOdd(wave, lane & ~3U);
}

std::uint32_t oddProduct(std::uint32_t product, std::uint32_t x) {
    return product * (x | 1);
}

const std::vector<WaveCase> cases{
    {"WaveGetLaneCount()", LANE_GETS(wave.size())},
    {"WaveGetLaneIndex()", LANE_GETS(lane)},
    {"WaveIsFirstLane()", LANE_GETS(lane == 0)},
    {"WaveActiveAnyTrue(x == 70)", LANE_GETS(contains(wave, 70U))},
    {"WaveActiveAllTrue(x != 70)", LANE_GETS(!contains(wave, 70U))},
    {"dot(WaveActiveAllEqual(uint2(x, x / 1000)), uint2(1, 2))", LANE_GETS(2)},
    {"WaveActiveBallot(x & 1).x & 3", LANE_GETS(wave[0] % 2 + wave[1] % 2 * 2)},
    {"WaveActiveCountBits(x & 1)", LANE_GETS(countOdd(wave, wave.size()))},
    {"WavePrefixCountBits(x & 1)", LANE_GETS(countOdd(wave, lane))},
    {"WaveReadLaneFirst(x)", LANE_GETS(wave[0])},
    {"WaveReadLaneAt(float2x2(0, 0, x, 0), x % 4)[1][0]", LANE_GETS(wave[wave[lane] % 4])},
    {"WaveActiveSum(float2(1, x)).y", LANE_GETS(fold(wave, wave.size(), 0, std::plus()))},
    {"WaveActiveProduct(x | 1)", LANE_GETS(fold(wave, wave.size(), 1, oddProduct))},
    {"WaveActiveMin(x)", LANE_GETS(std::ranges::min(wave))},
    {"WaveActiveMax(x)", LANE_GETS(std::ranges::max(wave))},
    {"WaveActiveBitAnd(x | 12)", LANE_GETS(fold(wave, wave.size(), ~0U, std::bit_and()) | 12)},
    {"WaveActiveBitOr(x)", LANE_GETS(fold(wave, wave.size(), 0, std::bit_or()))},
    {"WaveActiveBitXor(x)", LANE_GETS(fold(wave, wave.size(), 0, std::bit_xor()))},
    {"WavePrefixSum(x)", LANE_GETS(fold(wave, lane, 0, std::plus()))},
    {"WavePrefixProduct(x | 1)", LANE_GETS(fold(wave, lane, 1, oddProduct))},
    {"QuadReadAcrossX(x)", LANE_GETS(wave[lane ^ 1])},
    {"QuadReadAcrossY(x)", LANE_GETS(wave[lane ^ 2])},
    {"QuadReadAcrossDiagonal(x)", LANE_GETS(wave[lane ^ 3])},
    {"QuadReadLaneAt(x, 2)", LANE_GETS(wave[lane / 4 * 4 + 2])},
    {"QuadAny(x & 1)", LANE_GETS(oddInQuad(wave, lane) > 0)},
    {"QuadAll(x & 1)", LANE_GETS(oddInQuad(wave, lane) == 4)},
};

constexpr std::uint32_t threads = 128;

std::uint32_t valueOf(std::uint32_t thread) {
    return (thread * thread * 7 + 70) % 251;
}

std::string kernelFor(const std::vector<WaveCase>& chosen) {
    std::string code = fmt::format("RWStructuredBuffer<uint> results;\n"
                                   "[numthreads({}, 1, 1)] void main(uint i : SV_GroupIndex) {{\n"
                                   "uint x = (i * i * 7 + 70) % 251;\n",
                                   threads);
    for (std::size_t k = 0; k < chosen.size(); ++k)
        code += fmt::format("results[{} + i] = {};\n", k * threads, chosen[k].expression);
    return code + "}";
}

class Waves : public RuntimeFixture {
protected:
    hlsl::Translation translate(const WaveCase& entry) {
        Sources sources;
        return hlsl::Module(folder.write("wave.hlsl", kernelFor({entry})), sources, {})
            .translateKernel("", {});
    }
};

TEST_F(Waves, AgreeWithAModel) {
    const auto size =
        static_cast<std::uint32_t>(deviceInfo().subgroupSize > 0 ? deviceInfo().subgroupSize : 32);
    write("wave.hlsl", kernelFor(cases));
    run(fmt::format(R"("resources": {{"results": {{"buffer": "uint", "count": {}}}}},
                       "passes": [{{"compute": "wave.hlsl", "groups": [1]}}])",
                    cases.size() * threads));
    const Numbers results = numbers("results");
    for (std::size_t k = 0; k < cases.size(); ++k) {
        Numbers expected;
        for (std::uint32_t first = 0; first < threads; first += size) {
            Values wave;
            for (std::uint32_t lane = 0; lane < size; ++lane)
                wave.push_back(valueOf(first + lane));
            for (std::uint32_t lane = 0; lane < size; ++lane)
                expected.push_back(cases[k].reference(wave, lane));
        }
        const double* actual = &results.at(k * threads);
        EXPECT_EQ(Numbers(actual, actual + threads), expected) << cases[k].expression;
    }
}

TEST_F(Waves, HaveTheSizeThatTheKernelAsksFor) {
    for (const auto& [attribute, lanes] : {std::pair{"4", 4}, {"64", 64}, {"128", 128}, {"4, 8, 4", 8}}) {
        write("wave.hlsl",
              fmt::format("RWStructuredBuffer<uint> results;\n"
                          "[WaveSize({})] [numthreads(128, 1, 1)] void main() {{\n"
                          "const uint sum = WaveActiveSum(1); results[WaveGetLaneIndex()] = sum; }}",
                          attribute));
        run(R"("resources": {"results": {"buffer": "uint", "count": 128}},
               "passes": [{"compute": "wave.hlsl", "groups": [1]}])");
        Numbers expected(lanes, lanes);
        expected.resize(128);
        EXPECT_EQ(numbers("results"), expected) << attribute;
    }
}

TEST_F(Waves, EachNamesTheExtensionsItNeeds) {
    for (const WaveCase& entry : cases) {
        const hlsl::Translation translation = translate(entry);
        std::string text = "#version 450\n";
        for (const std::string& extension : translation.extensions)
            text += fmt::format("#extension {} : require\n", extension);
        MappedSource code{"wave.comp"};
        code.append(text + translation.code.text);
        const GlslCheck check = checkGlsl(test::glslOf(code));
        EXPECT_TRUE(check.reflection) << entry.expression << ": " << toString(check.diagnostics.at(0));
    }
}

} // namespace
} // namespace gpulab::test
