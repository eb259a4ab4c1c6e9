#include "lesson/view_spec.h"
#include "view/sheet.h"
#include "view/wireframe.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

namespace gpulab {
namespace {

/// Each texel holds 10000 * layer + 100 * y + x + 1, plus `more`.
ViewContent::Source numberedLayers(int width, int height, int layers, float more = 0) {
    Shape shape = imageShape(Scalar::F32, 1, width, height);
    shape.layers = layers;
    shape.count *= layers;
    auto data = std::make_shared<Data>(shape);
    for (int layer = 0, i = 0; layer < layers; ++layer)
        for (int y = 0; y < height; ++y)
            for (int x = 0; x < width; ++x)
                storeAs(data->at(i++), static_cast<float>(10000 * layer + 100 * y + x + 1) + more);
    return data;
}

std::vector<float> valuesOf(const Patch& patch) {
    std::vector<float> values(patch.texels.shape.count);
    std::memcpy(values.data(), patch.texels.at(0), patch.texels.bytes.size());
    return values;
}

TEST(ContactSheet, LaysLayersOutRowByRowAndLeavesGapsOutOfTheStatistics) {
    const ViewUpdate update = ViewContent().update(numberedLayers(2, 2, 3), {}, {.layer = allLayers}, {true});
    EXPECT_EQ(valuesOf(*update.overview), (std::vector<float>{1,     2,     0, 10001, 10002, //
                                                              101,   102,   0, 10101, 10102, //
                                                              0,     0,     0, 0,     0,     //
                                                              20001, 20002, 0, 0,     0,     //
                                                              20101, 20102, 0, 0,     0}));
    EXPECT_EQ(update.summary->statistics.channels[0].min, 1);
    EXPECT_EQ(update.summary->statistics.channels[0].max, 20102);
}

TEST(ContactSheet, NamesEveryTexelAndCoversTheRestWithBlanks) {
    for (const auto& [width, height, layers] :
         {std::array{1, 1, 2}, {7, 3, 5}, {3, 40, 6}, {70, 2, 4}, {64, 64, 17}}) {
        const ViewUpdate update =
            ViewContent().update(numberedLayers(width, height, layers), {}, {.layer = allLayers}, {true});
        const Sheet sheet = Sheet::in(*update.summary).value();
        const std::vector<float> values = valuesOf(*update.overview);
        const std::vector<Region> blanks = sheet.blanks();
        int found = 0;
        for (int y = 0; y < sheet.height(); ++y)
            for (int x = 0; x < sheet.width(); ++x) {
                const std::optional<Sheet::Texel> texel = sheet.texelAt(x, y);
                found += texel.has_value();
                ASSERT_EQ(values[y * sheet.width() + x],
                          texel ? 10000 * texel->layer + 100 * texel->y + texel->x + 1 : 0);
                ASSERT_NE(texel.has_value(), std::ranges::any_of(blanks, [&](const Region& r) {
                              return x >= r.x && y >= r.y && x < r.x + r.width && y < r.y + r.height;
                          }));
            }
        EXPECT_EQ(found, width * height * layers);
    }
}

TEST(ContactSheet, IsOnlyForSeveralLayersAndShowsDifferencesToo) {
    ViewContent content;
    const auto layers = numberedLayers(1, 1, 2);
    EXPECT_FALSE(Sheet::in(*content.update(numberedLayers(4, 4, 1), {}, {.layer = allLayers}, {}).summary));
    const ViewUpdate one = content.update(layers, {}, {.layer = 1}, {true});
    EXPECT_FALSE(Sheet::in(*one.summary));
    EXPECT_EQ(valuesOf(*one.overview), std::vector<float>{10001});
    const ViewUpdate gaps = content.update(layers, numberedLayers(1, 1, 2, 3), {.layer = allLayers}, {true});
    EXPECT_TRUE(Sheet::in(*gaps.summary));
    EXPECT_EQ(valuesOf(*gaps.overview), (std::vector<float>{3, 0, 3}));
}

/// Clip space fills it.
constexpr Viewport square{100, 100, {50, 50}, 50};

Rows rowsOf(const std::vector<ClipPosition>& positions, std::size_t first = 0) {
    Rows rows{first, Data(arrayShape(vectorLayout(Scalar::F32, 4), positions.size()))};
    for (std::size_t i = 0; i < positions.size() * 4; ++i)
        storeAs(rows.elements.at(0) + 4 * i, static_cast<float>(positions[i / 4][i % 4]));
    return rows;
}

Mesh meshFrom(int corners, const std::vector<ClipPosition>& positions) {
    return meshOf(rowsOf(positions), corners, SIZE_MAX);
}

TEST(Wireframe, DividesByWAndPutsYUp) {
    EXPECT_EQ(square.project({1, 1, 0, 2}), (Spot{75, 25}));
    EXPECT_FALSE(square.project({0, 0, 0, 0}));
    EXPECT_FALSE(square.project({0, 0, 0, -1}));
    EXPECT_FALSE(square.project({0, 0, NAN, 1}));
}

TEST(Wireframe, ALineThatPassesTheEyeLeavesThePictureOnItsOwnSide) {
    // x stays 0.5 while w falls to 0, so x / w grows. Dividing the far end would put it on the left.
    const auto line = square.clip({0.5, 0, 0, 1}, {0.5, 0, 0, -1}).value();
    EXPECT_EQ(line[0], (Spot{75, 50}));
    EXPECT_GT(line[1].x, 100);
    EXPECT_FALSE(square.clip({0, 0, 0, -1}, {1, 0, 0, -2}));
    EXPECT_FALSE(square.clip({0, 0, 0, 0}, {0, 0, 0, 0}));
    const auto far = square.clip({1e30, 1e30, 0, 1}, {0, 0, 0, 1}).value();
    EXPECT_NEAR(far[0].x - 50, 50 - far[0].y, 1e-6);
    EXPECT_GT(far[0].x, 100);
}

TEST(Wireframe, TakesWholeCapturedPrimitivesAndCountsOddVertices) {
    const ClipPosition fine{0, 0, 0, 1};
    // Vertices 2 to 9 are at hand, of which 8 were captured: that leaves triangle 1.
    const Mesh mesh = meshOf(
        rowsOf({fine, {INFINITY, 0, 0, 1}, {0, 0, 0, 0}, {1, 2, 3, -4}, fine, fine, fine, fine}, 2), 3, 8);
    EXPECT_EQ(mesh.first, 1U);
    ASSERT_EQ(mesh.count(), 1U);
    EXPECT_EQ(mesh.corner(0, 2), (ClipPosition{1, 2, 3, -4}));
    EXPECT_EQ(mesh.notFinite, 1U);
    EXPECT_EQ(mesh.behind, 2U);
    EXPECT_EQ(drawMesh(mesh, square, 1).ink, std::vector<std::uint8_t>(10000));
    EXPECT_FALSE(positionField(vectorLayout(Scalar::U32, 4)));
}

TEST(Wireframe, InkLiesOnTheLineAndNowhereElse) {
    std::mt19937 random(6);
    std::uniform_real_distribution<float> anywhere(-1.5, 1.5);
    for (int round = 0; round < 50; ++round) {
        const std::array<double, 4> ends{anywhere(random), anywhere(random), anywhere(random),
                                         anywhere(random)};
        const Drawing drawing =
            drawMesh(meshFrom(2, {{ends[0], ends[1], 0, 1}, {4 * ends[2], 4 * ends[3], 0, 4}}), square, 1);
        std::vector<bool> near(10000);
        for (int step = 0; step <= 400; ++step) {
            const int x = static_cast<int>(std::floor(50 + 50 * std::lerp(ends[0], ends[2], step / 400.0)));
            const int y = static_cast<int>(std::floor(50 - 50 * std::lerp(ends[1], ends[3], step / 400.0)));
            if (x >= 0 && y >= 0 && x < 100 && y < 100) {
                ASSERT_GT(drawing.ink[y * 100 + x], 60) << round;
            }
            for (int row = std::max(y - 3, 0); row <= std::min(y + 3, 99); ++row)
                for (int column = std::max(x - 3, 0); column <= std::min(x + 3, 99); ++column)
                    near[row * 100 + column] = true;
        }
        for (std::size_t i = 0; i < near.size(); ++i)
            ASSERT_TRUE(near[i] || drawing.ink[i] == 0) << round;
    }
}

TEST(Wireframe, StopsAtItsBudgetAndSaysHowFarItGot) {
    std::vector<ClipPosition> lines;
    for (int i = 0; i < 100; ++i)
        lines.insert(lines.end(), {{-1, 0, 0, 1}, {1, 0, 0, 1}});
    EXPECT_EQ(drawMesh(meshFrom(2, lines), square, 1, 950).primitives, 10U);
    EXPECT_EQ(drawMesh(meshFrom(2, lines), square, 1).primitives, 100U);
}

TEST(Wireframe, FindsThePrimitiveUnderThePointer) {
    const Mesh quad = meshFrom(
        3, {{-1, -1, 0, 2}, {1, -1, 0, 2}, {-1, 1, 0, 2}, {1, -1, 0, 2}, {-1, 1, 0, 2}, {1, 1, 0, 2}});
    EXPECT_EQ(primitiveAt(quad, 2, square, {35, 65}, 4), 0U);
    EXPECT_EQ(primitiveAt(quad, 2, square, {49, 51}, 4), 0U);
    EXPECT_EQ(primitiveAt(quad, 2, square, {51, 49}, 4), 1U);
    EXPECT_EQ(primitiveAt(quad, 2, square, {78, 40}, 4), 1U);
    EXPECT_FALSE(primitiveAt(quad, 2, square, {85, 40}, 4));
    EXPECT_FALSE(primitiveAt(quad, 1, square, {65, 35}, 4));
    const Mesh behind = meshFrom(3, {{1, 1, 0, -2}, {-1, 1, 0, -2}, {1, -1, 0, -2}});
    EXPECT_FALSE(primitiveAt(behind, 1, square, {35, 65}, 4));
    EXPECT_EQ(primitiveAt(meshFrom(1, {{0, 0, 0, 1}, {0.1, 0, 0, 1}}), 2, square, {54, 51}, 8), 1U);
}

} // namespace
} // namespace gpulab
