#include "export/handout_page.h"
#include "model/documents.h"
#include "model/file_watcher.h"
#include "model/settings.h"
#include "model/timing_history.h"
#include "support/expect_error.h"
#include "support/temp_folder.h"

#include <filesystem>

namespace gpulab::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Watching : public testing::Test {
protected:
    Watching() { watcher.watch({file}, INT64_MAX); }

    TempFolder folder;
    std::string file = folder.write("a.comp", "one");
    FileWatcher watcher;
};

TEST_F(Watching, FollowsEverySaveByRename) {
    EXPECT_THAT(watcher.changes(), IsEmpty());
    for (const char* text : {"two", "six", "ten"}) {
        std::filesystem::rename(folder.write("draft", text), file);
        EXPECT_THAT(watcher.changes(), ElementsAre(file));
        EXPECT_THAT(watcher.changes(), IsEmpty());
    }
}

TEST_F(Watching, FollowsDeleteThenCreate) {
    std::filesystem::remove(file);
    EXPECT_THAT(watcher.changes(), ElementsAre(file));
    EXPECT_THAT(watcher.changes(), IsEmpty());
    folder.write("a.comp", "one");
    EXPECT_THAT(watcher.changes(), ElementsAre(file));
}

TEST_F(Watching, SeesTheWriteThatFollowsATruncation) {
    std::filesystem::resize_file(file, 0);
    watcher.changes();
    folder.write("a.comp", "two");
    EXPECT_THAT(watcher.changes(), ElementsAre(file));
}

TEST_F(Watching, SeesFastSavesOfTheSameSize) {
    for (int i = 100; i < 300; ++i) {
        folder.write("a.comp", std::to_string(i));
        ASSERT_THAT(watcher.changes(), ElementsAre(file)) << i;
    }
}

TEST_F(Watching, IgnoresUnchangedTextOurOwnSavesAndDroppedPaths) {
    folder.write("a.comp", "one");
    EXPECT_THAT(watcher.changes(), IsEmpty());
    folder.write("a.comp", "two");
    watcher.accept(file);
    EXPECT_THAT(watcher.changes(), IsEmpty());
    watcher.watch({}, 0);
    folder.write("a.comp", "six");
    EXPECT_THAT(watcher.changes(), IsEmpty());
}

TEST_F(Watching, CatchesASaveBetweenTheLoadAndTheFirstLook) {
    const std::int64_t loadedAt = FileWatcher::wallClock() - 1'000'000'000;
    const std::string include = folder.write("b.glsl", "new");
    watcher.watch({file, include}, loadedAt);
    EXPECT_THAT(watcher.changes(), ElementsAre(include));
}

class Editing : public testing::Test {
protected:
    void edit(const std::string& text) {
        document.editor().buffer().replaceText(text);
        document.update();
    }

    void saveOutside(const std::string& text) {
        folder.write("a.comp", text);
        document.readDisk();
    }

    TempFolder folder;
    std::string file = folder.write("a.comp", "old\n");
    Document document{file};
};

TEST_F(Editing, TakesAnOutsideSaveWhenNothingIsUnsaved) {
    saveOutside("theirs\n");
    EXPECT_EQ(document.text(), "theirs\n");
    EXPECT_FALSE(document.dirty() || document.clashes() || document.overridesDisk());
}

TEST_F(Editing, TakesASaveThatDeletesTheFileFirst) {
    std::filesystem::remove(file);
    document.readDisk();
    EXPECT_TRUE(document.dirty());
    saveOutside("theirs\n");
    EXPECT_EQ(document.text(), "theirs\n");
    EXPECT_FALSE(document.dirty() || document.clashes());
}

TEST_F(Editing, KeepingMineBacksUpTheirs) {
    edit("mine\n");
    saveOutside("theirs\n");
    ASSERT_TRUE(document.clashes());
    EXPECT_EQ(readFile(document.resolveClash(true, folder.path("backups"))), "theirs\n");
    document.save();
    EXPECT_EQ(readFile(file), "mine\n");
}

TEST_F(Editing, TakingTheirsBacksUpMine) {
    edit("mine\n");
    saveOutside("theirs\n");
    ASSERT_TRUE(document.clashes());
    EXPECT_EQ(readFile(document.resolveClash(false, folder.path("backups"))), "mine\n");
    EXPECT_EQ(document.text(), "theirs\n");
    EXPECT_FALSE(document.dirty());
}

TEST_F(Editing, SavingRefusesToOverwriteAnUnnoticedOutsideSave) {
    edit("mine\n");
    folder.write("a.comp", "theirs\n");
    EXPECT_THAT(errorOf([&] { document.save(); }), says("a.comp", "changed outside"));
    EXPECT_EQ(readFile(file), "theirs\n");
    EXPECT_EQ(document.text(), "mine\n");
}

TEST_F(Editing, AClashEndsWhenTheFileGoesBackOrAgrees) {
    edit("mine\n");
    saveOutside("theirs\n");
    folder.write("a.comp", "old\n");
    document.save();
    EXPECT_EQ(readFile(file), "mine\n");

    edit("same\n");
    saveOutside("same\n");
    EXPECT_FALSE(document.dirty() || document.clashes());
}

TEST_F(Editing, KeepsLineEndsAndTheByteOrderMark) {
    const std::string mark = "\xEF\xBB\xBF";
    saveOutside(mark + "a\r\nb\r\n");
    EXPECT_EQ(document.text(), "a\nb\n");
    edit("a\nb\nc\n");
    document.save();
    EXPECT_EQ(readFile(file), mark + "a\r\nb\r\nc\r\n");
}

TEST_F(Editing, UnsavedTextKeepsItsTab) {
    Documents documents;
    Document& first = documents.open(file);
    first.editor().buffer().insert("new ");
    EXPECT_TRUE(documents.update());
    const std::string other = folder.write("b.comp", "");
    documents.showOnly({folder.path("missing.comp"), other});
    EXPECT_TRUE(first.shown);
    EXPECT_EQ(documents.current()->path(), other);
    EXPECT_THAT(documents.overrides(), ElementsAre(testing::Pair(file, "new old\n")));
}

TEST(SettingsFile, RoundTrips) {
    const TempFolder folder;
    const std::string file = folder.path("new/settings.json");
    saveSettings(
        {.dark = false, .zoom = 1.25, .window = {900, 700}, .editorShare = 0.25F, .recent = {"a \"é\"", "b"}},
        file);
    std::string notice;
    const Settings loaded = loadSettings(file, notice);
    EXPECT_FALSE(loaded.dark);
    EXPECT_EQ(loaded.zoom, 1.25);
    EXPECT_THAT(loaded.window, ElementsAre(900, 700));
    EXPECT_EQ(loaded.editorShare, 0.25F);
    EXPECT_THAT(loaded.recent, ElementsAre("a \"é\"", "b"));
    EXPECT_EQ(notice, "");
}

TEST(SettingsFile, ADamagedOneIsSetAside) {
    for (const char* text : {"", "{\"format\": 1, \"zo", "[]", R"({"format": 1, "recent": [3]})"}) {
        const TempFolder folder;
        const std::string file = folder.write("settings.json", text);
        std::string notice;
        EXPECT_TRUE(loadSettings(file, notice).dark);
        EXPECT_THAT(notice, HasSubstr(file + ".unreadable")) << text;
        EXPECT_EQ(readFile(file + ".unreadable"), text);
    }
}

TEST(SettingsFile, RecentPathsAreFewUniqueAndNewestFirst) {
    Settings settings;
    for (int i = 0; i < 12; ++i)
        settings.addRecent(std::to_string(i));
    settings.addRecent(settings.recent[2]);
    EXPECT_THAT(settings.recent, ElementsAre("9", "11", "10", "8", "7", "6", "5", "4", "3", "2"));
}

Timings burst(const std::string& pass, double ms) {
    return {.passes = {{.name = pass, .runs = 1, .ms = ms}}, .repeats = 5};
}

TEST(HandoutTimings, MarkAPassThatWentToTheVirtualGpu) {
    Benchmark benchmark{.timings = burst("sum", 4)};
    EXPECT_THAT(timingsMarkup(benchmark), testing::Not(HasSubstr("virtual")));
    benchmark.timings.passes[0].whyVirtual = "it uses <subgroups>";
    EXPECT_THAT(timingsMarkup(benchmark),
                testing::AllOf(HasSubstr("sum (virtual GPU)"), HasSubstr("it uses &lt;subgroups&gt;")));
}

TEST(History, ComparesWithTheTimeBeforeTheLastEdit) {
    TimingHistory history;
    history.add(burst("sum", 4), true);
    EXPECT_EQ(history.change(*history.find("sum")), std::nullopt);
    history.add(burst("sum", 3), true);
    EXPECT_EQ(history.change(*history.find("sum")), -0.25);
    history.add(burst("sum", 6), false);
    EXPECT_EQ(history.change(*history.find("sum")), 0.5);
    EXPECT_THAT(history.past("sum"), ElementsAre(4, 3, 6));
}

TEST(History, AChangeIsClearOnlyBeyondBothSpreadsAndATenth) {
    const auto isClear = [](double spreadBefore, double ms, double spread) {
        TimingHistory history;
        for (const auto& [median, width] : {std::pair{10.0, spreadBefore}, {ms, spread}})
            history.add(
                {.passes = {{"sum", 0, 1, median, median - width / 2, median + width / 2}}, .repeats = 5},
                true);
        return history.changeIsClear(*history.find("sum"));
    };
    EXPECT_TRUE(isClear(1, 12, 1));
    EXPECT_TRUE(isClear(1, 8, 1));
    EXPECT_FALSE(isClear(3, 12, 1));
    EXPECT_FALSE(isClear(1, 12, 3));
    EXPECT_FALSE(isClear(0, 10.5, 0));
}

TEST(Tabs, KeepTheLessonsOrderThroughTheSolutionAndBack) {
    const TempFolder folder;
    const std::string starter = folder.write("a.comp", "a");
    const std::string solved = folder.write("solution/a.comp", "A");
    const std::string common = folder.write("b.comp", "b");
    Documents documents;
    for (const Names& wanted : {Names{starter, common}, Names{solved, common}, Names{starter, common}}) {
        documents.showOnly(wanted);
        Names tabs;
        for (const auto& document : documents.all())
            if (document->shown)
                tabs.push_back(document->path());
        EXPECT_EQ(tabs, wanted);
    }
}

TEST(History, KeepsALimitedPastOfPassesThatStillExist) {
    TimingHistory history;
    for (int i = 1; i <= 100; ++i)
        history.add(burst("sum", i), false);
    EXPECT_EQ(history.past("sum").size(), TimingHistory::length);
    EXPECT_EQ(history.past("sum").back(), 100);
    history.add(burst("scan", 1), true);
    EXPECT_EQ(history.find("sum"), nullptr);
    history.add(burst("sum", 2), true);
    EXPECT_THAT(history.past("sum"), ElementsAre(2));
}

} // namespace
} // namespace gpulab::test
