// The work-graph lessons, against pictures drawn on the CPU.
#include "canvas.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

namespace gpulab::test {
namespace {

using Words = std::vector<std::uint32_t>;

constexpr Colour ink{0.9, 0.92, 0.96};

std::uint64_t recordsOf(const LessonRun& run, const std::string& node) {
    const std::vector<GraphReport> graphs = run.runtime.graphs();
    for (const GraphReport::Node& each : graphs.at(0).nodes)
        if (each.name == node)
            return each.records;
    return 0;
}

void shuffle(LessonRun& run) {
    run.runtime.advance({.graph = {.shuffle = 7}});
}

void drawHouse(Canvas& canvas, int left, const std::uint32_t* dice, unsigned lamps) {
    const unsigned paints[] = {0xc8645a, 0x4f8f9c, 0xc99a5b, 0x5a78c8};
    const int floors = 2 + static_cast<int>(dice[1] % 5);
    canvas.box(left, 324 - 24 * floors, 48, 24 * floors, hexColour(paints[dice[3] % 4]));
    for (int row = 0; row < 18; ++row)
        canvas.box(left + row, 323 - 24 * floors - row, 48 - 2 * row, 1, hexColour(0x23203a));
    for (int window = 0; window < 2 * floors; ++window)
        canvas.box(left + 8 + window % 2 * 20, 306 - window / 2 * 24, 12, 12,
                   hexColour(dice[4 + window] % 100 < lamps ? 0xffe08a : 0x1a1c33));
}

Canvas street(const Words& dice, unsigned gardens, unsigned lamps) {
    Canvas canvas(640, 360, hexColour(0x191a2c));
    for (int y = 0; y < 324; ++y)
        canvas.box(0, y, 640, 1, mix(hexColour(0x101638), hexColour(0x7a5c94), std::pow(y / 324.0, 2)));
    for (int y = -36; y <= 36; ++y)
        for (int x = -36; x <= 36; ++x)
            if (x * x + y * y < 1280 && (x + 18) * (x + 18) + (y + 8) * (y + 8) > 1050)
                canvas.plot(566 + x, 76 + y, hexColour(0xfff2c4));
    const auto starY = [&](int plot) { return 36 + dice[32 * plot + 2] % 80; };
    for (int plot = 0; plot < 12; ++plot) {
        const int x = 36 + 40 * plot;
        if (plot < 11)
            canvas.capsule(x, starY(plot), x + 40, starY(plot + 1), 0.75, hexColour(0x5a6aa8));
        canvas.capsule(x, starY(plot), x, starY(plot), 3.5, {1, 1, 1});

        const int left = 10 + 52 * plot;
        const std::uint32_t* own = &dice[std::size_t{32} * plot];
        if (own[0] % 100 >= gardens) {
            drawHouse(canvas, left, own, lamps);
            continue;
        }
        canvas.box(left + 21, 293, 6, 31, hexColour(0x4a3430));
        canvas.capsule(left + 24, 281, left + 24, 261, 20.5, hexColour(0x3f8f62));
    }
    return canvas;
}

TEST(GraphRecords, TheSolutionBuildsTheStreetInAnyOrder) {
    LessonRun run("graph-records", Version::Solution);
    for (const unsigned gardens : {0U, 30U, 100U}) {
        run.start({{"gardens", std::to_string(gardens)}, {"street", std::to_string(gardens / 2 + 1)}});
        const Canvas expected = street(run.buffer<std::uint32_t>("dice"), gardens, 65);
        EXPECT_EQ(expected.differenceFrom(run), "") << gardens;
        EXPECT_EQ(recordsOf(run, "House") + recordsOf(run, "Tree"), 12U);
        shuffle(run);
        EXPECT_EQ(expected.differenceFrom(run), "") << gardens;
    }
}

TEST(GraphRecords, TheStarterOnlySendsHouses) {
    LessonRun run("graph-records", Version::Starter);
    run.start({{"gardens", "0"}});
    EXPECT_EQ(recordsOf(run, "House"), 12U);
    for (const char* node : {"Moon", "Tree", "Stars", "Windows"})
        EXPECT_EQ(recordsOf(run, node), 0U) << node;
}

Canvas chart(const Words& values, int bars, int gap) {
    const unsigned colours[] = {0x6e78e6, 0x46a0dc, 0x3cbea0, 0xf0be50, 0xf07864};
    Canvas canvas(640, 360, {0.08, 0.09, 0.13});
    for (int bar = 0; bar < bars; ++bar) {
        const int value = static_cast<int>(values[bar]);
        const int left = 320 - 25 * bars + 50 * bar;
        canvas.box(left, 336 - 3 * value, 50 - gap, 3 * value, hexColour(colours[value / 20]));
        canvas.text(left + (50 - gap) / 2 - 16, 314 - 3 * value, 2, std::to_string(value), ink);
    }
    return canvas;
}

TEST(GraphRectangles, TheSolutionDrawsTheChartWhateverTheBatches) {
    LessonRun run("graph-rectangles", Version::Solution);
    for (const auto& [bars, gap, tile] : {std::tuple{12, 0, "8"}, {11, 0, "32"}, {1, 0, "8"}, {12, 7, "8"}}) {
        run.start({{"bars", std::to_string(bars)},
                   {"gap", std::to_string(gap)},
                   {"tile", tile},
                   {"reveal", "off"}});
        const Canvas expected = chart(run.buffer<std::uint32_t>("values"), bars, gap);
        EXPECT_EQ(expected.differenceFrom(run), "") << bars << " bars";
        shuffle(run);
        EXPECT_EQ(expected.differenceFrom(run), "") << bars << " bars";
    }
}

TEST(GraphRectangles, TheCountsAreThoseInTheText) {
    LessonRun starter("graph-rectangles", Version::Starter);
    starter.start({{"reveal", "off"}});
    EXPECT_EQ(recordsOf(starter, "Fill"), 6U);
    EXPECT_NE(chart(starter.buffer<std::uint32_t>("values"), 12, 0).differenceFrom(starter), "");

    LessonRun solution("graph-rectangles", Version::Solution);
    solution.start();
    EXPECT_EQ(recordsOf(solution, "Fill"), 8U);
    solution.start({{"gap", "1"}});
    EXPECT_EQ(recordsOf(solution, "Fill"), 12U);
}

/// graph-classify's picture, at its default sun.
class Island {
public:
    Island(LessonRun& run, int width, int height, int tide, bool rock)
        : canvas(width, height, {}), heights_(run.buffer<std::int32_t>("heights")), width_(width),
          stride_(std::max(height / 180, 1)), tide_(tide) {
        for (int y = 0; y < height; ++y)
            for (int x = 0; x < width; ++x) {
                const int above = heightAt(x, y);
                const int material = above < 0 ? 0 : above >= 1800 ? 3 : above >= 1100 && rock ? 2 : 1;
                ++areas[material];
                const Rgb rgb = shade(material, x, y);
                canvas.plot(x, y, {rgb[0] / 255.0, rgb[1] / 255.0, rgb[2] / 255.0});
            }
    }

    Canvas canvas;
    std::array<std::uint64_t, 4> areas{};

private:
    using Rgb = std::array<int, 3>;

    static Rgb blend(Rgb a, const Rgb& b, int share) {
        for (int i = 0; i < 3; ++i)
            a[i] += (b[i] - a[i]) * std::clamp(share, 0, 256) / 256;
        return a;
    }

    int heightAt(int x, int y) const { return heights_[std::max(y, 0) * width_ + std::max(x, 0)] - tide_; }

    int light(int x, int y, int steps) const {
        const auto rise = [&](int i) { return heightAt(x - i * stride_, y - i * stride_) - heightAt(x, y); };
        int cover = 0;
        for (int i = 1; i <= steps; ++i)
            cover = std::max(cover, rise(i) - 25 * i);
        return std::clamp(190 - rise(1) / 2 - std::min(cover / 2, 60), 50, 256);
    }

    Rgb shade(int material, int x, int y) const {
        const int h = heightAt(x, y);
        const Rgb white{255, 255, 255};
        if (material == 0)
            return blend(blend({70, 190, 200}, {16, 50, 100}, -h / 4), white,
                         h > -330 && -h % 150 < 30 ? 170 + h / 2 : 0);
        if (material == 1)
            return blend({},
                         blend({255, 235, 170}, blend({160, 215, 100}, {50, 130, 80}, h / 4), 2 * h - 160),
                         light(x, y, 8));
        if (material == 2)
            return blend({}, blend({190, 165, 145}, {140, 120, 115}, std::abs(h % 256 - 128)),
                         light(x, y, 16));
        return blend({90, 120, 190}, white, light(x, y, 16) + 40);
    }

    std::vector<std::int32_t> heights_;
    int width_;
    int stride_;
    int tide_;
};

TEST(GraphClassify, TheGraphAndTheHandMadeVersionShadeEachPixelOnce) {
    LessonRun run("graph-classify", Version::Solution);
    for (const auto& [width, height, tide, rock] : {std::tuple{320, 180, 0, true}, {67, 361, 200, false}}) {
        run.request.render = {width, height};
        run.start({{"compare", "on"}, {"tide", std::to_string(tide)}, {"rock", rock ? "on" : "off"}});
        const Island expected(run, width, height, tide, rock);
        EXPECT_EQ(expected.canvas.differenceFrom(run), "");
        EXPECT_EQ(firstDifference(run.picture({"by_hand"}), run.picture({"RenderTarget"}), 0), "");
        for (int material = 0; material < 4; ++material) {
            EXPECT_EQ(recordsOf(run, fmt::format("Shade[{}]", material)), expected.areas[material]);
            EXPECT_TRUE(!rock || expected.areas[material] > 500) << "the island lacks material " << material;
        }
    }
}

TEST(GraphClassify, TheStarterSendsAllLandToGrass) {
    LessonRun run("graph-classify", Version::Starter);
    run.start();
    const Island island(run, 640, 360, 0, true);
    EXPECT_EQ(recordsOf(run, "Shade[1]"), island.areas[1] + island.areas[2] + island.areas[3]);
    EXPECT_NE(island.canvas.differenceFrom(run), "");
}

struct Fractals {
    Fractals(int treeDepth, int cellDepth, int radius, int hole) : radius(radius), hole(hole) {
        grow(142, 180, 88, 0, treeDepth);
        for (int i = 0; i < 16; ++i)
            split(i % 4 * 64, i / 4 * 64, 64, 64 >> cellDepth);
    }

    void grow(int x, int y, int reach, int generation, int last) {
        const bool upright = generation % 2 == 0;
        const int dx = upright ? 1 : reach - 2;
        const int dy = upright ? reach - 2 : 1;
        canvas.box(x - dx, y - dy, 2 * dx + 1, 2 * dy + 1,
                   mix({1, 0.6, 0.25}, {0.3, 0.9, 0.7}, generation / 7.0));
        if (generation < last)
            for (const int end : {-reach, reach})
                grow(upright ? x : x + end, upright ? y + end : y, reach * 7 / 10, generation + 1, last);
    }

    /// Whether the square has points on both sides of the circle.
    static bool crosses(int left, int top, int size, int r) {
        bool inside = false;
        bool outside = false;
        for (int y = top; y <= top + size; ++y)
            for (int x = left; x <= left + size; ++x) {
                inside |= x * x + y * y < r * r;
                outside |= x * x + y * y > r * r;
            }
        return inside && outside;
    }

    void split(int x, int y, int size, int smallest) {
        ++cells;
        const int half = size / 2;
        if (size > smallest &&
            (crosses(x - 128, y - 128, size, radius) || crosses(x - 150, y - 110, size, hole))) {
            for (int i = 0; i < 4; ++i)
                split(x + i % 2 * half, y + i / 2 * half, half, smallest);
            return;
        }
        const bool inRing = std::hypot(x + half - 128, y + half - 128) < radius &&
                            std::hypot(x + half - 150, y + half - 110) >= hole;
        const auto side = [&](int from) { return (from + size) * 5 / 4 - from * 5 / 4 - (size > 2 ? 1 : 0); };
        canvas.box(298 + x * 5 / 4, 20 + y * 5 / 4, side(x), side(y),
                   (inRing ? Colour{0.45, 0.75, 1} : Colour{0.22, 0.24, 0.34}) *
                       (1.1 - 0.08 * std::log2(size)));
    }

    int radius;
    int hole;
    Canvas canvas{640, 360, {0.06, 0.07, 0.11}};
    std::uint64_t cells = 0;
};

TEST(GraphRecursion, TheSolutionMatchesPlainRecursion) {
    LessonRun run("graph-recursion", Version::Solution);
    for (const auto& [tree, cell, radius, hole] : {std::tuple{7, 4, 116, 58}, {2, 6, 150, 9}}) {
        run.start({{"tree_depth", std::to_string(tree)},
                   {"cell_depth", std::to_string(cell)},
                   {"radius", std::to_string(radius)},
                   {"hole", std::to_string(hole)}});
        const Fractals expected(tree, cell, radius, hole);
        EXPECT_EQ(expected.canvas.differenceFrom(run), "");
        EXPECT_EQ(recordsOf(run, "Grow"), (2U << tree) - 1);
        EXPECT_EQ(recordsOf(run, "Split"), expected.cells);
        shuffle(run);
        EXPECT_EQ(expected.canvas.differenceFrom(run), "");
    }
}

TEST(GraphRecursion, TheStarterGrowsAChainAndSplitsNothing) {
    LessonRun run("graph-recursion", Version::Starter);
    run.start();
    EXPECT_EQ(recordsOf(run, "Grow"), 8U);
    EXPECT_EQ(recordsOf(run, "Split"), 16U);
}

std::pair<int, int> dotOf(std::uint32_t bits, int swarm, int index) {
    std::array<int, 2> p{-92, -92};
    for (int die = 0; die < 6; ++die)
        p[die / 3] += 2 * static_cast<int>(bits >> 5 * die & 31);
    const int clump = index % 3 == 0 ? -45 : 45;
    if (swarm == 2)
        return {p[0] / 2 + clump, p[1] / 2 + clump};
    return {p[0], swarm == 1 ? (p[1] - 2 * p[0]) / 3 : p[1]};
}

Canvas swarms(const Words& dice, int dots, int spread, bool reported) {
    const Colour colours[] = {{1, 0.72, 0.3}, {0.35, 0.85, 0.7}, {0.65, 0.6, 1}};
    Canvas canvas(640, 360, {0.07, 0.08, 0.12});
    for (int swarm = 0; swarm < 3; ++swarm) {
        const int left = 12 + 212 * swarm;
        std::vector<int> xs;
        std::vector<int> ys;
        std::array<int, 16> bins{};
        for (int i = 0; i < dots; ++i) {
            const auto [x, y] = dotOf(dice[4096 * swarm + i], swarm, i);
            xs.push_back(left + 96 + x * spread / 100);
            ys.push_back(156 + y * spread / 100);
            ++bins.at((xs.back() - left) / 12);
            canvas.box(xs.back(), ys.back(), 2, 2, colours[swarm]);
        }
        if (!reported)
            continue;
        canvas.text(left + 24, 20, 2, fmt::format("{} dots", dots), ink);
        canvas.frame(std::ranges::min(xs) - 4, std::ranges::min(ys) - 4, std::ranges::max(xs) + 5,
                     std::ranges::max(ys) + 5, 1.2, ink);
        for (int bin = 0; bin < 16; ++bin) {
            const int height = 72 * bins[bin] / std::ranges::max(bins);
            canvas.box(left + 1 + 12 * bin, 344 - height, 10, height + 1, colours[swarm]);
        }
    }
    return canvas;
}

TEST(GraphSync, TheSolutionReportsEachSwarmOnceAndInFull) {
    LessonRun run("graph-sync", Version::Solution);
    for (const auto& [dots, spread] : {std::pair{1, 100}, {64, 0}, {65, 37}, {1000, 100}, {4096, 100}}) {
        run.start({{"dots", std::to_string(dots)}, {"spread", std::to_string(spread)}});
        const Canvas expected = swarms(run.buffer<std::uint32_t>("dice"), dots, spread, true);
        EXPECT_EQ(expected.differenceFrom(run), "") << dots << " dots";
        EXPECT_EQ(recordsOf(run, "Report"), 3U);
        shuffle(run);
        EXPECT_EQ(expected.differenceFrom(run), "") << dots << " dots";
    }
}

TEST(GraphSync, TheStarterOnlyDrawsTheDots) {
    LessonRun run("graph-sync", Version::Starter);
    run.start();
    EXPECT_EQ(swarms(run.buffer<std::uint32_t>("dice"), 1000, 100, false).differenceFrom(run), "");
}

} // namespace
} // namespace gpulab::test
