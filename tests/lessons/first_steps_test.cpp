// The lessons first-kernel and game-of-life.
#include "lesson_run.h"

#include <gtest/gtest.h>

namespace gpulab::test {
namespace {

TEST(FirstKernel, DoublesNValuesAndLeavesTheRest) {
    LessonRun run("first-kernel", Version::Solution);
    for (const int n : {1, 4, 5, 7, 1999}) {
        run.start({{"n", std::to_string(n)}});
        const std::vector<int> values = run.buffer<int>("values");
        std::vector<int> doubled(values.size(), -1);
        std::vector<int> seats(2 * values.size(), -1);
        for (int i = 0; i < n; ++i) {
            doubled[i] = 2 * values[i];
            seats[2 * i] = i / 4;
            seats[2 * i + 1] = i % 4;
        }
        EXPECT_EQ(run.buffer<int>("doubled"), doubled) << n;
        EXPECT_EQ(run.buffer<int>("seats"), seats) << n;
    }
}

TEST(FirstKernel, PaintsExactlyThePainting) {
    LessonRun run("first-kernel", Version::Solution);
    for (const auto& [width, height] : {std::pair{60, 34}, {1, 1}, {9, 47}, {16, 8}}) {
        run.start({{"width", std::to_string(width)}, {"height", std::to_string(height)}});
        const Picture wall = run.picture({"wall"});
        ASSERT_EQ(std::pair(wall.width, wall.height), std::pair((width + 7) / 8 * 8, (height + 7) / 8 * 8));
        for (int y = 0; y < wall.height; ++y)
            for (int x = 0; x < wall.width; ++x) {
                const bool grey = std::abs(wall.at(x, y, 0) - 0.3) + std::abs(wall.at(x, y, 2) - 0.36) < 0.01;
                ASSERT_EQ(grey, x >= width || y >= height) << x << ", " << y;
            }
    }
}

struct Board {
    int width;
    int height;
    std::vector<int> cells;

    int at(int x, int y, bool wrap) const {
        if (!wrap && (x < 0 || y < 0 || x >= width || y >= height))
            return 0;
        return cells[(y + height) % height * width + (x + width) % width];
    }

    Board next(bool wrap) const {
        Board after{width, height};
        for (int y = 0; y < height; ++y)
            for (int x = 0; x < width; ++x) {
                int square = 0;
                for (int i = 0; i < 9; ++i)
                    square += at(x + i % 3 - 1, y + i / 3 - 1, wrap);
                after.cells.push_back(square == 3 ? 1 : square == 4 ? at(x, y, wrap) : 0);
            }
        return after;
    }
};

TEST(GameOfLife, FollowsConwaysRules) {
    for (const bool wrap : {true, false})
        for (const auto& [width, height] : {std::pair{37, 19}, {3, 41}}) {
            LessonRun run("game-of-life", Version::Solution);
            run.request.render = {width, height};
            run.start({{"pace", "60"}, {"wrap", wrap ? "on" : "off"}});
            Board board{width, height};
            for (const float die : run.buffer<float>("dice"))
                board.cells.push_back(die < 0.3F ? 1 : 0);
            for (int frame = 1; frame <= 12; ++frame) {
                board = board.next(wrap);
                ASSERT_EQ(run.buffer<int>("cells"), board.cells) << "generation " << frame;
                run.runtime.advance({.frame = frame});
            }
        }
}

TEST(GameOfLife, GlidersGoRoundTheWorld) {
    LessonRun run("game-of-life", Version::Solution);
    run.request.render = {24, 24};
    run.start({{"pace", "60"}, {"pattern", "gliders"}});
    const std::vector<int> first = run.buffer<int>("cells");
    EXPECT_EQ(std::ranges::count(first, 1), 5);
    // A glider moves one cell diagonally in four generations.
    for (int frame = 1; frame <= 4 * 24; ++frame) {
        run.runtime.advance({.frame = frame});
        ASSERT_EQ(run.buffer<int>("cells") == first, frame == 4 * 24) << frame;
    }
}

TEST(GameOfLife, TheBrushLeavesADiscOnlyWhilePressed) {
    LessonRun run("game-of-life", Version::Solution);
    run.request.render = {37, 19};
    run.start({{"pace", "0"}, {"pattern", "empty"}, {"radius", "5"}});
    run.runtime.advance({.frame = 1, .mouse = {.x = 33, .y = 7, .down = true}});
    run.runtime.advance({.frame = 2, .mouse = {.x = 10, .y = 10}});
    std::vector<int> disc;
    for (int y = 0; y < 19; ++y)
        for (int x = 0; x < 37; ++x)
            disc.push_back(std::hypot(x - 33, y - 7) < 5.001 ? 1 : 0);
    EXPECT_EQ(run.buffer<int>("cells"), disc);
}

TEST(GameOfLife, AFastStrokeLeavesNoGapsAndEndsWithThePress) {
    LessonRun run("game-of-life", Version::Solution);
    run.request.render = {37, 19};
    run.start({{"pace", "0"}, {"pattern", "empty"}, {"radius", "0"}});
    run.runtime.advance({.frame = 1, .mouse = {.x = 3, .y = 2, .down = true}});
    run.runtime.advance({.frame = 2, .mouse = {.x = 12, .y = 2, .down = true}});
    run.runtime.advance({.frame = 3, .mouse = {.x = 20, .y = 9}});
    run.runtime.advance({.frame = 4, .mouse = {.x = 30, .y = 15, .down = true}});
    std::vector<int> cells;
    for (int y = 0; y < 19; ++y)
        for (int x = 0; x < 37; ++x)
            cells.push_back((y == 2 && x >= 3 && x <= 12) || (y == 15 && x == 30) ? 1 : 0);
    EXPECT_EQ(run.buffer<int>("cells"), cells);
}

} // namespace
} // namespace gpulab::test
