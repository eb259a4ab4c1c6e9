#include "model/generated_match.h"
#include "model/graph_layout.h"
#include "model/inspection.h"

#include <gmock/gmock.h>

#include <random>

namespace gpulab::test {
namespace {

using Links = std::vector<std::pair<std::size_t, std::size_t>>;
constexpr GraphLayout::Point card = GraphLayout::cardSize;

GraphReport graphOf(const Names& names, const Links& links) {
    GraphReport graph{.pass = "graph", .levels = 3};
    for (const std::string& name : names)
        graph.nodes.push_back({.name = name, .level = 0});
    for (const auto& [from, to] : links)
        graph.edges.push_back({.from = from,
                               .to = to,
                               .output = "out",
                               .recordType = "Item",
                               .probe = names[from] + "." + names[to]});
    return graph;
}

bool inside(GraphLayout::Point point, const GraphLayout::Card& place) {
    return point.x > place.corner.x + 0.01F && point.x < place.corner.x + card.x - 0.01F &&
           point.y > place.corner.y && point.y < place.corner.y + card.y;
}

TEST(GraphLayout, PutsAChainOnOneLineAndAForkAroundIt) {
    const GraphLayout layout = layOut(graphOf({"A", "B", "C", "D"}, {{0, 1}, {1, 2}, {1, 3}}));
    const auto y = [&](std::size_t node) { return layout.cards[node].corner.y; };
    EXPECT_EQ(y(0), y(1));
    EXPECT_NEAR(y(1), (y(2) + y(3)) / 2, 1);
    EXPECT_LT(y(2), y(3));
    EXPECT_EQ(layout.cards[3].column, 2);
}

TEST(GraphLayout, UntanglesEdgesThatWouldCrossInSourceOrder) {
    const GraphLayout layout = layOut(graphOf({"E", "A", "B", "X", "Y"}, {{0, 1}, {0, 2}, {1, 4}, {2, 3}}));
    const auto y = [&](std::size_t node) { return layout.cards[node].corner.y; };
    EXPECT_EQ(y(1) < y(2), y(4) < y(3));
}

TEST(GraphLayout, StacksAnArrayAndPutsUnreachedNodesLast) {
    GraphReport graph = graphOf({"Idle", "E", "Shade[0]", "Shade[1]", "Shade[2]", "Shader"},
                                {{1, 2}, {1, 3}, {1, 4}, {1, 5}});
    graph.nodes[0].level = -1;
    const GraphLayout layout = layOut(graph);
    ASSERT_EQ(layout.stacks.size(), 1);
    EXPECT_EQ(layout.stacks[0].first, 2);
    EXPECT_EQ(layout.stacks[0].last, 4);
    EXPECT_GT(layout.cards[0].corner.y, layout.cards[1].corner.y);
}

TEST(GraphLayout, KeepsTheCountsOfParallelEdgesApart) {
    const GraphLayout layout = layOut(graphOf({"A", "B"}, {{0, 1}, {0, 1}, {1, 1}, {1, 1}}));
    for (const std::size_t first : {0, 2})
        EXPECT_GE(std::abs(layout.routes[first].label.y - layout.routes[first + 1].label.y),
                  GraphLayout::labelSize.y);
}

TEST(GraphLayout, RandomGraphsHaveNothingOnTopOfACard) {
    std::mt19937 random(7);
    for (int round = 0; round < 150; ++round) {
        Names names(1 + random() % 14);
        for (std::size_t i = 0; i < names.size(); ++i)
            names[i] = fmt::format("N{}", i);
        Links links(random() % 24);
        for (auto& [from, to] : links) {
            from = random() % names.size();
            to = random() % (from + 1);
        }
        const GraphLayout layout = layOut(graphOf(names, links));
        SCOPED_TRACE(round);
        const auto expectClear = [&](GraphLayout::Point point) {
            EXPECT_TRUE(point.x >= 0 && point.y >= 0 && point.x <= layout.size.x && point.y <= layout.size.y);
            EXPECT_TRUE(
                std::ranges::none_of(layout.cards, [&](const auto& each) { return inside(point, each); }));
        };
        for (const GraphLayout::Card& a : layout.cards)
            for (const GraphLayout::Card& b : layout.cards)
                EXPECT_TRUE(&a == &b || std::abs(a.corner.x - b.corner.x) > card.x ||
                            std::abs(a.corner.y - b.corner.y) > card.y);
        for (std::size_t edge = 0; edge < links.size(); ++edge) {
            const auto& [points, label] = layout.routes[edge];
            const auto [from, to] = links[edge];
            expectClear(label);
            if (from == to)
                continue;
            EXPECT_EQ(points.front().x, layout.cards[from].corner.x + card.x);
            EXPECT_EQ(points.back().x, layout.cards[to].corner.x);
            for (std::size_t i = 1; i < points.size(); ++i) {
                EXPECT_LT(points[i - 1].x, points[i].x);
                expectClear(alongStep(points[i - 1], points[i], 0.5F));
            }
        }
    }
}

TEST(GraphLayout, TakesAnEmptyGraphAndACycle) {
    EXPECT_TRUE(layOut({}).cards.empty());
    EXPECT_EQ(layOut(graphOf({"A", "B"}, {{0, 1}, {1, 0}})).routes.size(), 2);
}

TEST(GraphLayout, CountsAreNoPartOfTheShape) {
    const GraphReport graph = graphOf({"A", "B"}, {{0, 1}});
    GraphReport later = graph;
    later.edges[0].records = later.nodes[1].records = 9;
    EXPECT_TRUE(sameShape(graph, later));
    later.edges[0].from = 1;
    EXPECT_FALSE(sameShape(graph, later));
}

TEST(Inspection, StepsThroughTheLevelsBothWays) {
    Inspection inspection;
    inspection.update({graphOf({"A"}, {})});
    for (const int levels : {1, 2, -1, 1, 2, -1}) {
        inspection.nextLevel();
        EXPECT_EQ(inspection.controls.levels, levels);
    }
    for (const int levels : {2, 1, 0, 0}) {
        inspection.previousLevel();
        EXPECT_EQ(inspection.controls.levels, levels);
    }
}

TEST(Inspection, EveryShuffleHasANewSeed) {
    Inspection inspection;
    inspection.toggleShuffle();
    const std::uint32_t first = inspection.controls.shuffle;
    EXPECT_NE(first, 0);
    inspection.toggleShuffle();
    EXPECT_EQ(inspection.controls.shuffle, 0);
    inspection.shuffleAgain();
    EXPECT_THAT(inspection.controls.shuffle, testing::Not(testing::AnyOf(0U, first)));
    inspection.controls.shuffle = UINT32_MAX;
    inspection.shuffleAgain();
    EXPECT_NE(inspection.controls.shuffle, 0);
}

TEST(Inspection, TheSelectedEdgeOutlastsEditsThatMoveIt) {
    Inspection inspection;
    inspection.update({graphOf({"A", "B"}, {{0, 1}})});
    inspection.select(0);
    inspection.update({graphOf({"New", "A", "B"}, {{1, 0}, {1, 2}})});
    EXPECT_EQ(inspection.selected(), &inspection.graph()->edges[1]);
    EXPECT_EQ(inspection.wantedRecords().value_or(ViewRequest{}).probe.resource, "A.B");
    inspection.update({graphOf({"A", "B"}, {})});
    EXPECT_EQ(inspection.selected(), nullptr);
    EXPECT_FALSE(inspection.wantedRecords());
}

TEST(Inspection, ChoosesAmongGraphsByName) {
    GraphReport second = graphOf({"B"}, {});
    second.pass = "second";
    Inspection inspection;
    EXPECT_EQ(inspection.graph(), nullptr);
    inspection.choose("second");
    inspection.update({graphOf({"A"}, {}), second});
    EXPECT_EQ(inspection.graph()->pass, "second");
    inspection.update({graphOf({"A"}, {})});
    EXPECT_EQ(inspection.graph()->pass, "graph");
}

TEST(Inspection, BlamesTheNodeThatAnErrorNamesFirst) {
    const GraphReport graph = graphOf({"Fill", "FillAll", "Shade[0]", "Shade[1]"}, {});
    const auto blamed = [&](const char* message) {
        return nodeAtFault(graph, {{Severity::Error, {}, message}});
    };
    EXPECT_EQ(blamed("the node 'FillAll' sent too many records to 'Fill'"), 1);
    EXPECT_EQ(blamed("the node 'Shade[1]' went too deep"), 3);
    EXPECT_EQ(blamed("Refill failed"), std::nullopt);
}

TEST(Inspection, ShortCountsKeepThreeDigits) {
    for (const auto& [count, text] : {std::pair<std::uint64_t, const char*>{0, "0"},
                                      {9999, "9,999"},
                                      {10000, "10.0k"},
                                      {99999, "100k"},
                                      {999999, "1.00M"},
                                      {1048576, "1.05M"},
                                      {UINT64_MAX, "18.4E"}})
        EXPECT_EQ(shortCount(count), text);
}

TEST(GeneratedMatch, FindsTheNodeAndLinesAtTheCursor) {
    const auto glsl = [](const char* name, const std::vector<int>& lines) {
        GeneratedGlsl generated{name};
        for (const int line : lines)
            generated.origins.push_back({"a.hlsl", line});
        return generated;
    };
    // Both call a function on line 2.
    const std::vector all{glsl("First", {0, 2, 10, 11, 11, 12}), glsl("Second", {0, 2, 18, 19})};
    const auto match = [&](int line, const char* preferred = "") {
        const GeneratedMatch found =
            matchGenerated(all, {"a.hlsl", line}, preferred).value_or(GeneratedMatch{9});
        return std::pair(found.index, found.lines);
    };
    using testing::ElementsAre;
    using testing::Pair;
    EXPECT_THAT(match(11, "Second"), Pair(0, ElementsAre(3, 4)));
    EXPECT_THAT(match(14), Pair(1, ElementsAre(2))); // Its attributes.
    EXPECT_THAT(match(2), Pair(0, ElementsAre(1)));
    EXPECT_THAT(match(2, "Second"), Pair(1, ElementsAre(1)));
    EXPECT_FALSE(matchGenerated(all, {"other.hlsl", 2}, "First"));
}

} // namespace
} // namespace gpulab::test
