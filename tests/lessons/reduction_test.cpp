#include "lesson_run.h"

#include <gtest/gtest.h>

#include <numeric>

namespace gpulab::test {
namespace {

/// Around the sizes of a quad, a subgroup, a group and a chunk.
constexpr std::size_t sumSizes[] = {1,   2,    3,    5,    31,   33,    255,   256,
                                    257, 1021, 8191, 8192, 8193, 32769, 65535, 100003};

template <class T>
std::vector<T> randomValues(std::size_t count, const std::string& op) {
    std::mt19937 random(count);
    std::vector<T> values(count);
    for (T& value : values) {
        // Small whole floats add up exactly in any order.
        if (op == "add")
            value = std::is_integral_v<T> ? static_cast<T>(random()) : static_cast<T>(random() % 128) - 48;
        // All on the side of zero where a wrong identity would win, but for one size in four.
        else if (count % 4 != 3 && std::is_signed_v<T>)
            value = static_cast<T>(1 + (random() >> 2)) * static_cast<T>(op == "min" ? 1 : -1);
        else
            value = static_cast<T>(static_cast<std::int32_t>(random()));
    }
    return values;
}

template <class T>
T reduced(const std::vector<T>& values, const std::string& op) {
    if (op != "add")
        return op == "min" ? std::ranges::min(values) : std::ranges::max(values);
    using Wide = std::conditional_t<std::is_integral_v<T>, std::int64_t, double>;
    return static_cast<T>(std::accumulate(values.begin(), values.end(), Wide{0}));
}

template <class T>
void setValues(LessonRun& run, const std::vector<T>& values) {
    run.setBytes("values", {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)});
}

std::size_t lowerRungs() {
    return 4;
}

/// Returns the right answer.
template <class T>
T giveRandomValues(LessonRun& run, std::size_t count, const std::string& op) {
    std::vector<T> values = randomValues<T>(count, op);
    // The tail is the easiest part to lose, so at odd sizes the winner stands there.
    if (op != "add" && count % 2 == 1)
        std::swap(*std::ranges::find(values, reduced(values, op)), values.back());
    setValues(run, values);
    return reduced(values, op);
}

template <class T>
void checkLadder(const std::string& type, const std::string& op) {
    LessonRun run("reduction", Version::Solution);
    for (const std::size_t count : sumSizes) {
        const T expected = giveRandomValues<T>(run, count, op);
        run.start({{"type", type}, {"op", op}});
        EXPECT_EQ(run.buffer<T>("answers"), std::vector<T>(lowerRungs(), expected)) << count << " values";
        EXPECT_EQ(run.buffer<T>("result"), std::vector<T>{expected}) << count << " values";
    }
}

template <class T>
void checkOpenClRung(const std::string& type, const std::string& op) {
    LessonRun run("reduction", Version::Solution);
    // Around a group and a chunk, with either group size, and then with several groups.
    for (const std::size_t count : {1, 3, 257, 1025, 4095, 4096, 4097, 16383, 16384, 32769, 100003}) {
        const T expected = giveRandomValues<T>(run, count, op);
        run.start({{"type", type}, {"op", op}, {"rung", "opencl"}});
        EXPECT_EQ(run.buffer<T>("opencl_result"), std::vector<T>{expected}) << count << " of " << type;
        // Or the next lap would go wrong.
        EXPECT_EQ(run.buffer<std::uint64_t>("tally")[0], 0U) << count << " of " << type;
    }
}

class Ladder : public testing::TestWithParam<std::string> {};

TEST_P(Ladder, MatchesTheCpuForUint) {
    checkLadder<std::uint32_t>("uint", GetParam());
}

TEST_P(Ladder, MatchesTheCpuForInt) {
    checkLadder<std::int32_t>("int", GetParam());
}

TEST_P(Ladder, MatchesTheCpuForFloat) {
    checkLadder<float>("float", GetParam());
}

TEST_P(Ladder, MatchesTheCpuInOpenCl) {
    if (!deviceHasOpenCl())
        GTEST_SKIP() << "no OpenCL device";
    checkOpenClRung<std::uint32_t>("uint", GetParam());
    checkOpenClRung<std::int32_t>("int", GetParam());
    checkOpenClRung<float>("float", GetParam());
}

INSTANTIATE_TEST_SUITE_P(, Ladder, testing::Values("add", "min", "max"),
                         [](const auto& each) { return each.param; });

TEST(Reduction, TheTunedRungTakesMillionsOfValues) {
    LessonRun run("reduction", Version::Solution);
    // With fewer groups than chunks, each group takes several.
    for (const char* groups : {"4", "131", "512"}) {
        run.start(
            {{"n", std::to_string((1 << 22) + 1)}, {"rung", "tuned"}, {"groups", groups}, {"laps", "2"}});
        const std::uint32_t expected = reduced(run.buffer<std::uint32_t>("values"), "add");
        EXPECT_EQ(run.buffer<std::uint32_t>("result")[0], expected) << groups << " groups";
    }
}

TEST(Reduction, TheStridedKernelMatchesTheCpu) {
    LessonRun run("reduction", Version::Solution);
    for (const char* op : {"add", "max"})
        for (const std::size_t count : sumSizes) {
            const auto expected = giveRandomValues<std::int32_t>(run, count, op);
            run.start({{"type", "int"}, {"op", op}, {"rung", "strided"}});
            EXPECT_EQ(run.buffer<std::int32_t>("result")[0], expected) << op << " of " << count;
        }
}

TEST(Reduction, OneRungRunsAlone) {
    LessonRun run("reduction", Version::Solution);
    run.start({{"n", "1000"}, {"rung", "interleaved"}});
    std::vector<std::uint32_t> expected(lowerRungs());
    expected[1] = reduced(run.buffer<std::uint32_t>("values"), "add");
    EXPECT_EQ(run.buffer<std::uint32_t>("answers"), expected);
    EXPECT_EQ(run.buffer<std::uint32_t>("result")[0], 0U);
}

TEST(Reduction, OnlyTheAtomicAndTunedRungsAreRightInTheStarter) {
    LessonRun run("reduction", Version::Starter);
    run.start();
    const std::uint32_t expected = reduced(run.buffer<std::uint32_t>("values"), "add");
    EXPECT_EQ(run.buffer<std::uint32_t>("result")[0], expected);
    const std::vector<std::uint32_t> answers = run.buffer<std::uint32_t>("answers");
    for (std::size_t rung = 0; rung < answers.size(); ++rung)
        EXPECT_EQ(answers[rung] == expected, rung == 0) << "rung " << rung;
}

} // namespace
} // namespace gpulab::test
