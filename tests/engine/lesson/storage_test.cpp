#include "base/files.h"
#include "base/paths.h"
#include "lesson/catalog.h"
#include "lesson/progress.h"
#include "lesson/recovery.h"
#include "lesson/workspace.h"
#include "support/systems.h"
#include "support/temp_folder.h"

#include <gmock/gmock.h>
#ifndef _WIN32
#include <sys/resource.h>
#endif

#include <csignal>
#include <filesystem>

namespace gpulab::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::SizeIs;

std::string said(const Diagnostics& notices) {
    std::string all;
    for (const Diagnostic& notice : notices)
        all += toString(notice) + "\n";
    return all;
}

std::string failureOf(const std::function<void()>& action) {
    try {
        action();
    } catch (const Error& error) {
        return said(error.diagnostics());
    }
    return "";
}

/// While it lives, writes fail part of the way through, as on a full disk.
class FullDisk {
#ifndef _WIN32
public:
    FullDisk() : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
        getrlimit(RLIMIT_FSIZE, &old_);
        const rlimit small{8, old_.rlim_max};
        setrlimit(RLIMIT_FSIZE, &small);
    }
    ~FullDisk() {
        setrlimit(RLIMIT_FSIZE, &old_);
        std::signal(SIGXFSZ, handler_);
    }

private:
    void (*handler_)(int);
    rlimit old_{};
#endif
};

std::string failureOnAFullDisk(const std::function<void()>& action) {
    [[maybe_unused]] const FullDisk full;
    return failureOf(action);
}

TEST(Saving, KeepsPermissionsAndEveryKindOfLink) {
    NEEDS_LINUX("symbolic links");
    const TempFolder folder;
    const std::string file = folder.write("real/a", "old");
    const fs::perms mode = fs::perms::owner_all | fs::perms::group_read;
    fs::permissions(file, mode);
    fs::create_symlink("real/a", folder.path("soft"));
    writeFile(folder.path("soft"), "soft");
    EXPECT_TRUE(fs::is_symlink(folder.path("soft")));
    EXPECT_EQ(readFile(file), "soft");
    EXPECT_EQ(fs::status(file).permissions(), mode);

    fs::create_hard_link(file, folder.path("hard"));
    writeFile(file, "hard");
    EXPECT_EQ(readFile(folder.path("hard")), "hard");

    fs::create_symlink("real/new", folder.path("dangling"));
    writeFile(folder.path("dangling"), "new");
    EXPECT_EQ(readFile(folder.path("real/new")), "new");
    EXPECT_THAT(listFolder(folder.path("real")), ElementsAre("a", "new"));
}

TEST(Saving, AFailureSaysWhyAndLeavesTheOldContents) {
    NEEDS_LINUX("a limit on file size");
    const TempFolder folder;
    const std::string file = folder.write("a", "old");
    const auto save = [&] { writeFile(file, "longer than the room that is left"); };
    EXPECT_THAT(failureOnAFullDisk(save), AllOf(HasSubstr(file), HasSubstr("cannot write")));
    fs::create_hard_link(file, folder.path("b"));
    EXPECT_THAT(failureOnAFullDisk(save), HasSubstr("cannot write"));
    fs::permissions(file, fs::perms::owner_read);
    EXPECT_THAT(failureOf(save), HasSubstr("read-only"));
    EXPECT_EQ(readFile(file), "old");
    EXPECT_THAT(listFolder(folder.path()), ElementsAre("a", "b"));
}

TEST(Saving, TakesTheLongestName) {
    const TempFolder folder;
    EXPECT_EQ(readFile(folder.write(std::string(255, 'n'), "text")), "text");
}

class StoredProgress : public testing::Test {
protected:
    TempFolder folder;
    std::string file = folder.path("progress.json");
    std::string lesson = folder.write("class/lesson.json", "{}");
    std::string shipped = shippedLessons().at(0).name;
};

TEST_F(StoredProgress, SurvivesARestart) {
    {
        Progress progress(file);
        progress.markPassed(lesson, "a", "f1");
        progress.revealHints(lesson, "b", 2);
        progress.revealHints(lesson, "b", 1);
        progress.setCurrent(lesson, "b");
    }
    Progress progress(file);
    const LessonProgress read = progress.of(lesson);
    EXPECT_EQ(read.task("a"), (TaskProgress{true, 0, "f1"}));
    EXPECT_EQ(read.task("b"), (TaskProgress{false, 2}));
    EXPECT_EQ(read.current, "b");
    EXPECT_EQ(read.passedAmong({"a", "b", "c"}), 1);
    progress.forget(lesson);
    EXPECT_THAT(Progress(file).of(lesson).tasks, IsEmpty());
}

TEST_F(StoredProgress, KnowsALessonByEveryRouteButNotItsNamesake) {
    NEEDS_LINUX("symbolic links");
    Progress progress(file);
    progress.markPassed(shipped, "a");
    EXPECT_TRUE(progress.of(shippedPath("lessons/" + shipped)).task("a").passed);
    EXPECT_TRUE(progress.of(workspaceOf(shipped) + "/lesson.json").task("a").passed);
    EXPECT_FALSE(progress.of(folder.write(shipped + "/lesson.json", "{}")).task("a").passed);

    progress.markPassed(lesson, "b");
    fs::create_symlink("class", folder.path("link"));
    EXPECT_TRUE(progress.of(folder.path("link")).task("b").passed);

    const std::string latin1 = folder.write("caf\xE9/lesson.json", "{}");
    progress.markPassed(latin1, "c");
    progress.markPassed(latin1, "d");
    EXPECT_EQ(Progress(file).of(latin1).passedAmong({"c", "d"}), 2);
}

TEST_F(StoredProgress, CopiesThatWriteAtOnceLoseNothing) {
    constexpr int copies = 3;
    constexpr int tasks = 10;
    Progress watcher(file);
    {
        std::vector<std::jthread> threads(copies);
        for (int copy = 0; copy < copies; ++copy)
            threads[copy] = std::jthread([&, copy] {
                Progress progress(file);
                for (int task = 0; task < tasks; ++task)
                    progress.markPassed(lesson, fmt::format("{}.{}", copy, task));
            });
    }
    EXPECT_TRUE(watcher.refresh());
    EXPECT_THAT(watcher.of(lesson).tasks, SizeIs(copies * tasks));
    EXPECT_FALSE(watcher.refresh());
}

TEST_F(StoredProgress, ReadsFormat1AndKeepsUnknownKeys) {
    writeFile(file, R"({"format": 1, "owner": "me", "lessons": {")" + shipped + R"(": {
        "current": "b", "stars": 3, "tasks": {"a": {"passed": true, "hints": 1, "tries": 4}}}}})");
    Progress progress(file);
    EXPECT_EQ(progress.of(shipped).task("a"), (TaskProgress{true, 1}));
    progress.revealHints(shipped, "a", 2);
    EXPECT_THAT(readFile(file), AllOf(HasSubstr(R"("owner": "me")"), HasSubstr(R"("stars": 3)"),
                                      HasSubstr(R"("tries": 4)"), HasSubstr(R"("hints": 2)")));
}

TEST_F(StoredProgress, EveryDamagedFileIsSetAsideUnderItsOwnName) {
    int count = 0;
    for (const char* text : {"", "{\"format\": 1, \"les", "[]", R"({"format": 0})",
                             R"({"format": 1, "lessons": {"a": {"tasks": {"b": {"hints": "two"}}}}})"}) {
        writeFile(file, text);
        const std::string aside = file + ".unreadable" + (++count > 1 ? fmt::format("-{}", count) : "");
        Progress progress(file);
        EXPECT_THAT(said(progress.takeNotices()), HasSubstr(aside));
        progress.markPassed(lesson, "a");
        EXPECT_EQ(readFile(aside), text);
        EXPECT_TRUE(Progress(file).of(lesson).task("a").passed);
    }
}

TEST_F(StoredProgress, ANewerFormatIsLeftAlone) {
    const std::string newer = R"({"format": 2, "lessons": []})";
    writeFile(file, newer);
    Progress progress(file);
    EXPECT_THAT(said(progress.takeNotices()), HasSubstr("newer gpulab"));
    progress.markPassed(lesson, "a");
    EXPECT_TRUE(progress.of(lesson).task("a").passed);
    EXPECT_EQ(readFile(file), newer);
}

TEST_F(StoredProgress, WhatCouldNotBeStoredGoesWithTheNextChange) {
    NEEDS_LINUX("a limit on file size");
    Progress progress(file);
    EXPECT_EQ(failureOnAFullDisk([&] { progress.markPassed(lesson, "a"); }), "");
    EXPECT_THAT(said(progress.takeNotices()), HasSubstr("not being stored"));
    EXPECT_TRUE(progress.of(lesson).task("a").passed);
    progress.markPassed(lesson, "b");
    EXPECT_EQ(Progress(file).of(lesson).passedAmong({"a", "b"}), 2);
}

class WorkspaceCopy : public testing::Test {
protected:
    std::string release(const std::string& text) {
        for (const char* name : {"lesson.json", "a.comp", "solution/a.comp"})
            folder.write(std::string("original/") + name, text);
        return said(syncWorkspace(original, copy));
    }
    std::string reset(const Names& files, const Sources::Unsaved& unsaved = {}) {
        return resetWorkspace(original, copy, files, unsaved, folder.path("backups"));
    }
    std::string mine(const std::string& name) const { return readFile(joinPath(copy, name)); }

    TempFolder folder;
    std::string original = folder.path("original");
    std::string copy = folder.path("copy");
};

TEST_F(WorkspaceCopy, UpgradesFromAReleasedManifest) {
    // The hashes are the published FNV-1a values of "a" and "foobar".
    folder.write("copy/.workspace.json", R"({
  "format": 1,
  "copied": {
    "a.comp": "af63dc4c8601ec8c",
    "lesson.json": "85944171f73967e8"
  }
})");
    folder.write("copy/a.comp", "edited");
    folder.write("copy/lesson.json", "foobar");
    EXPECT_THAT(release("2"), AllOf(HasSubstr("newer a.comp"), Not(HasSubstr("lesson.json"))));
    EXPECT_EQ(mine("a.comp"), "edited");
    EXPECT_EQ(mine("lesson.json"), "2");
    EXPECT_EQ(release("2"), "");
}

TEST_F(WorkspaceCopy, AnEditedLessonFileThatHidesANewerOneIsToldOfUntilReset) {
    release("1");
    folder.write("copy/lesson.json", "edited");
    EXPECT_EQ(release("1"), "");
    for (int opening = 0; opening < 2; ++opening)
        EXPECT_THAT(release("2"), AllOf(HasSubstr("newer lesson.json"), HasSubstr("Reset this file")));
    EXPECT_EQ(readFile(reset({"lesson.json"}) + "/lesson.json"), "edited");
    EXPECT_EQ(release("3"), "");
    EXPECT_EQ(mine("lesson.json"), "3");
}

TEST_F(WorkspaceCopy, ADamagedOrNewerManifestCostsNoEdit) {
    release("1");
    folder.write("copy/a.comp", "edited");
    folder.write("copy/.workspace.json", "{");
    EXPECT_THAT(release("1"), HasSubstr(".workspace.json.unreadable"));
    release("2");
    EXPECT_EQ(mine("lesson.json"), "2");

    folder.write("copy/.workspace.json", R"({"format": 2})");
    fs::remove(copy + "/lesson.json");
    EXPECT_THAT(release("3"), HasSubstr("newer gpulab"));
    EXPECT_EQ(mine(".workspace.json"), R"({"format": 2})");
    EXPECT_EQ(mine("lesson.json"), "3");
    EXPECT_EQ(mine("a.comp"), "edited");
}

TEST_F(WorkspaceCopy, EveryResetKeepsItsOwnBackup) {
    release("1");
    const Names all = listFilesBelow(original);
    EXPECT_EQ(reset(all), "");
    folder.write("copy/notes.txt", "notes");
    folder.write("copy/solution/a.comp", "first");
    const std::string first = reset(all, {{copy + "/a.comp", "typed"}});
    folder.write("copy/solution/a.comp", "second");
    const std::string second = reset(all);
    EXPECT_THAT(listFilesBelow(first), ElementsAre("a.comp.unsaved", "solution/a.comp"));
    EXPECT_EQ(readFile(first + "/a.comp.unsaved"), "typed");
    EXPECT_EQ(readFile(first + "/solution/a.comp"), "first");
    EXPECT_EQ(readFile(second + "/solution/a.comp"), "second");
    EXPECT_EQ(mine("solution/a.comp"), "1");
    EXPECT_EQ(mine("notes.txt"), "notes");
}

TEST_F(WorkspaceCopy, WithoutAWholeBackupNothingIsReset) {
    NEEDS_LINUX("a limit on file size");
    release("1");
    folder.write("copy/a.comp", "short");
    folder.write("copy/lesson.json", "longer than the room that is left");
    EXPECT_THAT(failureOnAFullDisk([&] { reset({"a.comp", "lesson.json"}); }), HasSubstr("cannot write"));
    EXPECT_EQ(mine("a.comp"), "short");
}

TEST(ShippedFiles, AreKnownThroughLinks) {
    NEEDS_LINUX("symbolic links");
    const TempFolder folder;
    fs::create_directory_symlink(shippedPath("shaders"), folder.path("link"));
    EXPECT_TRUE(isShipped(folder.path("link/include/not-there-yet.glsl")));
    EXPECT_FALSE(isShipped(folder.path("lessons/a.comp")));
    EXPECT_FALSE(isShipped(shippedPath("lessons-of-mine/a.comp")));
}

class Journals : public testing::Test {
protected:
    TempFolder folder;
    Journal next{folder.path()};
    const OpenWork work{"/l/lesson.json",
                        {{"/l/a.comp", "old\n", "n\"é\\w\t\n"}, {"/l/\xE9", "", "caf\xE9"}}};
};

TEST_F(Journals, OnlyAnEndedRunsJournalIsFoundAndByOneCopyAtATime) {
    {
        Journal running(folder.path());
        running.record({"/overtaken"});
        running.record(work);
        ASSERT_TRUE(running.flush());
        EXPECT_THAT(next.abandoned(), IsEmpty());
    }
    auto found = next.abandoned();
    ASSERT_THAT(found, SizeIs(1));
    EXPECT_EQ(found[0].work.lesson, work.lesson);
    EXPECT_EQ(found[0].work.unsaved, work.unsaved);
    EXPECT_THAT(Journal(folder.path()).abandoned(), IsEmpty());
    found[0].remove();
    EXPECT_THAT(listFolder(folder.path()), IsEmpty());
}

TEST_F(Journals, ADiscardedOneLeavesNothing) {
    next.record(work);
    next.discard();
    EXPECT_THAT(listFolder(folder.path()), IsEmpty());
}

TEST_F(Journals, ReadsFormat1SetsDamageAsideAndLeavesNewerOnes) {
    folder.write("1.json", R"({"format": 1, "lesson": "/l", "unsaved": [
        {"path": "/l/a", "saved": "x", "text_hex": "61e9"}]})");
    folder.write("2.json", R"({"format": 1, "les)");
    folder.write("3.json", R"({"format": 2})");
    const auto found = next.abandoned();
    ASSERT_THAT(found, SizeIs(1));
    EXPECT_THAT(found[0].work.unsaved, ElementsAre(UnsavedText{"/l/a", "x", "a\xE9"}));
    EXPECT_THAT(said(next.takeNotices()), HasSubstr("2.json.unreadable"));
    EXPECT_EQ(readFile(folder.path("3.json")), R"({"format": 2})");
}

TEST_F(Journals, AFailureIsToldOnce) {
    Journal journal(folder.write("file", "") + "/recovery");
    journal.record(work);
    EXPECT_FALSE(journal.flush());
    EXPECT_THAT(said(journal.takeNotices()), HasSubstr("would not survive a crash"));
    journal.record(work);
    EXPECT_FALSE(journal.flush());
    EXPECT_THAT(journal.takeNotices(), IsEmpty());
}

} // namespace
} // namespace gpulab::test
