#include "window_fixture.h"

#include <gmock/gmock.h>

#include <csignal>

namespace gpulab::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

class Recovery : public Window {
protected:
    /// By way of a shell that notes the process id.
    void launch(const Words& arguments) {
        Words command{"sh", "-c", R"(echo $$ > pid; exec "$0" "$@")", GPULAB_BINARY};
        command.insert(command.end(), arguments.begin(), arguments.end());
        command.insert(command.end(), {"--device", "software", "--scale", "1", "--window",
                                       fmt::format("{}x{}", windowWidth, windowHeight)});
        app.emplace(command, home.path(), Words{screen.variable(), "LIBGL_ALWAYS_SOFTWARE=1"});
    }

    void killIt() {
        ASSERT_EQ(kill(std::stoi(contents("pid")), SIGKILL), 0);
        ASSERT_TRUE(until([&] { return app->status() == 128 + SIGKILL; }));
        ASSERT_TRUE(eventually([&] { return screen.title().empty(); }));
    }

    Names journals() const {
        Names names = listFolder(home.path("data/gpulab/recovery"));
        std::erase_if(names, [](const std::string& name) { return extensionOf(name) != ".json"; });
        return names;
    }

    bool journalHolds(const std::string& text) const {
        return std::ranges::any_of(journals(), [&](const std::string& name) {
            return contents("data/gpulab/recovery/" + name).find(text) != std::string::npos;
        });
    }

    void typeYellow() {
        launch({writePaintLesson(home)});
        ASSERT_TRUE(shows({red, green, blue}));
        retypeLine(3, yellowTop);
        ASSERT_TRUE(until([&] { return journalHolds(yellowTop); }));
    }
};

TEST_F(Recovery, AfterAKillTheTextIsBackAndNothingRunsUntilAsked) {
    ASSERT_NO_FATAL_FAILURE(typeYellow());
    const std::string before = contents("paint/paint.frag");
    ASSERT_NO_FATAL_FAILURE(killIt());
    launch({});
    ASSERT_TRUE(titled("*Paint"));
    EXPECT_EQ(contents("paint/paint.frag"), before);

    // A second kill loses no more than the first.
    ASSERT_NO_FATAL_FAILURE(killIt());
    launch({"paint"});
    ASSERT_TRUE(titled("*Paint"));
    // The compiler's answers show that the worker has had its chance to run something.
    saveByRename("paint/bottom.glsl", "vec3(0, 1, 0)", "oops");
    ASSERT_TRUE(titled("*Paint (error at bottom.glsl:1)"));
    EXPECT_FALSE(screen.pixels().shows(green));
    saveByRename("paint/bottom.glsl", "oops", "vec3(0, 1, 0)");
    ASSERT_TRUE(titled("*Paint"));
    EXPECT_FALSE(screen.pixels().shows(green));

    press({"F5"});
    ASSERT_TRUE(shows({yellow, green, blue}));
    press({"ctrl+s"});
    ASSERT_TRUE(until([&] { return !journalHolds(yellowTop); }));
    EXPECT_EQ(contents("paint/paint.frag"), replaceAll(before, "vec3(1, 0, 0)", "vec3(1, 1, 0)"));
    press({"ctrl+q"});
    ASSERT_TRUE(quits());
    EXPECT_THAT(listFolder(home.path("data/gpulab/recovery")), IsEmpty());
    launch({"paint"});
    EXPECT_TRUE(shows({yellow, green, blue}));
}

TEST_F(Recovery, AFileThatChangedMeanwhileIsNotOverwritten) {
    ASSERT_NO_FATAL_FAILURE(typeYellow());
    ASSERT_NO_FATAL_FAILURE(killIt());
    saveByRename("paint/paint.frag", "vec3(1, 0, 0)", "vec3(0, 1, 1)");
    launch({"paint"});
    ASSERT_TRUE(titled("*Paint"));
    press({"ctrl+s", "F5"});
    ASSERT_TRUE(shows({yellow, green, blue}));
    EXPECT_THAT(contents("paint/paint.frag"), HasSubstr("vec3(0, 1, 1)"));
    EXPECT_TRUE(titled("*Paint"));
}

TEST_F(Recovery, ASecondCopyTakesNothingFromARunningOne) {
    ASSERT_NO_FATAL_FAILURE(typeYellow());
    VirtualScreen other{windowWidth, windowHeight};
    const Child second({GPULAB_BINARY, "paint", "--device", "software"}, home.path(),
                       {other.variable(), "LIBGL_ALWAYS_SOFTWARE=1"});
    ASSERT_TRUE(eventually([&] { return other.pixels().shows(red); })) << second.err();
    EXPECT_TRUE(eventually([&] { return other.title() == "Paint - gpulab"; }));
    EXPECT_TRUE(until([&] { return journals().size() == 2; }));
    EXPECT_TRUE(journalHolds(yellowTop));
}

} // namespace
} // namespace gpulab::test
