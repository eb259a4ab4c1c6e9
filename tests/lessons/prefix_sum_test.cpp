#include "lesson_run.h"

#include <gtest/gtest.h>

#include <numeric>

namespace gpulab::test {
namespace {

using Words = std::vector<std::uint32_t>;

/// Around the sizes of a quad, a group, a row and both kinds of tile.
constexpr std::size_t sizes[] = {1,    2,    3,    5,    13,   255,  256,  257,  1021,
                                 1025, 4095, 4096, 4097, 8191, 8192, 8193, 65537};

/// Of all 32 bits, so that the sums wrap around.
Words giveRandomValues(LessonRun& run, std::size_t count) {
    Words values(count);
    std::ranges::generate(values, std::mt19937(count));
    run.setBytes("values", {reinterpret_cast<const char*>(values.data()), count * 4});
    return values;
}

Words scanned(Words values) {
    std::exclusive_scan(values.begin(), values.end(), values.begin(), std::uint32_t{0});
    return values;
}

/// The sum of the `length` values before `end`, or of as many as there are.
std::uint32_t sumBefore(const Words& values, int end, int length) {
    return std::accumulate(values.begin() + std::max(end - length, 0), values.begin() + end,
                           std::uint32_t{0});
}

Words afterStep(LessonRun& run, const Probe& probe) {
    run.runtime.setProbes({probe});
    run.runtime.advance({});
    return run.buffer<std::uint32_t>(probe.resource, probe.after, probe.iteration);
}

TEST(PrefixSum, EveryGlslRungMatchesTheCpuAtAwkwardSizes) {
    LessonRun run("prefix-sum", Version::Solution);
    for (const std::size_t count : sizes) {
        const Words expected = scanned(giveRandomValues(run, count));
        run.start();
        for (const char* output : {"hillis_steele", "blelloch", "result"})
            EXPECT_EQ(run.buffer<std::uint32_t>(output), expected) << output << " of " << count;
    }
}

TEST(PrefixSum, TheTunedRungCarriesFromTileToTile) {
    LessonRun run("prefix-sum", Version::Solution);
    const Words expected = scanned(giveRandomValues(run, 100003));
    for (const char* groups : {"1", "2", "7", "24"}) {
        run.start({{"rung", "tuned"}, {"groups", groups}});
        EXPECT_EQ(run.buffer<std::uint32_t>("result"), expected) << groups << " groups";
    }
}

TEST(PrefixSum, TheOpenClRungMatchesTheCpuAtAwkwardSizes) {
    if (!deviceHasOpenCl())
        GTEST_SKIP() << "no OpenCL device";
    LessonRun run("prefix-sum", Version::Solution);
    // On a busy machine, PoCL's first launch can outlast the guard's second.
    run.request.guard = false;
    const auto check = [&](std::size_t count) {
        const Words expected = scanned(giveRandomValues(run, count));
        run.start({{"rung", "opencl"}, {"laps", "2"}});
        EXPECT_EQ(run.buffer<std::uint32_t>("opencl_result"), expected) << count << " values";
    };
    std::ranges::for_each(sizes, check);
    // Enough tiles that groups do wait for each other, and look back further than one warp reaches.
    check((1 << 22) + 1);
}

TEST(PrefixSum, EachStepOfHillisSteeleDoublesItsReach) {
    LessonRun run("prefix-sum", Version::Solution);
    const Words values = giveRandomValues(run, 29);
    run.start({{"rung", "hillis-steele"}});
    for (int step = 0; step < 5; ++step) {
        const Words found = afterStep(run, {"hillis_steele", "step", step});
        for (int i = 0; i < 29; ++i)
            EXPECT_EQ(found[i], sumBefore(values, i, 2 << step)) << "element " << i << ", step " << step;
    }
}

TEST(PrefixSum, EachLevelOfBlellochHoldsItsNodes) {
    LessonRun run("prefix-sum", Version::Solution);
    const Words values = giveRandomValues(run, 29);
    run.start({{"rung", "blelloch"}});
    for (int level = 0; level < 5; ++level) {
        const Words up = afterStep(run, {"blelloch", "up", level});
        for (int span = 2 << level, start = 0; start < 29; start += span) {
            const int end = std::min(start + span, 29);
            EXPECT_EQ(up[end - 1], sumBefore(values, end, end - start)) << "up " << level;
        }
        const Words down = afterStep(run, {"blelloch", "down", level});
        for (int span = 16 >> level, start = 0; start < 29; start += span)
            EXPECT_EQ(down[std::min(start + span, 29) - 1], sumBefore(values, start, start))
                << "down " << level;
    }
}

TEST(PrefixSum, TheStarterHasTheResultButNotTheFirstTwoRungs) {
    LessonRun run("prefix-sum", Version::Starter);
    run.start();
    const Words expected = scanned(run.buffer<std::uint32_t>("values"));
    EXPECT_EQ(run.buffer<std::uint32_t>("result"), expected);
    EXPECT_NE(run.buffer<std::uint32_t>("hillis_steele"), expected);
    EXPECT_NE(run.buffer<std::uint32_t>("blelloch"), expected);
}

} // namespace
} // namespace gpulab::test
