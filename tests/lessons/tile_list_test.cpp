// The GLSL and the OpenCL lesson take the same params and resources, and so the same tests.
#include "lesson_run.h"

#include <gtest/gtest.h>

#include <set>

namespace gpulab::test {
namespace {

using Numbers = std::vector<std::uint32_t>;

class TileList : public testing::TestWithParam<std::string> {
protected:
    void SetUp() override {
        if (GetParam() == "tile-list-opencl" && !deviceHasOpenCl())
            GTEST_SKIP() << "there is no OpenCL device";
    }
};

Numbers listOf(LessonRun& run) {
    Numbers list = run.buffer<std::uint32_t>("list");
    list.resize(run.buffer<std::uint32_t>("listed")[0]);
    return list;
}

struct Condition {
    std::string compare;
    std::string join = "alone";
    std::string compare2 = "equal";
};

// Either side of 2^31, where a signed comparison goes wrong.
constexpr std::uint32_t operand = 0x7fffffff;
constexpr std::uint32_t operand2 = 0x80000000;

bool holds(const std::string& compare, std::uint32_t a, std::uint32_t b) {
    return compare == "equal"      ? a == b
           : compare == "greater"  ? a > b
           : compare == "less"     ? a < b
           : compare == "at_least" ? a >= b
                                   : a <= b;
}

Numbers giveStamps(LessonRun& run, const std::string& resource, std::size_t count) {
    std::mt19937 random(count + resource.size());
    Numbers stamps(count);
    for (std::uint32_t& stamp : stamps)
        stamp = operand - 2 + random() % 6;
    run.setBytes(resource, {reinterpret_cast<const char*>(stamps.data()), count * sizeof(std::uint32_t)});
    return stamps;
}

/// Whether the list, and the conditional stamps, are those of the CPU.
std::pair<bool, bool> listsAndStamps(LessonRun& run, std::size_t count, const Condition& condition) {
    const Numbers first = giveStamps(run, "first", count);
    const Numbers second = giveStamps(run, "second", count);
    Numbers marks = giveStamps(run, "marks", count);
    Numbers list;
    for (std::uint32_t tile = 0; tile < count; ++tile) {
        const bool one = holds(condition.compare, first[tile], operand);
        const bool two = holds(condition.compare2, second[tile], operand2);
        if (condition.join == "alone" ? one : condition.join == "and" ? one && two : one || two) {
            list.push_back(tile);
            marks[tile] = 1;
        }
    }
    run.start({{"mode", "list"},
               {"mark", "on"},
               {"compare", condition.compare},
               {"join", condition.join},
               {"compare2", condition.compare2},
               {"operand", std::to_string(operand)},
               {"operand2", std::to_string(operand2)}});
    return {listOf(run) == list, run.buffer<std::uint32_t>("marks") == marks};
}

constexpr std::pair bothRight{true, true};

TEST_P(TileList, ListsAndStampsByEveryComparisonAndJoin) {
    // Each condition is a compilation, so five cover the comparisons and the joins between them.
    LessonRun run(GetParam(), Version::Solution);
    const Condition conditions[] = {{"equal"},
                                    {"greater", "and", "at_most"},
                                    {"less", "or", "equal"},
                                    {"at_least", "and", "less"},
                                    {"at_most", "or", "greater"}};
    for (const Condition& condition : conditions)
        EXPECT_EQ(listsAndStamps(run, 8192 + 1003, condition), bothRight) << condition.compare;
}

TEST_P(TileList, ListsAnyNumberOfTiles) {
    LessonRun run(GetParam(), Version::Solution);
    // Around a quad, a word and a chunk.
    for (const std::size_t count : {1, 3, 4, 31, 33, 8191, 8192, 8193, 100003})
        EXPECT_EQ(listsAndStamps(run, count, {"equal"}), bothRight) << count << " tiles";
}

TEST_P(TileList, ListsNoneSomeOrAllOfMoreChunksThanTheScanHasThreads) {
    LessonRun run(GetParam(), Version::Solution);
    for (const std::uint32_t limit : {0, 10, 100}) {
        run.start({{"mode", "list"}, {"n", "2110001"}, {"operand", std::to_string(limit)}});
        const Numbers stamps = run.buffer<std::uint32_t>("first");
        Numbers expected;
        for (std::uint32_t tile = 0; tile < stamps.size(); ++tile)
            if (stamps[tile] < limit)
                expected.push_back(tile);
        EXPECT_TRUE(listOf(run) == expected) << "stamps under " << limit;
    }
}

/// GrowCut by its definition, knowing nothing of tiles.
struct Automaton {
    struct Cell {
        std::uint32_t strength = 0;
        std::uint32_t label = 0;
        bool operator<(const Cell& other) const {
            return std::tie(strength, label) < std::tie(other.strength, other.label);
        }
    };

    int width;
    int height;
    std::vector<std::uint8_t> photo;
    std::vector<Cell> cells;
    std::vector<int> changed; ///< By the latest step.

    /// Takes the photo and the seeds from the lesson.
    Automaton(LessonRun& run, int across, int down)
        : width(across), height(down), photo(run.buffer<std::uint8_t>("photo")) {
        for (const std::uint32_t seed : run.buffer<std::uint32_t>("seeds"))
            cells.push_back({seed >> 8, seed & 255});
    }

    Cell attack(int from, int to) const {
        std::uint32_t contrast = 0;
        for (int channel = 0; channel < 3; ++channel)
            contrast += std::abs(photo[from * 4 + channel] - photo[to * 4 + channel]);
        return {cells[from].strength - cells[from].strength * contrast / 768, cells[from].label};
    }

    bool step() {
        std::vector<Cell> next = cells;
        changed.clear();
        for (int here = 0; here < width * height; ++here) {
            Cell best;
            for (int y = std::max(here / width - 1, 0); y < std::min(here / width + 2, height); ++y)
                for (int x = std::max(here % width - 1, 0); x < std::min(here % width + 2, width); ++x)
                    best = std::max(best, attack(y * width + x, here));
            if (best.strength > cells[here].strength) {
                next[here] = best;
                changed.push_back(here);
            }
        }
        cells = next;
        return !changed.empty();
    }

    /// As many steps as a live frame takes: the first has a head start.
    void runFrame(int frame) {
        for (int i = 0; i < (frame == 0 ? 8 : 2); ++i)
            step();
    }

    /// The tiles that the latest changes can reach in two steps.
    Numbers tilesInReach() const {
        std::set<std::uint32_t> tiles;
        for (const int here : changed)
            for (int y = std::max(here / width - 2, 0); y < std::min(here / width + 3, height); ++y)
                for (int x = std::max(here % width - 2, 0); x < std::min(here % width + 3, width); ++x)
                    tiles.insert(y / 16 * ((width + 15) / 16) + x / 16);
        return {tiles.begin(), tiles.end()};
    }

    bool matchesBothWays(LessonRun& run) const {
        Numbers packed;
        for (const Cell& cell : cells)
            packed.push_back(cell.strength << 8 | cell.label);
        return run.buffer<std::uint32_t>("cells") == packed &&
               run.buffer<std::uint32_t>("every_cells") == packed;
    }
};

/// Blocks of colour, some flat, where attacks tie, and some noisy, where late ones win.
void givePhoto(LessonRun& run, int width, int height) {
    std::mt19937 random(width * 7919 + height);
    Picture photo{width, height};
    for (int i = 0; i < width * height * 4; ++i) {
        const int block = i / 4 % width / 13 + i / 4 / width / 11 * 5;
        photo.numbers.push_back(
            static_cast<double>(block * (37 + i % 4 * 22) % 200 + random() % (1 + block % 3 * 25)));
    }
    run.setPicture("photo", photo, Scalar::U8);
}

TEST_P(TileList, ConvergesBothWaysToTheCellsOfTheCpu) {
    LessonRun run(GetParam(), Version::Solution);
    const std::array<int, 3> cases[] = {{1, 1, 4},   {1, 40, 1},  {50, 3, 16},
                                        {64, 48, 4}, {97, 65, 1}, {79, 111, 7}};
    for (const auto& [width, height, batch] : cases) {
        givePhoto(run, width, height);
        run.start({{"mode", "converge"}, {"batch", std::to_string(batch)}});
        Automaton cpu(run, width, height);
        while (cpu.step()) {
        }
        EXPECT_NE(std::min_element(cpu.cells.begin(), cpu.cells.end())->label, 0U);
        EXPECT_TRUE(cpu.matchesBothWays(run)) << width << "x" << height;
        run.runtime.advance({.frame = 1});
        EXPECT_TRUE(cpu.matchesBothWays(run)) << width << "x" << height << " again";
    }
}

TEST_P(TileList, ListsExactlyTheTilesInReachOfAChange) {
    LessonRun run(GetParam(), Version::Solution);
    givePhoto(run, 131, 99);
    // With few groups, each must stride over several tiles.
    run.start(GetParam() == "tile-list-opencl" ? Params{{"crowd", "1"}} : Params{});
    Automaton cpu(run, 131, 99);
    for (int frame = 1; frame <= 25; ++frame) {
        cpu.runFrame(frame - 1);
        ASSERT_TRUE(cpu.matchesBothWays(run)) << "frame " << frame;
        run.runtime.advance({.frame = frame});
        ASSERT_EQ(listOf(run), cpu.tilesInReach()) << "frame " << frame;
    }
}

TEST_P(TileList, TheBrushWakesAFinishedImage) {
    LessonRun run(GetParam(), Version::Solution);
    givePhoto(run, 90, 70);
    run.start({{"radius", "1"}, {"label", "cyan"}});
    Automaton cpu(run, 90, 70);
    while (cpu.step())
        run.runtime.advance({.frame = 1});
    run.runtime.advance({.frame = 1});
    ASSERT_EQ(listOf(run), Numbers{});

    // A fast stroke along row 63, the last of its tiles. A radius of 1 takes in rows 63 and 64.
    for (const auto& [from, to] : {std::pair{50, 50}, {50, 80}}) {
        run.runtime.advance({.frame = 1, .mouse = {static_cast<double>(to), 64, true}});
        for (int x = from - 1; x <= to; ++x)
            cpu.cells[63 * 90 + x] = cpu.cells[64 * 90 + x] = {1 << 22, 6};
        cpu.runFrame(1);
        EXPECT_TRUE(cpu.matchesBothWays(run)) << "painting to " << to;
        EXPECT_LE(listOf(run).size(), 8U);
    }
    while (cpu.step())
        run.runtime.advance({.frame = 1});
    EXPECT_TRUE(cpu.matchesBothWays(run));
}

TEST_P(TileList, TheStarterGrowsRightlyButWastesTilesAndLacksConditions) {
    LessonRun run(GetParam(), Version::Starter);
    givePhoto(run, 131, 99);
    run.start();
    Automaton cpu(run, 131, 99);
    cpu.runFrame(0);
    run.runtime.advance({.frame = 1});
    EXPECT_GT(listOf(run).size(), cpu.tilesInReach().size());
    cpu.runFrame(1);
    EXPECT_TRUE(cpu.matchesBothWays(run));
    EXPECT_EQ(listsAndStamps(run, 100, {"equal"}), std::pair(true, false));
    EXPECT_FALSE(listsAndStamps(run, 100, {"less", "or", "equal"}).first);
}

INSTANTIATE_TEST_SUITE_P(, TileList, testing::Values("tile-list", "tile-list-opencl"),
                         [](const auto& each) { return each.index == 0 ? "Glsl" : "OpenCl"; });

} // namespace
} // namespace gpulab::test
