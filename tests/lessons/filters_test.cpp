// hello-gpgpu and edge-filter, which compute the same Laplacian.
#include "lesson_run.h"

#include <gtest/gtest.h>

namespace gpulab::test {
namespace {

/// Less than one step of an 8-bit channel, so results must be exact.
constexpr double exact = 0.1 / 255;

/// Faint noise keeps most results clear of the clamp, which would hide a wrong tap.
Picture noise(int width, int height, int contrast) {
    std::mt19937 random(width * 7919 + height);
    Picture picture{width, height};
    for (int i = 0; i < width * height * 4; ++i)
        picture.numbers.push_back(static_cast<double>(255 - random() % contrast) / 255);
    return picture;
}

/// Widths leave every remainder by four.
constexpr std::pair<int, int> pictureSizes[] = {{1, 1},     {1, 37},   {37, 1},   {2, 3},    {4, 1},
                                                {15, 17},   {16, 16},  {17, 15},  {63, 33},  {65, 31},
                                                {127, 129}, {132, 35}, {257, 61}, {8191, 3}, {3, 8193}};

void checkAtAwkwardSizes(const Params& params, const Names& outputs) {
    LessonRun run("edge-filter", Version::Solution);
    for (const auto& [width, height] : pictureSizes)
        for (const int contrast : {32, 256}) {
            const Picture source = noise(width, height, contrast);
            run.setPicture("source", source, Scalar::Unorm8);
            run.start(params);
            const Picture expected = laplacian(source);
            for (const std::string& output : outputs)
                EXPECT_EQ(firstDifference(run.picture({output}), expected, exact), "")
                    << output << " at " << width << "x" << height;
        }
}

TEST(EdgeFilter, EveryGlslRungMatchesTheCpuAtAwkwardSizes) {
    checkAtAwkwardSizes({}, {"naive_edges", "tile_edges", "edges"});
}

TEST(EdgeFilter, TheBlockKernelMatchesTheCpuAtAwkwardSizes) {
    checkAtAwkwardSizes({{"rung", "block"}}, {"edges"});
}

TEST(EdgeFilter, TheShuffleKernelMatchesTheCpuAtAwkwardSizes) {
    checkAtAwkwardSizes({{"rung", "shuffle"}}, {"edges"});
}

TEST(EdgeFilter, TheOpenClRungMatchesTheCpuAtAwkwardSizes) {
    if (!deviceHasOpenCl())
        GTEST_SKIP() << "no OpenCL device";
    checkAtAwkwardSizes({{"rung", "opencl"}}, {"opencl_edges"});
}

TEST(EdgeFilter, PackedChannelsStayApartAtTheExtremes) {
    if (!deviceHasOpenCl())
        GTEST_SKIP() << "no OpenCL device";
    // Channels that are all or nothing reach the largest sums of either sign.
    Picture source = noise(132, 67, 256);
    for (double& number : source.numbers)
        number = number < 0.5 ? 0 : 1;
    LessonRun run("edge-filter", Version::Solution);
    run.setPicture("source", source, Scalar::Unorm8);
    run.start({{"rung", "opencl"}, {"opencl_rows", "3"}});
    EXPECT_EQ(firstDifference(run.picture({"opencl_edges"}), laplacian(source), exact), "");
}

TEST(EdgeFilter, TheTunedKernelTakesAnyNumberOfRows) {
    LessonRun run("edge-filter", Version::Solution);
    const Picture source = noise(131, 67, 32);
    run.setPicture("source", source, Scalar::Unorm8);
    for (const char* rows : {"1", "2", "5", "32"}) {
        run.start({{"rung", "tuned"}, {"rows", rows}});
        EXPECT_EQ(firstDifference(run.picture({"edges"}), laplacian(source), exact), "") << rows << " rows";
    }
}

TEST(EdgeFilter, OnlyTheTunedRungIsRightInTheStarter) {
    LessonRun run("edge-filter", Version::Starter);
    run.start();
    const Picture expected = laplacian(run.picture({"source"}));
    EXPECT_EQ(firstDifference(run.picture({"edges"}), expected, exact), "");
    EXPECT_NE(firstDifference(run.picture({"naive_edges"}), expected, 0.5), "");
    EXPECT_NE(firstDifference(run.picture({"tile_edges"}), expected, 0.5), "");
}

TEST(HelloGpgpu, FiltersItsSceneAtAwkwardSizes) {
    LessonRun run("hello-gpgpu", Version::Solution);
    for (const std::array<int, 2> size : {std::array{1, 1}, {2, 7}, {127, 129}, {257, 101}, {512, 512}}) {
        run.request.render = size;
        run.start();
        EXPECT_EQ(firstDifference(run.picture({"edges"}), laplacian(run.picture({"scene"})), exact), "")
            << size[0] << "x" << size[1];
    }
}

TEST(HelloGpgpu, InksTheSceneByItsStrongestEdge) {
    LessonRun run("hello-gpgpu", Version::Solution);
    run.request.render = {67, 61};
    run.start();
    Picture expected = run.picture({"scene"});
    const Picture edges = laplacian(expected);
    for (std::size_t texel = 0; texel < expected.numbers.size(); texel += 4) {
        const double ink =
            std::max({edges.numbers[texel], edges.numbers[texel + 1], edges.numbers[texel + 2]});
        for (int channel = 0; channel < 3; ++channel)
            expected.numbers[texel + channel] = (0.4 * expected.numbers[texel + channel] + 0.6) * (1 - ink);
    }
    EXPECT_EQ(firstDifference(run.picture({"inked"}), expected, 1.0 / 255), "");
}

TEST(HelloGpgpu, DrawsALitTeapotAndThreeToriThatMove) {
    LessonRun run("hello-gpgpu", Version::Starter);
    run.request.render = {128, 128};
    run.start();
    const Picture scene = run.picture({"scene"});
    for (int channel = 0; channel < 3; ++channel) {
        EXPECT_GT(scene.at(64, 64, channel), 0.5) << "the teapot is pale";
        int torusTexels = 0;
        for (int i = 0; i < 128 * 128; ++i) {
            const auto value = [&](int shift) { return scene.at(i % 128, i / 128, (channel + shift) % 3); };
            torusTexels += value(0) > 0.15 + std::max(value(1), value(2));
        }
        EXPECT_GT(torusTexels, 50) << "one torus is mostly of channel " << channel;
    }
    run.runtime.advance({.frame = 1, .time = 1});
    EXPECT_NE(firstDifference(run.picture({"scene"}), scene, 0.3), "");
}

TEST(HelloGpgpu, TestDotsShowTheStartersWrongTap) {
    LessonRun run("hello-gpgpu", Version::Starter);
    run.request.render = {16, 16};
    run.start({{"dots", "true"}});
    const Picture edges = run.picture({"edges"});
    // The texel above and left of the dot never reads it, and the one below and left reads it twice.
    const double ring[3][3] = {{0, 0.4, 0.4}, {0.4, 0, 0.4}, {0.8, 0.4, 0.4}};
    for (int i = 0; i < 9; ++i)
        EXPECT_NEAR(edges.at(7 + i % 3, 7 + i / 3, 0), ring[i / 3][i % 3], exact) << i;
}

TEST(HelloGpgpu, TrailsFadeAndDriftOnlyInTheSolution) {
    for (const Version version : {Version::Starter, Version::Solution}) {
        LessonRun run("hello-gpgpu", version);
        run.request.render = {67, 61};
        run.start({{"fade", "0.75"}, {"drift", "7,-5"}});
        const auto [driftX, driftY] = version == Version::Solution ? std::pair{7, -5} : std::pair{0, 0};
        Picture expected = run.picture({"edges"});
        for (int frame = 1; frame <= 4; ++frame) {
            run.runtime.advance({.frame = frame, .time = 0.3 * frame});
            const Picture history = std::exchange(expected, run.picture({"edges"}));
            for (int i = 0; i < 67 * 61 * 4; ++i) {
                const int x = i / 4 % 67 - driftX;
                const int y = i / 4 / 67 - driftY;
                if (x >= 0 && x < 67 && y >= 0 && y < 61)
                    expected.numbers[i] = std::max(expected.numbers[i], 0.75 * history.at(x, y, i % 4));
            }
        }
        EXPECT_EQ(firstDifference(run.picture({"trails"}), expected, 0.005), "");
    }
}

} // namespace
} // namespace gpulab::test
