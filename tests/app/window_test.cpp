#include "base/paths.h"
#include "model/settings.h"
#include "window_fixture.h"

#include <gmock/gmock.h>

namespace gpulab::test {
namespace {

using testing::HasSubstr;

TEST_F(Window, TypingChangesThePictureAndSavingWritesTheFile) {
    ASSERT_TRUE(startPaint());
    EXPECT_TRUE(titled("Paint"));
    EXPECT_LT(screen.pixels().centreOf(red).y, screen.pixels().centreOf(green).y);
    const std::string before = contents("paint/paint.frag");

    retypeLine(3, yellowTop);
    ASSERT_TRUE(shows({yellow, green, blue}));
    EXPECT_TRUE(titled("*Paint"));
    EXPECT_EQ(contents("paint/paint.frag"), before);

    press({"ctrl+s"});
    ASSERT_TRUE(titled("Paint"));
    EXPECT_EQ(contents("paint/paint.frag"), replaceAll(before, "vec3(1, 0, 0)", "vec3(1, 1, 0)"));
}

TEST_F(Window, ABrokenEditShowsItsLineAndKeepsTheLastPicture) {
    ASSERT_TRUE(startPaint());
    retypeLine(3, "const vec3 top = nonsense;");
    ASSERT_TRUE(titled("*Paint (error at paint.frag:3)"));
    const Pixels raw = exported("ctrl+e", "stale.png");
    EXPECT_TRUE(raw == Pixels::halves(64, 48, red, green));
    EXPECT_TRUE(shows({red, green, blue}));

    retypeLine(3, yellowTop);
    EXPECT_TRUE(shows({yellow, green, blue}));
    EXPECT_TRUE(titled("*Paint"));
}

TEST_F(Window, FollowsSavesByRenameOfKernelIncludeAndLesson) {
    ASSERT_TRUE(startPaint());
    saveByRename("paint/paint.frag", "vec3(1, 0, 0)", "vec3(1, 1, 0)");
    ASSERT_TRUE(shows({yellow, green, blue}));
    saveByRename("paint/paint.frag", "vec3(1, 1, 0)", "vec3(0, 1, 1)");
    ASSERT_TRUE(shows({cyan, green, blue}));
    saveByRename("paint/paint.frag", "vec3(0, 1, 1)", "vec3(1, 0, 0)");
    ASSERT_TRUE(shows({red, green, blue}));

    saveByRename("paint/bottom.glsl", "vec3(0, 1, 0)", "oops");
    ASSERT_TRUE(titled("Paint (error at bottom.glsl:1)"));
    saveByRename("paint/bottom.glsl", "oops", "vec3(1, 1, 0)");
    ASSERT_TRUE(shows({red, yellow, blue}));

    saveByRename("paint/lesson.json", "\"value\": 0", "\"value\": ?");
    ASSERT_TRUE(titled("Paint (error at lesson.json:3)"));
    saveByRename("paint/lesson.json", "\"value\": ?", "\"value\": 1");
    EXPECT_TRUE(shows({magenta, yellow, blue}));
    EXPECT_TRUE(titled("Paint"));
}

TEST_F(Window, SurvivesAWorkerCrashAndRecovers) {
    start(writeRiskyLesson(home, "// nothing"));
    ASSERT_TRUE(shows({red}));
    home.write("risky/risky.comp", riskyKernel(badIndex));
    // A crash has no line of its own, so it points at main.
    ASSERT_TRUE(titled("Risky (error at risky.comp:6)"));
    EXPECT_TRUE(shows({red}));

    retypeLine(8, "colour.g = 1.0;");
    EXPECT_TRUE(shows({yellow}));
    EXPECT_TRUE(titled("*Risky"));
}

TEST_F(Window, RecoversFromACrashInTheFirstFrame) {
    start(writeRiskyLesson(home, badIndex));
    ASSERT_TRUE(titled("Risky (error at risky.comp:6)"));
    home.write("risky/risky.comp", riskyKernel("colour.b = 1.0;"));
    EXPECT_TRUE(shows({magenta}));
    EXPECT_TRUE(titled("Risky"));
}

TEST_F(Window, ReportsAnEndlessLoopWithItsLine) {
    start(writeRiskyLesson(home, "// nothing"));
    ASSERT_TRUE(shows({red}));
    home.write("risky/risky.comp", riskyKernel(endlessLoop));
    ASSERT_TRUE(titled("Risky (error at risky.comp:8)"));
    EXPECT_TRUE(shows({red}));
    retypeLine(8, "colour.g = 1.0;");
    EXPECT_TRUE(shows({yellow}));
}

TEST_F(Window, AnEditReplacesAKernelThatHangs) {
    writeRiskyLesson(home, endlessLoop);
    start("risky", {"--no-guard", "--set", "side=60000", "--timeout", "1000"});
    ASSERT_TRUE(titled("Risky"));
    answer("ctrl+g", "1");
    type("oops ");
    EXPECT_TRUE(titled("*Risky (error at risky.comp:1)"));
}

TEST_F(Window, StartsOnBrokenFilesAndFollowsTheirRepair) {
    writePaintLesson(home);
    const std::string include = contents("paint/bottom.glsl");
    ASSERT_EQ(std::remove(home.path("paint/bottom.glsl").c_str()), 0);
    saveByRename("paint/lesson.json", "\"passes\"", "\"pases\"");
    start("paint");
    ASSERT_TRUE(titled("lesson.json (error at lesson.json:8)"));
    saveByRename("paint/lesson.json", "\"pases\"", "\"passes\"");
    ASSERT_TRUE(titled("Paint (error at paint.frag:2)"));
    home.write("paint/bottom.glsl", include);
    EXPECT_TRUE(shows({red, green, blue}));
}

TEST_F(Window, AClashOverwritesNeitherVersion) {
    ASSERT_TRUE(startPaint());
    retypeLine(3, yellowTop);
    ASSERT_TRUE(shows({yellow, green, blue}));
    saveByRename("paint/paint.frag", "vec3(1, 0, 0)", "vec3(0, 1, 1)");
    press({"ctrl+s"});
    EXPECT_TRUE(exported("ctrl+e", "mine.png") == Pixels::halves(64, 48, yellow, green));
    EXPECT_THAT(contents("paint/paint.frag"), HasSubstr("vec3(0, 1, 1)"));
    EXPECT_TRUE(titled("*Paint"));
}

TEST_F(Window, PlaysPausesResetsAndSteps) {
    start(home.write("toy.frag", "void mainImage(out vec4 c, vec2 p) {\n"
                                 "    c = vec4(iFrame == 0, iFrame == 1, iFrame > 1, 1);\n}\n"));
    ASSERT_TRUE(shows({blue}));
    press({"F5", "F7"});
    ASSERT_TRUE(shows({red}));
    press({"F6"});
    ASSERT_TRUE(shows({green}));
    press({"F5"});
    EXPECT_TRUE(shows({blue}));
}

TEST_F(Window, ExportsTheWindowTheViewsOneViewAndRawData) {
    ASSERT_TRUE(startPaint());
    const Pixels shown = screen.pixels();
    const Pixels window = exported("F12", "window.png");
    EXPECT_EQ(window.width, windowWidth);
    EXPECT_EQ(window.height, windowHeight);
    for (const Rgb colour : {red, green, blue}) {
        EXPECT_NEAR(window.count(colour), shown.count(colour), shown.count(colour) / 5.0);
        EXPECT_NEAR(window.centreOf(colour).x, shown.centreOf(colour).x, 10);
        EXPECT_NEAR(window.centreOf(colour).y, shown.centreOf(colour).y, 10);
    }

    const Pixels views = exported("shift+F12", "views.png");
    EXPECT_EQ(views.width, windowWidth);
    EXPECT_GT(views.count(blue), 3 * shown.count(blue) / 2);
    EXPECT_TRUE(views.shows(red) && views.shows(green) && views.shows(blue));
    EXPECT_LT(views.centreOf(red).y, views.centreOf(green).y);

    const Pixels one = exported("ctrl+F12", "one.png");
    EXPECT_LT(one.values.size(), views.values.size());
    EXPECT_TRUE(one.shows(red) && one.shows(green));
    EXPECT_EQ(one.count(blue), 0);
    EXPECT_LT(one.centreOf(red).y, one.centreOf(green).y);

    EXPECT_TRUE(exported("ctrl+e", "raw.png") == Pixels::halves(64, 48, red, green));
    EXPECT_TRUE(titled("Paint")) << "a dialogue's keys reached the editor";

    press({"ctrl+4"});
    EXPECT_TRUE(until([&] { return screen.pixels().count(blue) > 3 * shown.count(blue) / 2; }));
}

TEST_F(Window, OpensOnOpenGl33WhereOnlyDrawsAskForMore) {
    const Words weak{screen.variable(), "LIBGL_ALWAYS_SOFTWARE=1", "MESA_GL_VERSION_OVERRIDE=3.3",
                     "GPULAB_GL_DEBUG=1"};
    app.emplace(Words{GPULAB_BINARY, writePaintLesson(home), "--window", "1200x700"}, home.path(), weak);
    EXPECT_TRUE(shows({red, green, blue}));
    EXPECT_TRUE(exported("F12", "window.png").shows(green));
    EXPECT_EQ(app->err(), "");
    const Outcome draw = runToEnd({GPULAB_BINARY, "run", "geometry-amplify"}, home.path(), weak);
    EXPECT_EQ(draw.status, 3);
    EXPECT_THAT(draw.err, testing::HasSubstr("OpenGL 4.5"));
}

TEST_F(Window, EscapeClosesAMenu) {
    ASSERT_TRUE(startPaint());
    // Below the File menu, where nothing else moves.
    const auto corner = [&] {
        const Pixels pixels = screen.pixels();
        std::vector<Rgb> column;
        for (int y = 40; y < 200; ++y)
            column.push_back(pixels.values.at(y * pixels.width + 60));
        return column;
    };
    const std::vector<Rgb> before = corner();
    screen.xdotool({"mousemove", "22", "16", "click", "1"});
    ASSERT_TRUE(until([&] { return corner() != before; }));
    press({"Escape"});
    EXPECT_TRUE(until([&] { return corner() == before; }));
}

TEST_F(Window, DraggingATinyParamKeepsItsMagnitude) {
    start(home.write("tiny.frag", "uniform float G = 6.67e-11;\nvoid mainImage(out vec4 c, vec2 p) {\n"
                                  "    c = vec4(G < 7e-11, G >= 7e-11 && G < 1e-9, G >= 1e-9, 1);\n}\n"));
    ASSERT_TRUE(shows({red}));
    // The last parameter lies just above the status bar.
    const std::string y = std::to_string(windowHeight - 44);
    screen.xdotool({"mousemove", "120", y, "mousedown", "1", "mousemove", "300", y, "mouseup", "1"});
    EXPECT_TRUE(shows({green}));
}

TEST_F(Window, OpensALessonByItsTypedPath) {
    ASSERT_TRUE(startPaint());
    answer("ctrl+o", writeRiskyLesson(home, "colour.b = 1.0;"));
    ASSERT_TRUE(shows({magenta}));
    retypeLine(8, "colour.g = 1.0;");
    EXPECT_TRUE(shows({yellow}));
    EXPECT_TRUE(titled("*Risky"));
}

TEST_F(Window, SavesAShippedLessonToTheWorkspace) {
    const auto editedIn = [](const std::string& folder) {
        return std::ranges::count_if(listFolder(folder), [&](const std::string& name) {
            return name.ends_with(".frag") && readFile(joinPath(folder, name)).ends_with("}\n// mine");
        });
    };
    start("reduction-classic");
    ASSERT_TRUE(until(
        [&] { return screen.title().ends_with(" - gpulab") && !screen.title().starts_with("lesson.json"); }));
    press({"ctrl+End"});
    type("// mine");
    press({"ctrl+s"});
    EXPECT_TRUE(until([&] { return editedIn(home.path("data/gpulab/workspace/reduction-classic")) == 1; }));
    EXPECT_EQ(editedIn(shippedPath("lessons/reduction-classic")), 0);

    press({"ctrl+q"});
    ASSERT_TRUE(quits());
    std::string notice;
    EXPECT_EQ(loadSettings(home.path("config/gpulab/settings.json"), notice).recent,
              Names{"reduction-classic"});
}

TEST_F(Window, QuittingWithUnsavedTextAsks) {
    ASSERT_TRUE(startPaint());
    retypeLine(3, "const vec3 top = vec3(0, 1, 1);");
    ASSERT_TRUE(shows({cyan, green, blue}));
    // By now no news from the worker wakes the window, so the request alone must get the question drawn.
    screen.xdotool({"sleep", "1.5"});
    screen.askToClose();
    ASSERT_TRUE(shows({})) << "the question dims all else";
    press({"Escape"});
    ASSERT_TRUE(shows({cyan, green, blue}));
    EXPECT_THAT(contents("paint/paint.frag"), HasSubstr("vec3(1, 0, 0)"));

    retypeLine(3, yellowTop);
    press({"ctrl+q", "Return"});
    ASSERT_TRUE(quits());
    EXPECT_THAT(contents("paint/paint.frag"), HasSubstr(std::string(yellowTop) + "\nuniform"));
}

TEST_F(Window, ClosingRightAfterTheFirstEditAsksToo) {
    ASSERT_TRUE(startPaint());
    // Shortcuts take several frames each, so the edit is still queued when the request comes.
    press({"ctrl+g", "3", "Return", "End", "slash", "slash"});
    screen.askToClose();
    ASSERT_TRUE(shows({})) << "the question dims all else";
    press({"Return"});
    ASSERT_TRUE(quits());
    EXPECT_THAT(contents("paint/paint.frag"), HasSubstr("//\nuniform"));
}

TEST_F(Window, ADroppedImageBecomesTheInputAndADroppedLessonOpens) {
    ASSERT_TRUE(startPaint());
    const std::string image = home.write("my photo.tga", Pixels::halves(40, 30, cyan, yellow).tga());
    ASSERT_TRUE(screen.drop(image, screen.pixels().centreOf(blue)));
    ASSERT_TRUE(shows({red, green, cyan, yellow}));
    EXPECT_LT(screen.pixels().centreOf(cyan).y, screen.pixels().centreOf(yellow).y);

    // A pass would overwrite this view's resource, so the file goes to the lesson's input.
    const std::string other = home.write("other.tga", Pixels::halves(40, 30, magenta, magenta).tga());
    ASSERT_TRUE(screen.drop(other, screen.pixels().centreOf(red)));
    ASSERT_TRUE(shows({red, green, magenta}));

    // A file that cannot be read leaves the lesson running on the last input.
    ASSERT_TRUE(screen.drop(home.write("damaged.png", "not a picture"), screen.pixels().centreOf(magenta)));
    saveByRename("paint/bottom.glsl", "vec3(0, 1, 0)", "vec3(0, 1, 1)");
    ASSERT_TRUE(shows({red, cyan, magenta}));

    ASSERT_TRUE(screen.drop(writeRiskyLesson(home, "// nothing"), screen.pixels().centreOf(red)));
    EXPECT_TRUE(titled("Risky"));
    EXPECT_TRUE(shows({red}));
}

} // namespace
} // namespace gpulab::test
