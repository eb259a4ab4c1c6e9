// HLSL's narrow types and its resources as values. Expected values follow the HLSL specification.
#include "fixture/runtime_fixture.h"
#include "support/expect_error.h"

namespace gpulab::test {
namespace {

class HlslFeatures : public RuntimeFixture {
protected:
    /// The first numbers of the buffer `o`.
    Numbers results(const std::string& text, std::size_t count) {
        runBare("k.hlsl", "RWStructuredBuffer<float> o;\n" + text);
        Numbers all = numbers("o");
        all.resize(count);
        return all;
    }
};

TEST_F(HlslFeatures, SixteenBitTypesWrapRoundAndPack) {
    EXPECT_EQ(results(R"(struct S { uint16_t a; half b; uint c; };
        RWByteAddressBuffer raw; int one;
        [numthreads(1, 1, 1)] void main(uint i : SV_DispatchThreadID) {
            if (i > 0) return;
            int16_t most = 32767 * one;
            half big = 2048 * one;
            o[0] = ++most; o[1] = big + 3; o[2] = asuint16(big / 2048); o[3] = sizeof(S);
            S s = { 1, big / 1024, 7 };
            raw.Store<S>(0, s);
            o[4] = raw.Load(0) == 0x40000001; o[5] = raw.Load<S>(0).c;
        })",
                      6),
              (Numbers{-32768, 2052, 0x3c00, 8, 1, 7}));
}

TEST_F(HlslFeatures, BitFieldsFillAWordFromItsLowestBit) {
    EXPECT_EQ(results(R"(static const uint BITS = 4;
        struct S { uint a : BITS; int b : 3; uint c : 30; };
        [numthreads(1, 1, 1)] void main() {
            S s = { 17, 3, 5 };
            s.b += 2;
            o[0] = s.a; o[1] = s.b; o[2] = s.c++; o[3] = (uint)s; o[4] = sizeof(S); o[5] = s.c;
        })",
                      6),
              (Numbers{1, -3, 5, 0x51, 8, 6}));
}

TEST_F(HlslFeatures, AppendAndConsumeMoveTheirCounters) {
    write("k.hlsl", R"(ConsumeStructuredBuffer<uint> from; AppendStructuredBuffer<uint> to;
        [numthreads(1, 1, 1)] void main() { to.Append(from.Consume()); to.Append(from.Consume()); })");
    run(R"("resources": { "from": { "buffer": "uint", "data": [5, 6, 7] }, "kept": { "buffer": "uint", "count": 3 },
        "from_counter": { "buffer": "uint", "data": [3] } },
        "passes": [{ "compute": "k.hlsl", "groups": 1, "bind": { "to": "kept" } }])");
    EXPECT_EQ(numbers("kept"), (Numbers{7, 6, 0}));
    EXPECT_EQ(numbers("kept_counter"), Numbers{2});
    EXPECT_EQ(numbers("from_counter"), Numbers{1});
}

TEST_F(HlslFeatures, ResourcesAreChosenAtRunTime) {
    write("k.hlsl", R"(struct Pair { RWStructuredBuffer<uint> list[2]; } pair;
        RWStructuredBuffer<uint> other, unused;
        void add(RWStructuredBuffer<uint> to, uint n) { InterlockedAdd(to[0], n); }
        [numthreads(3, 1, 1)] void main(uint i : SV_GroupIndex) {
            RWStructuredBuffer<uint> mine = other;
            if (i < 2) mine = pair.list[i];
            mine[1] += i + 1;
            add(mine, 10 * mine[1]);
        })");
    run(R"("resources": { "pair_list_0": { "buffer": "uint", "count": 2 }, "pair_list_1": { "buffer": "uint", "count": 2 },
        "other": { "buffer": "uint", "count": 2 } }, "passes": [{ "compute": "k.hlsl", "groups": 1 }])");
    EXPECT_EQ(numbers("pair_list_0"), (Numbers{10, 1}));
    EXPECT_EQ(numbers("pair_list_1"), (Numbers{20, 2}));
    EXPECT_EQ(numbers("other"), (Numbers{30, 3}));
}

TEST_F(HlslFeatures, WavesMatchAndTake64Bits) {
    EXPECT_EQ(results(R"(groupshared uint64_t total;
        [numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) {
            if (i == 0) total = 0;
            GroupMemoryBarrierWithGroupSync();
            uint4 alike = WaveMatch(i % 2);
            o[i] = alike.x * 100 + WaveMultiPrefixSum(i + 1, alike);
            InterlockedAdd(total, WaveActiveSum(uint64_t(1) << 40));
            GroupMemoryBarrierWithGroupSync();
            o[4] = total >> 40;
        })",
                      5),
              (Numbers{500, 1000, 501, 1002, 16}));
}

TEST_F(HlslFeatures, TexturesHaveLevelsSamplersAndAStatus) {
    write("k.hlsl", R"(Texture1D<float> ramp; Texture2D<float> depth; Texture3D<float> block;
        SamplerState blocky, smooth; SamplerComparisonState farther; RWStructuredBuffer<float> o;
        [numthreads(1, 1, 1)] void main() {
            uint status, width, levels;
            ramp.GetDimensions(1, width, levels);
            o[0] = ramp.mips[1][1]; o[1] = width * 10 + levels;
            o[2] = ramp.SampleLevel(blocky, 0.3, 0); o[3] = ramp.SampleLevel(smooth, 0.5, 0);
            o[4] = depth.SampleCmpLevelZero(farther, 0.5, 0.75);
            o[5] = block.Load(int4(0, 0, 1, 0), 0, status); o[6] = CheckAccessFullyMapped(status);
        })");
    run(R"("resources": { "ramp": { "texture": "r32f", "kind": "1d", "size": 4, "fill": "iota", "levels": "all" },
        "depth": { "texture": "depth", "size": [1, 1], "fill": 0.5 }, "o": { "buffer": "float", "count": 7 },
        "block": { "texture": "r32f", "kind": "3d", "size": [2, 2, 2], "fill": "iota" } },
        "passes": [{ "mipmaps": "ramp" }, { "compute": "k.hlsl", "groups": 1,
                     "samplers": { "blocky": { "filter": "nearest" }, "farther": { "compare": ">" } } }])");
    EXPECT_EQ(numbers("o"), (Numbers{2.5, 23, 1, 1.5, 1, 4, 1}));
}

} // namespace
} // namespace gpulab::test
