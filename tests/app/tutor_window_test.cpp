#include "lesson/progress.h"
#include "tutor_lesson.h"
#include "window_fixture.h"

namespace gpulab::test {
namespace {

class TaskWindow : public Window {
protected:
    testing::AssertionResult startClass() {
        start(writeTaskLesson(home));
        return shows({red, blue});
    }

    LessonProgress stored() const {
        for (const std::string& file : listFilesBelow(home.path()))
            if (fileNameOf(file) == fileNameOf(Progress::usersFile()))
                return Progress(home.path(file)).of(home.path("class"));
        return {};
    }

    testing::AssertionResult showsATick() {
        constexpr Rgb goodInTheDarkTheme = 0x86D17E;
        return until([&] { return screen.pixels().count(goodInTheDarkTheme) > 200; });
    }
};

TEST_F(TaskWindow, FailsHintsPassesAndKeepsItAllOverARestart) {
    ASSERT_TRUE(startClass());
    press({"ctrl+Return"});
    ASSERT_TRUE(shows({red, green})) << "yours and expected";
    EXPECT_LT(screen.pixels().centreOf(red).x, screen.pixels().centreOf(green).x);
    EXPECT_FALSE(stored().task("ink").passed);
    press({"shift+F8"});
    ASSERT_TRUE(shows({red})) << "the live view again";

    press({"F1"});
    ASSERT_TRUE(shows({red, magenta})) << "one hint at a time";
    press({"F1"});
    ASSERT_TRUE(shows({red, magenta, cyan}));

    press({"alt+Return", "End", "shift+Home"});
    type(greenInk);
    press({"ctrl+Return"});
    ASSERT_TRUE(until([&] { return stored().task("ink").passed; }));
    EXPECT_TRUE(showsATick());
    EXPECT_FALSE(stored().task("guard").passed);
    press({"ctrl+s", "ctrl+q"});
    ASSERT_TRUE(quits());

    start("class");
    EXPECT_TRUE(shows({green, magenta, cyan}));
    EXPECT_TRUE(showsATick());
}

TEST_F(TaskWindow, TheSolutionAndTheDiffLeaveWorkAndUndoIntact) {
    ASSERT_TRUE(startClass());
    retypeLine(3, "const vec3 ink = vec3(1, 0, 1);");
    ASSERT_TRUE(shows({magenta, blue}));
    press({"F9", "shift+F9"});
    ASSERT_TRUE(shows({green, blue}));
    press({"F9", "shift+F9"});
    ASSERT_TRUE(shows({magenta, blue}));
    press({"alt+Return"});
    press(Words(12, "ctrl+z"));
    EXPECT_TRUE(shows({red, blue}));
    EXPECT_TRUE(titled("Class"));
}

TEST_F(TaskWindow, ForgettingAsksFirst) {
    ASSERT_TRUE(startClass());
    press({"F1"});
    ASSERT_TRUE(shows({red, magenta}));
    answer("ctrl+p", "forget progress");
    press({"Escape", "F1"});
    ASSERT_TRUE(shows({red, magenta, cyan}));
    answer("ctrl+p", "forget progress");
    press({"Return"});
    EXPECT_TRUE(until([&] { return stored().tasks.empty(); }));
}

TEST_F(TaskWindow, AViewSaysThatItsPassDidNotRun) {
    start(writeTaskLesson(home));
    ASSERT_TRUE(shows({red, blue}));
    const auto amber = [&] {
        return std::ranges::count_if(screen.pixels().values, [](Rgb colour) {
            return colour >> 16 > 160 && (colour >> 8 & 0xFF) > 120 && (colour & 0xFF) < 85;
        });
    };
    const auto before = amber();
    saveByRename("class/lesson.json", R"("target": "picture")", R"("target": "picture", "when": "0")");
    ASSERT_TRUE(shows({blue}));
    EXPECT_TRUE(until([&] { return amber() > before + 20; }));
}

TEST_F(TaskWindow, ALinkSetsAParameter) {
    ASSERT_TRUE(startClass());
    const Point link = screen.pixels().centreOf(blue);
    screen.xdotool({"mousemove", std::to_string(link.x), std::to_string(link.y), "click", "1"});
    EXPECT_TRUE(shows({yellow, blue}));
}

} // namespace
} // namespace gpulab::test
