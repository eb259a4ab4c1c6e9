#include "base/paths.h"
#include "lesson/catalog.h"
#include "lesson/progress.h"
#include "model/settings.h"
#include "window_fixture.h"

namespace gpulab::test {
namespace {

/// The dark theme's colour for what has passed.
constexpr Rgb passedGreen = 0x86D17E;

class ShellWindow : public Window {
protected:
    std::string writeLessonWithTasks() {
        std::string folder = writePaintLesson(home);
        Names tasks;
        for (const char* name : {"sky", "grass", "river"})
            tasks.push_back(fmt::format(R"({{"id": "{0}", "title": "Paint the {0}", "goal": "Do it.",
                "place": {{"file": "paint.frag", "line": 3}}, "check": {{"compare": ["picture"]}}}})",
                                        name));
        saveByRename("paint/lesson.json", "\"views\"", "\"tasks\": [" + join(tasks, ",") + "], \"views\"");
        home.write("paint/solution/bottom.glsl", "const vec3 bottom = vec3(0, 1, 1);\n");
        return folder;
    }

    Progress progress() const { return Progress(home.path("data/gpulab/progress.json")); }
    testing::AssertionResult atTask(const std::string& id) {
        return until([&] { return progress().of(home.path("paint")).current == id; }) << ", wanted " << id;
    }
    testing::AssertionResult opened(const CatalogEntry& lesson) { return titled(lesson.title); }
};

TEST_F(ShellWindow, ThePaletteFindsActionsFilesTasksAndLessons) {
    start(writeLessonWithTasks());
    ASSERT_TRUE(shows({red, green, blue}));
    answer("ctrl+p", "sho solut");
    ASSERT_TRUE(shows({red, cyan, blue}));
    answer("ctrl+shift+p", "");
    ASSERT_TRUE(shows({red, green, blue})) << "the latest command comes first";

    press({"ctrl+p"});
    type("task paint the");
    press({"Down", "Down", "Up", "Return"});
    EXPECT_TRUE(atTask("grass"));

    answer("ctrl+p", "no such thing at all");
    ASSERT_TRUE(shows({})) << "it stays open";
    press({"Escape"});
    ASSERT_TRUE(shows({red, green, blue}));
    EXPECT_TRUE(titled("Paint")) << "the palette's keys reached the editor";

    answer("ctrl+p", "botglsl");
    retypeLine(1, "const vec3 bottom = vec3(1, 1, 0);");
    ASSERT_TRUE(shows({red, yellow, blue}));
    answer("ctrl+p", "save all");
    ASSERT_TRUE(titled("Paint"));

    const CatalogEntry first = shippedLessons().front();
    answer("ctrl+p", first.title);
    EXPECT_TRUE(opened(first));
}

TEST_F(ShellWindow, AClickerMovesThroughTheTasksUnlessTheEditorHasTheKeys) {
    start(writeLessonWithTasks(), {"--present", "--task", "grass"});
    ASSERT_TRUE(shows({red, green, blue}));
    press({"Next"});
    ASSERT_TRUE(atTask("river"));
    press({"Prior", "Prior"});
    ASSERT_TRUE(atTask("sky"));
    // A clicker's other buttons send these.
    type("b.");
    press({"Next"});
    ASSERT_TRUE(atTask("grass"));
    EXPECT_TRUE(titled("Paint"));

    press({"Return"});
    retypeLine(3, "const vec3 top = vec3(1, 1, 0);");
    ASSERT_TRUE(shows({yellow, green, blue}));
    press({"Next", "ctrl+Prior"});
    ASSERT_TRUE(atTask("sky")) << "Page Down belongs to the editor, and the chord does not";
    press({"Next"});
    EXPECT_TRUE(atTask("grass"));

    press({"Return", "ctrl+f", "Escape", "Next"});
    EXPECT_TRUE(atTask("river")) << "Escape ends the typing before it ends the mode";
}

TEST_F(ShellWindow, PresentingRemembersItsPanesAndGivesTheLayoutBack) {
    ASSERT_TRUE(startPaint());
    const Point usual = screen.pixels().centreOf(blue);
    const int usualArea = screen.pixels().count(blue);
    const auto viewsAlone = [&] { return screen.pixels().count(blue) > 3 * usualArea / 2; };
    press({"ctrl+F5", "ctrl+1", "ctrl+2"});
    ASSERT_TRUE(until(viewsAlone));
    press({"ctrl+4", "ctrl+equal", "Escape"});
    ASSERT_TRUE(until([&] {
        const Point now = screen.pixels().centreOf(blue);
        return std::abs(now.x - usual.x) < 4 && std::abs(now.y - usual.y) < 4;
    }));
    type("// ");
    ASSERT_TRUE(titled("*Paint")) << "the editor has the keys again";
    press({"ctrl+z", "ctrl+s", "ctrl+q"});
    ASSERT_TRUE(quits());

    std::string notice;
    const Settings settings = loadSettings(home.path("config/gpulab/settings.json"), notice);
    EXPECT_EQ(settings.presenterPanes, Names{"views"}) << "the last pane cannot go";
    EXPECT_EQ(settings.presenterZoom, 1.625);
    EXPECT_EQ(settings.zoom, 1);
}

TEST_F(ShellWindow, TheGalleryShowsProgressAndLeadsOn) {
    const std::vector<CatalogEntry> course = shippedLessons();
    start("");
    ASSERT_TRUE(until([&] { return screen.title() == "gpulab"; }));
    EXPECT_LT(screen.pixels().count(passedGreen), 20);

    // As another running copy would.
    progress().markPassed(course[0].name, course[0].tasks.at(0).id);
    ASSERT_TRUE(until([&] { return screen.pixels().count(passedGreen) > 100; }));
    const int afterOne = screen.pixels().count(passedGreen);
    for (const TaskInfo& task : course[0].tasks)
        progress().markPassed(course[0].name, task.id);
    ASSERT_TRUE(until([&] { return screen.pixels().count(passedGreen) > 2 * afterOne; }));

    press({"Return"});
    ASSERT_TRUE(opened(course[1]));
    press({"alt+Prior"});
    ASSERT_TRUE(opened(course[0]));
    press({"ctrl+l", "Right", "Right", "Return"});
    ASSERT_TRUE(opened(course[3])) << "prerequisites lock nothing";
    press({"alt+Next"});
    EXPECT_TRUE(opened(course[4]));
}

TEST_F(ShellWindow, NoExportGoesIntoAShippedLesson) {
    ASSERT_TRUE(startPaint());
    const std::string refused = shippedPath("lessons/refused.png");
    answer("ctrl+e", refused);
    press({"Escape"});
    exported("ctrl+e", "allowed.png");
    EXPECT_NE(std::remove(refused.c_str()), 0);
}

TEST_F(ShellWindow, ScreenshotsPresentAndNameAWrongTask) {
    const auto shoot = [&](const Words& flags) {
        Words words{GPULAB_BINARY, "screenshot", "paint", "--device", "software",
                    "--window",    "800x450",    "-o",    "s.png"};
        words.insert(words.end(), flags.begin(), flags.end());
        app.emplace(words, home.path(), Words{});
        eventually([&] { return app->status().has_value(); });
        return app->status();
    };
    writeLessonWithTasks();
    ASSERT_EQ(shoot({"--present", "--panes", "lesson,editor", "--task", "river"}), 0) << app->err();
    EXPECT_EQ(Pixels::read(home.path("s.png")).count(blue), 0);
    ASSERT_EQ(shoot({"--present", "--panes", "views"}), 0) << app->err();
    EXPECT_GT(Pixels::read(home.path("s.png")).count(blue), 800 * 450 / 6);
    ASSERT_EQ(shoot({"--task", "rivr"}), 2);
    EXPECT_NE(app->err().find("'river'"), std::string::npos) << app->err();
}

} // namespace
} // namespace gpulab::test
