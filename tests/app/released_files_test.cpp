#include "base/paths.h"
#include "lesson/progress.h"
#include "model/settings.h"
#include "window_fixture.h"

#include <gmock/gmock.h>

namespace gpulab::test {
namespace {

/// tests/stored/1 is a home as commit e311cef left it. Never change those files.
class ReleasedFiles : public Window {
protected:
    void SetUp() override {
        const std::string stored = shippedPath("tests/stored/1");
        for (const std::string& name : listFilesBelow(stored))
            home.write(name, replaceAll(readFile(joinPath(stored, name)), "@HOME@", home.path()));
    }
};

TEST_F(ReleasedFiles, EachKindOfLessonStillFailsAndPasses) {
    for (const char* name : {"glsl", "hlsl", "opencl", "fragment", "graph"}) {
        const Outcome outcome =
            runToEnd({GPULAB_BINARY, "check", "--author", std::string("lessons/") + name}, home.path());
        EXPECT_EQ(outcome.status, 0) << name << outcome.out << outcome.err;
    }
}

TEST_F(ReleasedFiles, TheWindowKeepsEditsUnsavedTextProgressAndSettings) {
    const std::string copy = "data/gpulab/workspace/first-kernel/";
    const std::string edited = contents(copy + "twice.comp");
    ASSERT_THAT(edited, testing::EndsWith("// Größe: my own note\n"));
    start("first-kernel");
    ASSERT_TRUE(until([&] { return screen.title().starts_with('*'); }));
    EXPECT_EQ(contents(copy + "twice.comp"), edited);
    press({"ctrl+s"});
    ASSERT_TRUE(until([&] { return contents(copy + "twice.comp") == edited + "// not saved yet"; }));
    press({"ctrl+q"});
    ASSERT_TRUE(quits());
    EXPECT_EQ(contents(copy + "lesson.json"), readFile(shippedPath("lessons/first-kernel/lesson.json")));

    const LessonProgress progress = Progress(home.path("data/gpulab/progress.json")).of("first-kernel");
    EXPECT_EQ(progress.current, "groups");
    EXPECT_EQ(progress.task("thread"), (TaskProgress{true, 1, "f6efb4099532d49c"}));
    EXPECT_EQ(progress.task("groups").hints, 2);
    std::string notice;
    const Settings settings = loadSettings(home.path("config/gpulab/settings.json"), notice);
    EXPECT_EQ(notice, "");
    EXPECT_FALSE(settings.dark);
    EXPECT_EQ(settings.zoom, 1.125);
    EXPECT_FLOAT_EQ(settings.editorShare, 0.477F);
    EXPECT_THAT(settings.recent, testing::ElementsAre("first-kernel"));
}

} // namespace
} // namespace gpulab::test
