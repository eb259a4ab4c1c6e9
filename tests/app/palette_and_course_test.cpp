#include "model/course.h"
#include "ui/palette/commands.h"

#include <gmock/gmock.h>

#include <random>

namespace gpulab {
namespace {

using testing::ElementsAre;

TEST(Fuzzy, NeedsEachWordsCharactersInOrder) {
    EXPECT_TRUE(fuzzyMatch("SVL", "Save all"));
    EXPECT_TRUE(fuzzyMatch(" all  save ", "Save all"));
    EXPECT_TRUE(fuzzyMatch("", ""));
    EXPECT_FALSE(fuzzyMatch("vs", "Save all"));
    EXPECT_FALSE(fuzzyMatch("save x", "Save all"));
    EXPECT_FALSE(fuzzyMatch("lll", "Save all"));
    EXPECT_FALSE(fuzzyMatch("a", ""));
}

TEST(Fuzzy, PrefersRunsAndTheStartsOfWords) {
    EXPECT_THAT(fuzzyMatch("al", "Save all")->matched, ElementsAre(5, 6));
    EXPECT_THAT(fuzzyMatch("nt", "Next task")->matched, ElementsAre(0, 5));
    EXPECT_THAT(fuzzyMatch("rt", "RestartTarget")->matched, ElementsAre(0, 7));
    EXPECT_GT(fuzzyMatch("set", "Set up")->score, fuzzyMatch("set", "Reset")->score);
    EXPECT_GT(fuzzyMatch("set", "Reset")->score, fuzzyMatch("set", "Closest")->score);
}

TEST(Fuzzy, NeverMatchesPartsOfDifferentCharacters) {
    EXPECT_THAT(fuzzyMatch("é", "café")->matched, ElementsAre(3, 4));
    EXPECT_FALSE(fuzzyMatch("é", "à©")) << "C3 A9 is a subsequence of C3 A0 C2 A9";
}

TEST(Fuzzy, AgreesWithAPlainSubsequenceSearch) {
    std::mt19937 random(7);
    const auto draw = [&](std::string_view letters, unsigned most) {
        std::string text(1 + random() % most, ' ');
        for (char& letter : text)
            letter = letters[random() % letters.size()];
        return text;
    };
    for (int round = 0; round < 2000; ++round) {
        const std::string query = draw("abc", 5);
        const std::string text = draw("abcAB -", 14);
        std::size_t found = 0;
        for (const char letter : toLower(text))
            found += found < query.size() && letter == query[found];
        const std::optional<FuzzyMatch> match = fuzzyMatch(query, text);
        ASSERT_EQ(match.has_value(), found == query.size()) << query << " in " << text;
        std::string picked;
        for (const std::size_t at : match.value_or(FuzzyMatch()).matched)
            picked += text.at(at);
        ASSERT_EQ(toLower(picked), match ? query : "") << text;
    }
}

class Commands : public testing::Test {
protected:
    Names labels(const std::string& query, const Names& lately = {}) const {
        Names result;
        for (const FoundCommand& found : findCommands(commands, query, lately))
            result.push_back(found.command->label);
        return result;
    }

    std::function<void()> nothing = [] {};
    std::vector<Command> commands =
        commandsOf({{"View", {{"Reset the layout", {}, nothing}, {}, {"Reset the zoom", {}, nothing, false}}},
                    {"Run",
                     {{"Reset", {Key::F7, true, true}, nothing},
                      submenu("Render size", {{"256", {}, nothing}}, false)}}});
};

TEST_F(Commands, ComeFromMenusAndSubmenusWithTheirKeys) {
    ASSERT_EQ(commands.size(), 4U);
    EXPECT_EQ(commands[2].note, "Ctrl+Shift+F7");
    EXPECT_EQ(commands[3].group, "Render size");
    EXPECT_FALSE(commands[3].enabled);
}

TEST_F(Commands, AreRankedByMatchThenUseThenLength) {
    EXPECT_THAT(labels("reset"), ElementsAre("Reset", "Reset the layout", "Reset the zoom"));
    EXPECT_THAT(labels("reset", {commands[0].text()}),
                ElementsAre("Reset the layout", "Reset", "Reset the zoom"));
    EXPECT_THAT(labels("view lay"), ElementsAre("Reset the layout"));
    EXPECT_THAT(labels(""), ElementsAre("Reset the layout", "Reset", "Reset the zoom", "256"));
}

class SmallCourse : public testing::Test {
protected:
    void finish(const std::string& lesson) {
        progress.markPassed(lesson, "a");
        progress.markPassed(lesson, "b");
    }

    Progress progress;
    std::vector<TaskInfo> tasks{{"a"}, {"b"}};
    Course course{{{.name = "one", .title = "One", .tasks = tasks},
                   {.name = "reading", .title = "Reading"},
                   {.name = "two", .prerequisites = {"one", "reading", "gone"}, .tasks = tasks},
                   {.name = "three", .tasks = tasks}},
                  progress};
};

TEST_F(SmallCourse, SuggestsWhereTheLearnerLeftOff) {
    EXPECT_EQ(course.suggested({}), 0U);
    EXPECT_EQ(course.suggested({"three", "/my/kernel.comp"}), 0U) << "a look is not a start";
    progress.revealHints("two", "a", 1);
    EXPECT_EQ(course.suggested({"three", "two"}), 2U);
    finish("two");
    EXPECT_EQ(course.suggested({"two"}), 3U);
    finish("three");
    EXPECT_EQ(course.suggested({"three"}), 0U);
    finish("one");
    EXPECT_EQ(course.suggested({"one"}), std::nullopt);
}

TEST_F(SmallCourse, ATaskThatCannotBeCheckedHoldsNobodyBack) {
    progress.markSkipped("one", "a", true);
    EXPECT_EQ(course.status(0).nextTask(), 1U);
    progress.markPassed("one", "b");
    EXPECT_TRUE(course.status(0).finished());
    EXPECT_EQ(course.status(0).passedCount(), 1);
    EXPECT_EQ(course.suggested({"one"}), 2U);
    EXPECT_THAT(course.unfinishedPrerequisites(2), ElementsAre());
    progress.markSkipped("one", "a", false);
    EXPECT_EQ(course.suggested({"one"}), 0U);
}

TEST_F(SmallCourse, CountsOnlyTasksAndPrerequisitesThatExist) {
    progress.markPassed("one", "dropped");
    progress.markPassed("one", "b");
    EXPECT_THAT(course.status(0).passed, ElementsAre(false, true));
    EXPECT_THAT(course.prerequisites(2), ElementsAre(0, 1));
    EXPECT_THAT(course.unfinishedPrerequisites(2), ElementsAre("One"));
    finish("one");
    EXPECT_THAT(course.unfinishedPrerequisites(2), ElementsAre());
}

} // namespace
} // namespace gpulab
