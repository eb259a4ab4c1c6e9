#include "faults.h"
#include "window_fixture.h"

#include <gmock/gmock.h>

#include <csignal>

namespace gpulab::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

constexpr const char* unsavedLine = "const vec3 top = vec3(1, 1, 0);";

class FaultsInTheWindow : public Window {
protected:
    ~FaultsInTheWindow() override { app.reset(); }

    void launch() {
        Words environment = faults.environment();
        makeFolders(home.path("tmp"));
        environment.insert(environment.end(),
                           {screen.variable(), "LIBGL_ALWAYS_SOFTWARE=1", "TMPDIR=" + home.path("tmp")});
        app.emplace(faults.command(fmt::format(
                        "echo $$ > pid; exec $gpulab paint --device software --scale 1 --window {}x{}",
                        windowWidth, windowHeight)),
                    home.path(), environment);
    }

    /// Leaves the picture's top yellow, by unsaved text.
    testing::AssertionResult startAndEdit() {
        launch();
        if (testing::AssertionResult shown = shows({red, green, blue}); !shown)
            return shown;
        retypeLine(3, unsavedLine);
        return shows({yellow, green, blue});
    }

    testing::AssertionResult endsWith(int status) {
        return until([&] { return app->status() == status; });
    }

    void signal(int number) const { kill(std::stoi(contents("pid")), number); }

    bool textIsBelow(const std::string& folder) const {
        return std::ranges::any_of(listFilesBelow(home.path(folder)), [&](const std::string& name) {
            return extensionOf(name) != ".tmp" &&
                   contents(folder + "/" + name).find(unsavedLine) != std::string::npos;
        });
    }

    std::string lesson = writePaintLesson(home);
    Faults faults;
};

TEST_F(FaultsInTheWindow, ALostContextComesBackWithPicturesTextAndUndo) {
    ASSERT_TRUE(startAndEdit());
    const unsigned long first = screen.window();
    faults.cause("window-lost");
    ASSERT_TRUE(until([&] { return screen.window() != first && screen.window() != 0; }));
    ASSERT_TRUE(shows({yellow, green, blue}));
    EXPECT_TRUE(titled("*Paint"));
    EXPECT_TRUE(until([&] {
        press({"ctrl+z"});
        return screen.title() == "Paint - gpulab";
    }));
    ASSERT_TRUE(shows({red, green, blue}));

    retypeLine(3, unsavedLine);
    ASSERT_TRUE(shows({yellow, green, blue}));
    faults.cause("window-gone");
    ASSERT_TRUE(endsWith(3));
    EXPECT_THAT(app->err(), AllOf(HasSubstr("keeps getting lost"), HasSubstr("text comes back")));
    EXPECT_TRUE(textIsBelow("data/gpulab/recovery"));
}

TEST_F(FaultsInTheWindow, TheWorkersDeviceIsReplacedAndOnlyAGuiltyPassWaits) {
    ASSERT_TRUE(startAndEdit());
    faults.cause("worker-lost");
    saveByRename("paint/bottom.glsl", "vec3(0, 1, 0)", "vec3(0, 1, 1)");
    // The fault may have struck while the last edit was timed, which holds its lesson until this edit.
    ASSERT_TRUE(shows({yellow, cyan, blue}));
    EXPECT_TRUE(faults.hasStruck("worker-lost"));

    faults.cause("draw-loses-device");
    press({"ctrl+r"});
    ASSERT_TRUE(titled("*Paint (error at paint.frag:7)"));
    EXPECT_TRUE(shows({yellow, cyan, blue}));
    press({"ctrl+r"});
    EXPECT_TRUE(titled("*Paint"));
}

TEST_F(FaultsInTheWindow, OutOfMemoryKeepsTheLastPicture) {
    ASSERT_TRUE(startAndEdit());
    faults.cause("small-device");
    faults.cause("window-memory");
    saveByRename("paint/lesson.json", "[64, 48]", "[2048, 1024]");
    ASSERT_TRUE(titled("*Paint (error at lesson.json:5)"));
    EXPECT_TRUE(shows({yellow, green, blue}));
    saveByRename("paint/lesson.json", "[2048, 1024]", "[64, 64]");
    EXPECT_TRUE(titled("*Paint"));
}

TEST_F(FaultsInTheWindow, ALostDisplayAndASignalLeaveTheTextForTheNextStart) {
    ASSERT_TRUE(startAndEdit());
    screen.xdotool({"windowkill", std::to_string(screen.window())});
    ASSERT_TRUE(endsWith(3));
    EXPECT_THAT(app->err(), AllOf(HasSubstr("display was lost"), HasSubstr("text comes back")));

    for (const int number : {SIGTERM, SIGHUP}) {
        ASSERT_TRUE(eventually([&] { return screen.title().empty(); }));
        launch();
        ASSERT_TRUE(titled("*Paint"));
        signal(number);
        ASSERT_TRUE(endsWith(128 + number));
        EXPECT_THAT(app->err(), HasSubstr("text comes back"));
        EXPECT_TRUE(textIsBelow("data/gpulab/recovery"));
    }
    EXPECT_TRUE(isFile(home.path("config/gpulab/settings.json")));
}

TEST_F(FaultsInTheWindow, OnAFullDiskTheTextStaysAndAtTheLastIsPrinted) {
    faults.cause("disk-full");
    ASSERT_TRUE(startAndEdit());
    press({"ctrl+s", "ctrl+q", "Return"});
    // A later edit shows that those keys have been dealt with.
    retypeLine(4, "uniform float tint; oops");
    ASSERT_TRUE(until([&] { return screen.title().starts_with("*Paint (error"); }));
    EXPECT_FALSE(textIsBelow("paint"));
    signal(SIGTERM);
    ASSERT_TRUE(endsWith(128 + SIGTERM));
    EXPECT_THAT(app->err(), AllOf(HasSubstr(unsavedLine), HasSubstr("No space left on device")));
}

TEST_F(FaultsInTheWindow, AReadOnlyLessonIsCopiedToTheBackupsAndQuittingStillWorks) {
    faults.makeReadOnly(lesson);
    faults.makeReadOnly(home.path("config"));
    ASSERT_TRUE(startAndEdit());
    press({"ctrl+s"});
    ASSERT_TRUE(until([&] { return textIsBelow("data/gpulab/backups"); }));
    EXPECT_TRUE(titled("*Paint"));
    retypeLine(3, "const vec3 top = vec3(1, 0, 0);");
    ASSERT_TRUE(titled("Paint"));
    press({"ctrl+q"});
    ASSERT_TRUE(quits());
    EXPECT_THAT(app->err(), AllOf(HasSubstr("warning: the layout"), HasSubstr("Permission denied")));
}

TEST_F(FaultsInTheWindow, WithAReadOnlyDataFolderTheTextGoesToTheTemporaryOne) {
    faults.makeReadOnly(home.path("data"));
    ASSERT_TRUE(startAndEdit());
    signal(SIGHUP);
    ASSERT_TRUE(endsWith(128 + SIGHUP));
    EXPECT_THAT(app->err(), HasSubstr("your unsaved text is in " + home.path("tmp")));
    EXPECT_TRUE(textIsBelow("tmp"));
}

TEST_F(FaultsInTheWindow, MinimisedItFollowsFilesAndComesBackToAskAboutText) {
    ASSERT_TRUE(startAndEdit());
    const unsigned long window = screen.window();
    screen.setMinimised(window, true);
    ASSERT_TRUE(shows({}));
    saveByRename("paint/bottom.glsl", "vec3(0, 1, 0)", "vec3(0, 1, 1)");
    screen.askToClose(window);
    ASSERT_TRUE(until([&] { return screen.window() == window; }));
    screen.setMinimised(window, false);
    ASSERT_TRUE(until([&] {
        press({"Return"});
        return app->status() == 0;
    }));
    EXPECT_TRUE(textIsBelow("paint"));
}

} // namespace
} // namespace gpulab::test
