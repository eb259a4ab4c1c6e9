#include "runtime/check/compare.h"

#include <gmock/gmock.h>

#include <cmath>
#include <numeric>
#include <random>

namespace gpulab::test {
namespace {

template <class T>
Data dataOf(const Layout& element, const std::vector<T>& numbers) {
    Data data(arrayShape(element, numbers.size() * sizeof(T) / element.size));
    std::copy_n(reinterpret_cast<const char*>(numbers.data()), data.bytes.size(), data.bytes.data());
    return data;
}

Data uints(const std::vector<std::uint32_t>& numbers) {
    return dataOf(vectorLayout(Scalar::U32, 1), numbers);
}

Data floats(const std::vector<float>& numbers, int components = 1) {
    return dataOf(vectorLayout(Scalar::F32, components), numbers);
}

Layout structOf(const Names& members) {
    Layout layout{.kind = Layout::Kind::Struct, .size = 4 * members.size()};
    for (const std::string& name : members)
        layout.children.push_back({.name = name, .offset = 4 * layout.children.size()});
    return layout;
}

std::string difference(const Data& yours, const Data& expected, const CompareSpec& rules = {}) {
    return compareData(yours, expected, rules, expected.shape.width > 0).value_or(Mismatch{}).message;
}

TEST(Compare, NamesTheFirstDifferenceAndCountsTheRest) {
    std::vector<std::uint32_t> numbers(1003, 17);
    const Data expected = uints(numbers);
    EXPECT_EQ(difference(expected, expected), "");
    std::fill(numbers.begin() + 256, numbers.end(), 0);
    EXPECT_EQ(difference(uints(numbers), expected),
              "element 256 of 1,003: got 0, expected 17 (747 elements differ)");
    EXPECT_EQ(difference(uints({1}), uints({1, 0})), "got 1 element, expected 2");
    EXPECT_EQ(difference(uints({}), uints({1, 0})), "got 0 elements, expected 2");

    const Layout wide = vectorLayout(Scalar::U64, 1);
    EXPECT_NE(difference(dataOf<std::uint64_t>(wide, {(1ULL << 60) + 1}),
                         dataOf<std::uint64_t>(wide, {1ULL << 60})),
              "");
}

TEST(Compare, MarginsNeverHideANanOrAnInfinity) {
    EXPECT_EQ(difference(floats({1.25F}), floats({1}), {.tolerance = 0.25}), "");
    EXPECT_EQ(difference(floats({1.5F}), floats({1}), {.tolerance = 0.25}),
              "element 0 of 1: got 1.5, expected 1 within 0.25 (1 element differs)");
    EXPECT_EQ(difference(floats({1001}), floats({1000}), {.relative = 0.002}), "");
    EXPECT_NE(difference(floats({2}), floats({1}), {.relative = 0.6}), "");
    EXPECT_EQ(difference(floats({-0.0F, -NAN, INFINITY}), floats({0, NAN, INFINITY})), "");
    const CompareSpec loose{.tolerance = 1e30, .relative = 1};
    for (const float odd : {NAN, INFINITY, -INFINITY}) {
        EXPECT_NE(difference(floats({odd}), floats({1}), loose), "");
        EXPECT_NE(difference(floats({1}), floats({odd}), loose), "");
    }
    EXPECT_NE(difference(floats({-INFINITY}), floats({INFINITY}), loose), "");
}

TEST(Compare, NamesTexelsAndChannels) {
    const Data expected(imageShape(Scalar::Unorm8, 4, 5, 3));
    Data yours = expected;
    yours.at(2 * 5 + 3)[1] = 51;
    EXPECT_EQ(difference(yours, expected),
              "texel (3, 2) of 5x3, channel g: got 0.2, expected 0 (1 texel differs)");
    yours.at(2 * 5 + 3)[1] = 1;
    EXPECT_EQ(difference(yours, expected, {.tolerance = 0.004}), "");
}

TEST(Compare, PairsFieldsByNameAndIgnoresPadding) {
    const Data expected = dataOf<int>(structOf({"key", "value"}), {1, 2});
    EXPECT_EQ(difference(dataOf<int>(structOf({"value", "key"}), {2, 1}), expected), "");
    EXPECT_EQ(difference(dataOf<int>(structOf({"k", "v"}), {1, 2}), expected), "");
    EXPECT_EQ(difference(dataOf<int>(structOf({"key"}), {1}), expected),
              "an element has 1 number, expected 2");
    const Mismatch wrong =
        compareData(dataOf<int>(structOf({"value", "key"}), {3, 1}), expected, {}, false).value();
    EXPECT_EQ(wrong.message, "element 0 of 1, field value: got 3, expected 2 (1 element differs)");
    EXPECT_EQ(toJson(wrong.evidence->yours), R"([{"key":1,"value":3}])");
    EXPECT_EQ(wrong.evidence->field, 1U);

    const Layout padded = layoutOfType("uvec3").value();
    EXPECT_EQ(difference(dataOf<int>(padded, {1, 2, 3, 9}), dataOf<int>(padded, {1, 2, 3, 0})), "");
}

TEST(Compare, LooksAtTheMembersBeforeAnArray) {
    const Data expected(Shape{.count = 2, .header = structOf({"used"})});
    Data yours = expected;
    yours.bytes[0] = 7;
    EXPECT_EQ(difference(yours, expected), "member used: got 7, expected 0");
}

TEST(Compare, UnorderedDataIsAMultiset) {
    const CompareSpec anyOrder{.unordered = true};
    EXPECT_EQ(difference(uints({2, 1, 1}), uints({1, 2, 2}), anyOrder),
              "2 is missing (1 missing, of 3), and 1 is one too many (1 such)");
    EXPECT_EQ(difference(uints({3, 1}), uints({1, 2, 3}), anyOrder),
              "got 2 elements, expected 3; 2 is missing (1 missing, of 3)");
    EXPECT_EQ(difference(floats({NAN, 1, 0}), floats({0, NAN, 1}), anyOrder), "");
    EXPECT_NE(difference(floats({1, 4, 2, 3}, 2), floats({1, 3, 2, 4}, 2), anyOrder), "");
    // Rounding has changed which of the two sorts first.
    EXPECT_EQ(difference(floats({1.01F, 5, 1, 9}, 2), floats({1, 5, 1.01F, 9}, 2),
                         {.tolerance = 0.1, .unordered = true}),
              "");

    std::mt19937 random(5);
    for (int round = 0; round < 300; ++round) {
        std::vector<std::uint32_t> a(4);
        std::vector<std::uint32_t> b(4);
        for (auto* list : {&a, &b})
            std::generate(list->begin(), list->end(), [&] { return random() % 3; });
        EXPECT_EQ(difference(uints(a), uints(b), anyOrder).empty(), std::ranges::is_permutation(a, b));
    }
}

TEST(Compare, UnorderedRecordsNameTheirFieldsAndShowTheOneThatDiffers) {
    const Data expected(arrayShape(structOf({"a", "b", "c", "d", "e", "f", "g", "h", "i"}), 1));
    Data yours = expected;
    storeAs(yours.at(0) + 7 * sizeof(std::uint32_t), 5U);
    const Mismatch mismatch = compareData(yours, expected, {.unordered = true}, false).value();
    const std::string start = "{a = 0, b = 0, c = 0, d = 0, e = 0, f = 0, ..., ";
    EXPECT_EQ(mismatch.message, start + "h = 0, ...} is missing (1 missing, of 1), and " + start +
                                    "h = 5, ...} is one too many (1 such)");
    EXPECT_EQ(mismatch.evidence->field, 7U);
}

TEST(Compare, LargeEvidenceIsCutToTheRowsAroundTheDifference) {
    const Data expected(imageShape(Scalar::F64, 4, 500, 600));
    for (const std::size_t index : {7, 160'123, 299'999}) {
        Data yours = expected;
        storeAs(yours.at(index), 1.0);
        const Evidence evidence = *compareData(yours, expected, {}, true).value().evidence;
        EXPECT_LE(evidence.yours.bytes.size(), evidenceBytes);
        EXPECT_EQ(evidence.yours.shape, evidence.expected.shape);
        EXPECT_EQ(evidence.yours.shape.width, 500);
        EXPECT_EQ(evidence.skipped + evidence.index, index);
        EXPECT_EQ(loadAs<double>(evidence.yours.at(evidence.index)), 1);
    }
}

} // namespace
} // namespace gpulab::test
