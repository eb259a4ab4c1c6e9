#include "tutor_lesson.h"
#include "window_fixture.h"

#include "base/json.h"
#include "base/paths.h"
#include "formats/data_file.h"

#include <numeric>

namespace gpulab::test {
namespace {

/// Lessons are built here with the keyboard alone, and no JSON is typed.
class PipelineWindow : public Window {
protected:
    void SetUp() override {
        start(writePaintLesson(home));
        ASSERT_TRUE(shows({red, green, blue}));
        command("Empty pipeline");
        fill({home.path("made")});
        ASSERT_TRUE(titled("New pipeline"));
    }

    /// A dialogue takes keys only once it has been drawn.
    void settle() { screen.xdotool({"sleep", "0.25"}); }
    void command(const std::string& name) {
        press({"ctrl+p"});
        settle();
        type(name);
        press({"Return"});
        settle();
    }
    /// An empty text leaves its field as it is.
    void fill(const Words& texts) {
        for (const std::string& text : texts) {
            if (&text != texts.data())
                press({"Tab"});
            settle();
            if (!text.empty())
                type(text);
        }
        press({"Return"});
        settle();
    }
    void add(const std::string& what, const Words& texts) {
        command("Add a " + what);
        fill(texts);
    }
    /// Takes the offer of a fix until the file holds `text`.
    testing::AssertionResult mend(const std::string& file, const std::string& text) {
        return until([&] {
            press({"ctrl+s"});
            settle();
            if (isFile(home.path("made/" + file)) && contents("made/" + file).find(text) != std::string::npos)
                return true;
            press({"ctrl+period"});
            settle();
            return false;
        });
    }
    void retype(const std::string& file, const std::string& text) {
        press({"ctrl+a"});
        type(text);
        press({"ctrl+s"});
        ASSERT_TRUE(until([&] {
            return isFile(home.path("made/" + file)) && contents("made/" + file) == text;
        })) << file;
    }
    void write(const std::string& file, const std::string& text) {
        ASSERT_TRUE(mend(file, "main"));
        retype(file, text);
    }
    std::string outputOf(Words words) {
        words.insert(words.begin(), GPULAB_BINARY);
        words.insert(words.end(), {home.path("made"), "--device", "software"});
        Child child(words, home.path());
        EXPECT_TRUE(eventually([&] { return child.status().has_value(); }));
        EXPECT_EQ(child.status(), 0) << child.out() << child.err() << contents("made/lesson.json");
        return child.out();
    }
};

TEST_F(PipelineWindow, BlursAPhotoAndCountsItsHistogram) {
    // One bright texel, which the two blurs spread over nine.
    Data photo(imageShape(Scalar::Unorm8, 4, 8, 8));
    *photo.at(3 * 8 + 3) = static_cast<char>(225);
    writeDataFile(home.path("photo.png"), photo);
    add("picture or a data file", {home.path("photo.png")});
    const auto blur = [](const char* from, const char* to, const char* axis) {
        return fmt::format(
            "layout(local_size_x = 8) in; layout(rgba8) uniform image2D {0}, {1}; void main() {{ "
            "ivec2 p = ivec2(gl_GlobalInvocationID.xy), d = ivec2({2}); "
            "imageStore({1}, p, (imageLoad({0}, p - d) + imageLoad({0}, p) + imageLoad({0}, p + d)) / 3); }}",
            from, to, axis);
    };
    add("compute pass", {"across.comp", "photo.width, photo.height"});
    write("across.comp", blur("photo", "wide", "1, 0"));
    ASSERT_TRUE(mend("lesson.json", "\"wide\""));
    add("compute pass", {"down.comp"});
    write("down.comp", blur("wide", "soft", "0, 1"));
    ASSERT_TRUE(mend("lesson.json", "\"soft\""));
    add("compute pass", {"hist.comp"});
    write("hist.comp",
          "layout(local_size_x = 8) in; layout(rgba8) uniform image2D soft; buffer B { uint bins[256]; }; "
          "void main() { "
          "atomicAdd(bins[uint(imageLoad(soft, ivec2(gl_GlobalInvocationID.xy)).r * 255 + 0.5)], 1u); }");
    ASSERT_TRUE(mend("lesson.json", "\"bins\""));

    const Json bins = Json::parse(outputOf({"run", "--print", "bins"}), "");
    ASSERT_EQ(bins.items.size(), 256U);
    EXPECT_EQ(bins.items[0].number, 64 - 9);
    EXPECT_EQ(bins.items[225 / 9].number, 9);
}

TEST_F(PipelineWindow, ParticlesFollowTheMouse) {
    add("texture", {"screen", "", "256, 256"});
    add("buffer", {"places", "vec2", "20000", "random", "true"});
    add("compute pass", {"move.comp", "places.count"});
    write("move.comp",
          "layout(local_size_x = 32) in; buffer P { vec2 places[]; }; uniform vec2 mouse; uniform float pull "
          "= 0.1; "
          "void main() { uint i = gl_GlobalInvocationID.x; places[i] = mix(places[i], mouse / 256, pull); }");
    add("draw pass", {"dot.vert", "dot.frag", "screen", "points", "places.count"});
    write("dot.vert", "in vec2 places; void main() { gl_Position = vec4((places * 2 - 1) * vec2(1, -1), 0, "
                      "1); gl_PointSize = 40; }");
    write("dot.frag", "out vec4 colour; void main() { colour = vec4(1, 0, 1, 1); }");
    const auto isLit = [&](int x) { return screen.pixels().values.at(280 * windowWidth + x) == magenta; };
    const auto centreAt = [&](int x) {
        screen.xdotool({"mousemove", std::to_string(x), "280"});
        return until([&] { return isLit(x); });
    };
    EXPECT_TRUE(centreAt(780));
    EXPECT_TRUE(centreAt(900));
    EXPECT_TRUE(until([&] { return !isLit(780); }));
    EXPECT_EQ(Json::parse(outputOf({"run", "--set", "pull=1", "--print", "places"}), "")
                  .items.at(19999)
                  .dump(false),
              "[0,0]");
}

TEST_F(PipelineWindow, MakesATwoPassLessonWithACheckedTask) {
    const auto kernel = [](const char* statement) {
        return fmt::format("layout(local_size_x = 1) in; buffer V {{ float v[]; }}; void main() {{ uint i = "
                           "gl_GlobalInvocationID.x; {} }}",
                           statement);
    };
    add("buffer", {"v", "", "3", "iota"});
    add("compute pass", {"plus.comp", "v.count"});
    write("plus.comp", kernel("v[i] += 1;"));
    add("compute pass", {"square.comp", "v.count"});
    write("square.comp", kernel(""));
    add("task", {"square", "Square each number", "", "square.comp", "v"});
    press({"F9"});
    settle();
    retype("solution/square.comp", kernel("v[i] *= v[i];"));

    EXPECT_EQ(contents("made/square.comp"), kernel(""));
    EXPECT_EQ(outputOf({"run", "--solution", "--print", "v"}), "[1,4,9]\n");
    EXPECT_NE(outputOf({"check", "--author"}).find("1 of 1 passed"), std::string::npos);
}

using CourseWindow = Window;

TEST_F(CourseWindow, AStudentWorksInACopyThatKeepsItsPlaceAndTakesUpgrades) {
    writeTaskLesson(home);
    makeFolders(home.path("term"));
    ASSERT_EQ(std::rename(home.path("class").c_str(), home.path("term/class").c_str()), 0);
    const std::string starter = contents("term/class/paint.frag");
    start(home.path("term"));
    ASSERT_TRUE(until([&] { return screen.title() == "gpulab"; }));
    press({"Return"});
    ASSERT_TRUE(shows({red, blue}));
    retypeLine(3, greenInk);
    ASSERT_TRUE(shows({green, blue}));
    press({"ctrl+s", "ctrl+q"});
    ASSERT_TRUE(quits());
    EXPECT_EQ(contents("term/class/paint.frag"), starter);

    home.write("term/class/README.md", "![](cyan.tga)\n");
    start(home.path("term"));
    ASSERT_TRUE(until([&] { return screen.title() == "gpulab"; }));
    press({"Return"});
    ASSERT_TRUE(shows({green, cyan}));
    // The cursor is still on the line of the ink.
    press({"End", "shift+Home"});
    type("const vec3 ink = vec3(1, 1, 0);");
    EXPECT_TRUE(shows({yellow, cyan}));
}

} // namespace
} // namespace gpulab::test
