#include "base/files.h"
#include "lesson/catalog.h"
#include "lesson_run.h"

#include <cmath>
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <numeric>
#include <random>

namespace gpulab::test {
namespace {

/// Runs the lesson with one of its files changed.
void change(LessonRun& run, const std::string& lesson, const std::string& name, const std::string& from,
            const std::string& to) {
    const std::string file = joinPath(folderOf(locateLesson(lesson)), name);
    ASSERT_NE(readFile(file).find(from), std::string::npos);
    run.request.unsaved[file] = replaceAll(readFile(file), from, to);
}

TEST(TransposeLesson, EveryRungTransposesAnySize) {
    LessonRun run("transpose", Version::Solution);
    for (const auto& [width, height] : {std::pair{1, 1}, {64, 64}, {131, 3}, {33, 97}})
        for (const std::string rung : {"naive", "tiled", "padded", "wide"}) {
            run.start({{"width", std::to_string(width)},
                       {"height", std::to_string(height)},
                       {"picture", "random"},
                       {"rung", rung}});
            const std::vector<float> source = run.buffer<float>("source");
            std::vector<float> expected(source.size());
            for (int i = 0; i < width * height; ++i)
                expected[i % width * height + i / width] = source[i];
            EXPECT_EQ(run.buffer<float>(rung), expected) << fmt::format("{} at {}x{}", rung, width, height);
        }
}

void expectSorted(LessonRun& run, std::size_t count, std::uint32_t anyBits, const Names& results) {
    std::mt19937 random(count);
    std::vector<std::uint32_t> keys(count);
    std::ranges::generate(keys, [&] { return random() | ~anyBits; });
    run.setBytes("keys", {reinterpret_cast<const char*>(keys.data()), 4 * count});
    run.start({{"rung", results.size() > 1 ? "all" : "sweeps"}});
    std::ranges::sort(keys);
    for (const std::string& result : results)
        EXPECT_EQ(run.buffer<std::uint32_t>(result), keys) << fmt::format("{} of {} keys", result, count);
}

TEST(RadixSortLesson, EveryRungSortsAnyLength) {
    LessonRun run("radix-sort", Version::Solution);
    for (const std::size_t count : {1, 257, 8193})
        expectSorted(run, count, ~0U, {"by_bits", "by_digits", "sorted"});
    // Keys of all ones look like the padding of the last tile.
    for (const std::uint32_t anyBits : {0U, 0x01000001U, 0xff00U, ~0U})
        for (const std::size_t count : {8192, 25003})
            expectSorted(run, count, anyBits, {"sorted"});
}

TEST(RadixSortLesson, TheSweepMendsTicketsThatComeInAnotherOrder) {
    LessonRun run("radix-sort", Version::Solution);
    change(run, "radix-sort", "sweep.cu", "const unsigned first = warp * 32 * EACH + me % 32;",
           "const unsigned first = warp * 32 * EACH + 31 - me % 32;");
    for (const std::uint32_t anyBits : {0x03030303U, ~0U})
        expectSorted(run, 9001, anyBits, {"sorted"});
}

TEST(NBodyLesson, EveryRungFollowsNewtonsLaw) {
    LessonRun run("n-body", Version::Solution);
    constexpr std::size_t count = 301;
    run.start({{"n", std::to_string(count)}, {"pace", "0"}});
    const std::vector<float> bodies = run.buffer<float>("bodies");
    std::vector<double> pull(4 * count);
    for (std::size_t i = 0; i < 4 * count; i += 4)
        for (std::size_t j = 0; j < 4 * count; j += 4) {
            const auto way = [&](std::size_t axis) { return double{bodies[j + axis]} - bodies[i + axis]; };
            const double softened =
                std::pow(way(0) * way(0) + way(1) * way(1) + way(2) * way(2) + 0.002, 1.5);
            for (std::size_t axis = 0; axis < 3; ++axis)
                pull[i + axis] += bodies[j + 3] * way(axis) / softened;
        }
    for (const char* rung : {"naive", "tiled", "blocked"})
        EXPECT_THAT(run.buffer<float>(rung), testing::Pointwise(testing::FloatNear(1e-3F), pull)) << rung;
}

TEST(PrefixSumLesson, TheFallbackScansWithAndWithoutNotes) {
    LessonRun run("prefix-sum", Version::Solution);
    for (const bool waits : {true, false}) {
        if (!waits)
            change(run, "prefix-sum", "look_back.comp", "PATIENCE = 400", "PATIENCE = 0");
        for (const char* count : {"1", "32768", "300007"}) {
            run.start({{"n", count}, {"rung", "fallback"}, {"resident", waits ? "0" : "3"}});
            std::vector<unsigned> values = run.buffer<unsigned>("values");
            std::exclusive_scan(values.begin(), values.end(), values.begin(), 0U);
            EXPECT_EQ(run.buffer<unsigned>("fallback_result"), values) << count;
        }
    }
}

} // namespace
} // namespace gpulab::test
