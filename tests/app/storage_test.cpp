#include "base/paths.h"
#include "lesson/catalog.h"
#include "lesson/recovery.h"
#include "lesson/workspace.h"
#include "model/autosave.h"
#include "model/documents.h"
#include "model/settings.h"
#include "support/temp_folder.h"

#include <gmock/gmock.h>

#include <latch>

namespace gpulab::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class StoredSettings : public testing::Test {
protected:
    Settings load() { return loadSettings(file, notice); }

    TempFolder folder;
    std::string file = folder.path("settings.json");
    std::string notice;
};

TEST_F(StoredSettings, AReleasedFileOpensWholeAndKeepsUnknownKeys) {
    writeFile(file, R"({
  "format": 1,
  "theme": "light",
  "zoom": 1.25,
  "width": 1000,
  "height": 720,
  "layout": { "lesson": 0.125, "editor": 0.25, "text": 0.375, "code": 0.5, "views": 0.625, "later": 0.75 },
  "recent": ["reduction", "/home/a/b.comp"],
  "sound": true
})");
    saveSettings(load(), file);
    const Settings read = load();
    EXPECT_EQ(notice, "");
    EXPECT_FALSE(read.dark);
    EXPECT_EQ(read.zoom, 1.25);
    EXPECT_THAT(read.window, ElementsAre(1000, 720));
    EXPECT_THAT(
        (std::array{read.lessonShare, read.editorShare, read.textShare, read.codeShare, read.viewsShare}),
        ElementsAre(0.125, 0.25, 0.375, 0.5, 0.625));
    EXPECT_THAT(read.recent, ElementsAre("reduction", "/home/a/b.comp"));
    EXPECT_THAT(readFile(file), AllOf(HasSubstr(R"("later": 0.75)"), HasSubstr(R"("sound": true)")));
}

TEST_F(StoredSettings, TwoCopiesMerge) {
    saveSettings({.recent = {"a", "b", "c"}}, file);
    Settings one = load();
    Settings two = load();
    one.dark = false;
    one.editorShare = 0.25F;
    one.addRecent("new");
    two.viewsShare = 0.5F;
    two.presenterPanes = {"views"};
    two.addRecent("c");
    saveSettings(one, file);
    saveSettings(two, file);
    const Settings both = load();
    EXPECT_FALSE(both.dark);
    EXPECT_EQ(both.editorShare, 0.25F);
    EXPECT_EQ(both.viewsShare, 0.5F);
    EXPECT_THAT(both.presenterPanes, ElementsAre("views"));
    EXPECT_THAT(both.recent, ElementsAre("c", "new", "a", "b"));
}

TEST_F(StoredSettings, ANewerFormatIsLeftAlone) {
    writeFile(file, R"({"format": 2})");
    saveSettings(load(), file);
    EXPECT_THAT(notice, HasSubstr("newer gpulab"));
    EXPECT_EQ(readFile(file), R"({"format": 2})");
}

void retype(Document& document, const std::string& text) {
    document.editor().buffer().replaceText(text);
    document.update();
}

TEST(TwoCopies, SavingAtOnceLosesNeitherText) {
    const TempFolder folder;
    for (int round = 0; round < 10; ++round) {
        const std::string file = folder.write("a.comp", "old");
        std::array<Document, 2> copies{Document(file), Document(file)};
        retype(copies[0], "one");
        retype(copies[1], "two");
        std::latch ready(2);
        const auto save = [&](Document& document) {
            ready.arrive_and_wait();
            try {
                document.save();
            } catch (const Error& error) {
                EXPECT_THAT(error.what(), HasSubstr("choose which version"));
            }
        };
        std::thread other([&] { save(copies[1]); });
        save(copies[0]);
        other.join();
        ASSERT_NE(copies[0].clashes(), copies[1].clashes());
        Document& late = copies[copies[1].clashes()];
        const std::string early = copies[copies[0].clashes()].text();
        EXPECT_EQ(readFile(late.resolveClash(true, folder.path("backups"))), early);
        late.save();
        EXPECT_EQ(readFile(file), late.text());
    }
}

/// With a data folder of its own.
class Keeping : public testing::Test {
protected:
    Keeping() {
        setenv("XDG_DATA_HOME", home.path("data").c_str(), 1);
        autosave.emplace(true);
    }
    ~Keeping() override {
        oldData.empty() ? unsetenv("XDG_DATA_HOME") : setenv("XDG_DATA_HOME", oldData.c_str(), 1);
    }

    void crashWith(const std::string& text) const {
        Journal(userDataPath("recovery")).record({kernel, {{kernel, "saved", text}}});
    }
    std::string said() {
        std::string all;
        for (const Diagnostic& notice : autosave->takeNotices())
            all += notice.message + "\n";
        return all;
    }
    static Names backups() {
        Names texts;
        for (const std::string& name : listFilesBelow(userDataPath("backups")))
            texts.push_back(readFile(userDataPath("backups/" + name)));
        return texts;
    }

    std::string oldData = platform::environment("XDG_DATA_HOME");
    TempFolder home;
    std::string kernel = home.write("a.comp", "saved");
    std::string shipped = shippedLessons().at(0).name;
    std::optional<Autosave> autosave;
    Documents documents;
};

TEST_F(Keeping, RecoveredTextIsUnsavedAndSavesInTheFilesStyle) {
    home.write("a.comp", "\xEF\xBB\xBFsaved");
    crashWith("typed");
    EXPECT_EQ(autosave->interruptedLesson(), kernel);
    EXPECT_TRUE(autosave->wasInterrupted(kernel));
    autosave->opened(kernel, documents);
    EXPECT_THAT(said(), HasSubstr("a.comp was recovered"));
    EXPECT_TRUE(documents.update());
    EXPECT_EQ(documents.overrides(), (Sources::Unsaved{{kernel, "typed"}}));
    EXPECT_FALSE(autosave->wasInterrupted(kernel));
    documents.current()->save();
    EXPECT_EQ(readFile(kernel), "\xEF\xBB\xBFtyped");
}

TEST_F(Keeping, AFileThatChangedMeanwhileIsAClash) {
    crashWith("typed");
    home.write("a.comp", "outside");
    autosave->opened(kernel, documents);
    Document& document = *documents.current();
    EXPECT_THROW(document.save(), Error);
    ASSERT_TRUE(document.clashes());
    EXPECT_EQ(readFile(document.resolveClash(false, home.path("backups"))), "typed");
    EXPECT_EQ(document.text(), "outside");
}

TEST_F(Keeping, OfTwoCrashedCopiesNeitherTextIsLost) {
    crashWith("one");
    crashWith("two");
    autosave->opened(kernel, documents);
    Names texts = backups();
    texts.push_back(documents.current()->text());
    EXPECT_THAT(texts, testing::UnorderedElementsAre("one", "two"));
}

TEST_F(Keeping, TextWaitsForItsLessonAndOutlivesIt) {
    crashWith("typed");
    autosave->opened(home.write("other.comp", ""), documents);
    EXPECT_THAT(said(), HasSubstr("comes back when you open " + kernel));
    EXPECT_THAT(documents.all(), IsEmpty());
    std::remove(kernel.c_str());
    EXPECT_EQ(autosave->interruptedLesson(), "");
    EXPECT_THAT(said(), HasSubstr(userDataPath("backups")));
    EXPECT_THAT(backups(), ElementsAre("typed"));
}

TEST_F(Keeping, RecoveredTextOutlivesAWindowThatFailsToOpen) {
    crashWith("typed");
    EXPECT_THROW(
        {
            Autosave failing(true);
            Documents lost;
            failing.opened(kernel, lost);
            failDevice("no display");
        },
        Error);
    autosave->opened(kernel, documents);
    ASSERT_TRUE(documents.current());
    EXPECT_EQ(documents.current()->text(), "typed");
}

TEST_F(Keeping, AShippedLessonOpensAsTheCopyByNameOrPath) {
    const std::string copy = home.path("data/gpulab/workspace/" + shipped + "/lesson.json");
    EXPECT_EQ(autosave->locate(shippedPath("lessons/" + shipped)), copy);
    EXPECT_EQ(autosave->locate(shippedPath("lessons/" + shipped + "/lesson.json")), copy);
    EXPECT_EQ(autosave->locate(shipped), copy);
    EXPECT_EQ(autosave->locate(kernel), kernel);
    EXPECT_EQ(said(), "");
}

TEST_F(Keeping, WithNoRoomForACopyTheLessonOpensReadOnly) {
    home.write("data/gpulab/workspace", "a file in the folder's place");
    const std::string lesson = autosave->locate(shipped);
    EXPECT_THAT(said(), HasSubstr("read-only"));
    EXPECT_TRUE(documents.open(lesson).readOnly());
}

TEST_F(Keeping, AShippedIncludeTakesNoEdits) {
    const std::string folder = shippedPath("shaders/include");
    Document& include = documents.open(joinPath(folder, listFilesBelow(folder).at(0)));
    const std::string before = include.text();
    retype(include, "mine");
    autosave->poll(documents);
    EXPECT_THAT(said(), HasSubstr("read-only"));
    ASSERT_EQ(include.text(), before);
    EXPECT_THROW(include.save(), Error);
}

TEST_F(Keeping, ResetBacksUpSavedAndUnsavedTextAndSaysWhere) {
    const std::string lesson = autosave->locate(shipped);
    autosave->opened(lesson, documents);
    Document& document = documents.open(lesson);
    retype(document, "saved");
    document.save();
    retype(document, "typed");
    EXPECT_FALSE(autosave->canReset(kernel));
    autosave->reset(documents);
    EXPECT_EQ(document.text(), readFile(shippedPath("lessons/" + shipped + "/lesson.json")));
    EXPECT_FALSE(document.dirty());
    EXPECT_THAT(backups(), ElementsAre("saved", "typed"));
    EXPECT_THAT(said(), HasSubstr(userDataPath("backups/" + shipped)));
}

} // namespace
} // namespace gpulab::test
