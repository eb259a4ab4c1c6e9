// Threads that wait for each other get on.
#include "virtual_fixture.h"

namespace gpulab::test {
namespace {

using Progress = VirtualFixture;
using testing::Each;
using testing::ElementsAre;

TEST_F(Progress, ALockThatEveryThreadTakes) {
    EXPECT_THAT(runKernel(64, 9, 2, "", R"(
        while (atomicCompSwap(v[0], 0u, 1u) != 0u) {}
        v[1] += 1u; memoryBarrierBuffer();
        atomicExchange(v[0], 0u);)"),
                ElementsAre(0, 576));
}

TEST_F(Progress, ALockInSharedMemoryBetweenBarriers) {
    EXPECT_THAT(runKernel(96, 3, 3, "shared uint lock, total;", R"(
        if (t == 0u) lock = total = 0u;
        for (int round = 0; round < 2; ++round) {
            barrier();
            while (atomicExchange(lock, 1u) == 1u) {}
            total += t; memoryBarrierShared();
            lock = 0u;
        }
        barrier();
        if (t == 95u) v[g] = total;)"),
                Each(95 * 96));
}

TEST_F(Progress, ThreadsThatTakeTurnsFromTheLast) {
    EXPECT_THAT(runKernel(40, 1, 2, "", R"(
        while (v[0] != 39u - t) {}
        v[1] = v[1] * 3u % 1000u + 1u; memoryBarrierBuffer();
        v[0] += 1u;)"),
                ElementsAre(40, [] {
                    int value = 0;
                    for (int turn = 0; turn < 40; ++turn)
                        value = value * 3 % 1000 + 1;
                    return value;
                }()));
}

TEST_F(Progress, ASpinThatCountsItsTries) {
    EXPECT_EQ(runKernel(64, 1, 3, "", R"(
        if (t == 0u) { while (atomicOr(v[0], 0u) == 0u) atomicAdd(v[1], 1u); v[2] = 7u; }
        if (t == 63u) atomicExchange(v[0], 1u);)")[2],
              7);
}

TEST_F(Progress, ALookBackScanKeepsItsSubgroupsTogether) {
    const Numbers sums = runKernel(64, 300, 600, "", R"(
        uint before = 0u;
        if (t == 0u && g > 0u) { while ((before = atomicOr(v[g - 1u], 0u)) == 0u) {} }
        uint total = subgroupAdd(before + 1u);
        if (t == 0u) atomicExchange(v[g], total);
        if (t == 31u) v[300u + g] = total;)");
    for (std::size_t group = 0; group < 300; ++group)
        ASSERT_EQ(sums[300 + group], 32 * (group + 1));
}

TEST_F(Progress, GroupsThatWaitForLaterOnes) {
    const Numbers seen = runKernel(32, 200, 201, "shared bool go;", R"(
        if (t == 0u) atomicAdd(v[0], 1u);
        do { barrier(); if (t == 0u) go = v[0] == gl_NumWorkGroups.x; barrier(); } while (!go);
        v[1u + g] = v[0];)");
    EXPECT_THAT(seen, Each(200));
}

TEST_F(Progress, ALongReadOfSharedMemoryDoesNotPartASubgroup) {
    EXPECT_THAT(runKernel(64, 1, 64, "shared uint one;", R"(
        one = 1u; barrier();
        uint sum = 0u;
        for (uint i = 0u; i < (t % 32u == 3u ? 100000u : 1u); ++i) sum += one;
        v[t] = subgroupAdd(sum);)"),
                Each(100031));
}

TEST_F(Progress, AWaitThatNobodyEndsIsNamedByItsLine) {
    request.loopLimit.seconds = 0.2;
    write("k.comp", "layout(local_size_x = 64) in; buffer B { uint v[]; };\nvoid main() {\nwhile "
                    "(atomicOr(v[0], 0u) == 0u) {}\n}");
    EXPECT_THAT(refusal(withWords(1, R"({"compute": "k.comp", "groups": 3})")),
                AllOf(StartsWith("k.comp:3:"), HasSubstr("did not end")));
}

} // namespace
} // namespace gpulab::test
