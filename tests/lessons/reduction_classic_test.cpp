#include "lesson_run.h"

#include <gtest/gtest.h>

#include <cmath>

namespace gpulab::test {
namespace {

/// Whole numbers, so that their sums are exact in any order. None is 0, so a texel that is lost shows.
Picture wholeNumbers(int width, int height) {
    std::mt19937 random(width * 7919 + height);
    Picture picture{width, height};
    for (int i = 0; i < width * height * 4; ++i)
        picture.numbers.push_back(static_cast<double>(1 + random() % 999) * (i % 4 == 1 ? -1 : 1));
    return picture;
}

double combine(const std::string& op, double a, double b) {
    return op == "add"   ? a + b
           : op == "min" ? std::min(a, b)
           : op == "max" ? std::max(a, b)
                         : std::hypot(a, b);
}

/// Combines all texels whose places are the same modulo the new size.
Picture reduced(const Picture& source, int width, int height, const std::string& op, int components) {
    Picture result{width, height, std::vector<double>(width * height * 4)};
    for (int y = 0; y < source.height; ++y)
        for (int x = 0; x < source.width; ++x)
            for (int channel = 0; channel < 4; ++channel) {
                double& total = result.numbers[(y % height * width + x % width) * 4 + channel];
                const double value = source.at(x, y, channel);
                if (channel >= components)
                    total = channel == 3;
                else
                    total = x < width && y < height ? value : combine(op, total, value);
            }
    return result;
}

std::string mistake(LessonRun& run, const Picture& source, const std::string& op, const std::string& reduce,
                    const std::string& samples, int components) {
    run.start(
        {{"op", op}, {"reduce", reduce}, {"samples", samples}, {"components", std::to_string(components)}});
    const Picture expected = reduced(source, reduce == "columns" ? source.width : 1,
                                     reduce == "rows" ? source.height : 1, op, components);
    return firstDifference(run.picture({"result"}), expected, 0, op == "custom" ? 1e-5 : 0);
}

class ClassicOperator : public testing::TestWithParam<std::string> {};

TEST_P(ClassicOperator, MatchesTheCpuInEveryMode) {
    const std::pair<int, int> sizes[] = {{1, 1},   {1, 17},  {31, 1},  {2, 2},
                                         {5, 129}, {64, 16}, {65, 63}, {257, 7}};
    for (int components = 1; components <= 4; ++components) {
        LessonRun run("reduction-classic", Version::Solution);
        for (const auto& [width, height] : sizes) {
            const Picture source = wholeNumbers(width, height);
            run.setPicture("source", source, Scalar::F32);
            for (const char* reduce : {"whole", "rows", "columns"})
                for (const char* samples : {"2", "4"})
                    EXPECT_EQ(mistake(run, source, GetParam(), reduce, samples, components), "")
                        << fmt::format("{} of {}x{}, {} samples, {} components", reduce, width, height,
                                       samples, components);
        }
    }
}

INSTANTIATE_TEST_SUITE_P(, ClassicOperator, testing::Values("add", "min", "max", "custom"),
                         [](const auto& each) { return each.param; });

TEST(ReductionClassic, EveryLevelCanBeViewed) {
    LessonRun run("reduction-classic", Version::Solution);
    const Picture source = wholeNumbers(13, 3);
    run.setPicture("source", source, Scalar::F32);
    run.start({{"samples", "4"}});
    Picture corner = source;
    int iteration = 0;
    for (const auto& [width, height] : {std::pair{7, 2}, {4, 1}, {2, 1}, {1, 1}}) {
        corner = reduced(corner, width, height, "add", 3);
        Picture expected{13, 3};
        for (int i = 0; i < 13 * 3 * 4; ++i) {
            const int x = i / 4 % 13;
            const int y = i / 4 / 13;
            expected.numbers.push_back(x < width && y < height ? corner.at(x, y, i % 4) : i % 4 == 3);
        }
        const Probe level{"level", "fold", iteration++};
        run.runtime.setProbes({level});
        run.runtime.advance({});
        EXPECT_EQ(firstDifference(run.picture(level), expected, 0), "") << width << "x" << height;
    }
}

TEST(ReductionClassic, CountsTheValuesThatReachTheThreshold) {
    LessonRun run("reduction-classic", Version::Solution);
    Picture source = wholeNumbers(45, 27);
    for (double& number : source.numbers)
        number = std::fmod(number, 5) / 4;
    run.setPicture("source", source, Scalar::F32);
    run.start({{"counting", "on"}, {"threshold", "0.5"}});
    for (double& number : source.numbers)
        number = number >= 0.5 ? 1 : 0;
    EXPECT_EQ(firstDifference(run.picture({"result"}), reduced(source, 1, 1, "add", 3), 0), "");
}

TEST(ReductionClassic, KeepsAllOfTheReddestTexel) {
    LessonRun run("reduction-classic", Version::Solution);
    const std::vector<double> winner{1000, -500, 2, 3};
    for (const int texel : {0, 40, 90}) {
        Picture source = wholeNumbers(13, 7);
        std::ranges::copy(winner, &source.numbers[texel * 4]);
        run.setPicture("source", source, Scalar::F32);
        run.start({{"op", "reddest"}, {"components", "4"}});
        EXPECT_EQ(run.picture({"result"}).numbers, winner) << "at texel " << texel;
    }
}

TEST(ReductionClassic, TheStarterLacksFourSamplesAndTheCustomOperator) {
    LessonRun run("reduction-classic", Version::Starter);
    const Picture source = wholeNumbers(13, 7);
    run.setPicture("source", source, Scalar::F32);
    EXPECT_EQ(mistake(run, source, "add", "whole", "2", 3), "");
    EXPECT_NE(mistake(run, source, "add", "whole", "4", 3), "");
    EXPECT_NE(mistake(run, source, "custom", "whole", "2", 3), "");
}

} // namespace
} // namespace gpulab::test
