#include "view/colourise.h"
#include "view/sheet.h"
#include "view/view_content.h"
#include "view/volume.h"

#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

namespace gpulab {
namespace {

using Numbers = std::vector<double>;

Data dataOf(Scalar scalar, int channels, int width, const Numbers& numbers) {
    Shape shape = arrayShape(vectorLayout(scalar, channels), numbers.size() / channels);
    shape.width = width;
    Data data(shape);
    for (std::size_t i = 0; i < numbers.size(); ++i)
        storeScalar(scalar, &data.bytes[i * sizeOf(scalar)], numbers[i]);
    return data;
}

std::vector<Pixel> coloured(const Data& data, const Display& display) {
    return colourise(patchOf(gridOf(data), {0, 0, 99, 99}), display);
}

TEST(Statistics, LeaveOutAndCountWhatIsNotFinite) {
    const Statistics all = statisticsOf(gridOf(dataOf(Scalar::F32, 1, 0, {-2, NAN, 0, 6, INFINITY, NAN})));
    const ChannelStatistics& channel = all.channels.at(0);
    EXPECT_EQ((Numbers{channel.min, channel.max}), (Numbers{-2, 6}));
    EXPECT_EQ(channel.sum, "4");
    EXPECT_EQ(all.nans, 2U);
    EXPECT_EQ(all.infinities, 1U);
    std::vector<std::uint32_t> histogram(histogramBins);
    histogram.front() = histogram[histogramBins / 4] = histogram.back() = 1;
    EXPECT_EQ(channel.histogram, histogram);
}

TEST(Statistics, SumIntegersExactlyAndScaleUnorms) {
    EXPECT_EQ(statisticsOf(gridOf(dataOf(Scalar::U32, 1, 0, Numbers(3, 4294967295)))).channels[0].sum,
              "12884901885");
    EXPECT_EQ(statisticsOf(gridOf(dataOf(Scalar::I8, 1, 0, {-128, -128, 6}))).channels[0].sum, "-250");
    const Statistics all = statisticsOf(gridOf(dataOf(Scalar::Unorm8, 2, 0, {0, 0.2, 0, 1})));
    EXPECT_EQ(all.channels[0].nonZero, 0U);
    EXPECT_EQ(all.channels[1].sum, "1.2");
    EXPECT_DOUBLE_EQ(all.channels[1].min, 0.2);
}

TEST(Plots, LoseNoSpike) {
    Numbers numbers(1001);
    numbers[1000] = 9;
    numbers[400] = -3;
    const Data data = dataOf(Scalar::I32, 1, 0, numbers);
    const Plot plot = plotOf(gridOf(data), 0, 5000, 3);
    EXPECT_EQ(plot.low, (Numbers{0, -3, 0}));
    EXPECT_EQ(plot.high, (Numbers{0, 0, 9}));
    EXPECT_EQ(plotOf(gridOf(data), 999, 2, 100).high, (Numbers{0, 9}));
}

TEST(Patches, AreExactAtStepOneAndStopAtTheEnd) {
    Numbers numbers(10);
    std::iota(numbers.begin(), numbers.end(), 0);
    const Data data = dataOf(Scalar::U32, 1, 4, numbers);
    const Patch patch = patchOf(gridOf(data), {1, 1, 99, 99});
    EXPECT_EQ(patch.region, (Region{1, 1, 3, 2}));
    EXPECT_EQ(toJson(patch.texels), "[5,6,7,9,0,0]");
    EXPECT_EQ(patch.valid, 4U);
}

TEST(Patches, AverageFractionsAndPickIntegers) {
    const Numbers numbers{1, 3, 5, 5, 7, 8};
    const Region halved = overviewRegion(3, 2, 2);
    EXPECT_EQ(toJson(patchOf(gridOf(dataOf(Scalar::F32, 1, 3, numbers)), halved).texels), "[4,6.5]");
    EXPECT_EQ(toJson(patchOf(gridOf(dataOf(Scalar::I32, 1, 3, numbers)), halved).texels), "[1,5]");
}

TEST(Colours, FollowRangeAndChannelAndMarkWhatIsNotFinite) {
    EXPECT_EQ(
        coloured(dataOf(Scalar::F32, 1, 5, {-9, 12, 99, NAN, -INFINITY}), {.low = 10, .high = 20}),
        (std::vector{pixel(0, 0, 0), pixel(51, 51, 51), pixel(255, 255, 255), nanColour, infinityColour}));
    const Data texel = dataOf(Scalar::Unorm8, 4, 1, {1, 0.2, 0, 0.4});
    EXPECT_EQ(coloured(texel, {})[0], pixel(255, 51, 0));
    EXPECT_EQ(coloured(texel, {Display::rgba})[0], pixel(255, 51, 0, 102));
    EXPECT_EQ(coloured(texel, {3})[0], pixel(102, 102, 102));
}

TEST(ViewContents, SendOnlyWhatChanged) {
    const auto a = std::make_shared<const Data>(dataOf(Scalar::F32, 1, 2, {1, 2, NAN, 4}));
    const auto b = std::make_shared<const Data>(dataOf(Scalar::F32, 1, 2, {1, 5, NAN, 3}));
    const auto rows = [](const ViewUpdate& update) {
        return update.rows ? toJson(update.rows->elements) : "";
    };
    ViewContent content;
    const Excerpt excerpt{.image = true, .first = 1, .count = 9};
    const ViewUpdate first = content.update(a, nullptr, {}, excerpt);
    EXPECT_TRUE(first.summary && first.overview);
    EXPECT_EQ(rows(first), R"([2,"nan",4])");
    const ViewUpdate second = content.update(a, nullptr, {}, excerpt);
    EXPECT_FALSE(second.summary || second.overview || second.rows);
    EXPECT_EQ(rows(content.update(a, b, {}, excerpt)), "[3,0,1]");
    const auto small = std::make_shared<const Data>(dataOf(Scalar::F32, 1, 2, {1, 2}));
    EXPECT_TRUE(content.update(a, small, {}, excerpt).problem.starts_with("A difference needs equal sizes"));
}

TEST(Volume, IsCutAlongEachAxisAndProjected) {
    Data volume(resized(imageShape(Scalar::U8, 1, 2, 1), {2, 1, 3}));
    volume.bytes = "afcdeb";
    EXPECT_EQ(slicedAlong(volume, 0).shape.sides(), (std::array{3, 1, 2}));
    EXPECT_EQ(slicedAlong(volume, 0).bytes, "acefdb");
    EXPECT_EQ(slicedAlong(volume, 1).shape.sides(), (std::array{2, 3, 1}));
    EXPECT_EQ(projection(volume).bytes, "ef");
}

TEST(Volume, ACubeUnfoldsAsACross) {
    const Sheet sheet = Sheet::of({.width = 2, .height = 2, .layers = 6, .kind = TextureKind::Cube}).value();
    EXPECT_EQ(sheet.texelAt(3, 0), (Sheet::Texel{2, 1, 0}));
    EXPECT_EQ(sheet.texelAt(0, 3), (Sheet::Texel{1, 0, 1}));
    EXPECT_EQ(sheet.texelAt(0, 0), std::nullopt);
}

} // namespace
} // namespace gpulab
