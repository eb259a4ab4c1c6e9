#include "formats/gif.h"
#include "window_fixture.h"

#include <gif_lib.h>
#include <gmock/gmock.h>

#include <cmath>
#include <filesystem>

namespace gpulab::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

/// A GIF as a player shows it.
struct Film {
    std::vector<Pixels> frames;
    std::vector<int> delays;
    bool loopsForEver = false;

    explicit Film(const std::string& path) {
        int error = 0;
        GifFileType* gif = DGifOpenFileName(path.c_str(), &error);
        if (!gif || DGifSlurp(gif) != GIF_OK)
            throw std::runtime_error("giflib cannot read " + path);
        Pixels screen = Pixels::halves(gif->SWidth, gif->SHeight, 0, 0);
        for (int i = 0; i < gif->ImageCount; ++i) {
            GraphicsControlBlock control{};
            DGifSavedExtensionToGCB(gif, i, &control);
            const GifImageDesc& area = gif->SavedImages[i].ImageDesc;
            const GifByteType* index = gif->SavedImages[i].RasterBits;
            for (int y = area.Top; y < area.Top + area.Height; ++y)
                for (int x = area.Left; x < area.Left + area.Width; ++x, ++index) {
                    if (*index == control.TransparentColor)
                        continue;
                    const GifColorType colour = area.ColorMap->Colors[*index];
                    screen.values.at(y * screen.width + x) =
                        colour.Red << 16 | colour.Green << 8 | colour.Blue;
                }
            EXPECT_EQ(control.DisposalMode, DISPOSE_DO_NOT);
            frames.push_back(screen);
            delays.push_back(control.DelayTime);
        }
        loopsForEver =
            readFile(path).find(std::string("\x21\xff\x0bNETSCAPE2.0\3\1\0\0\0", 19)) != std::string::npos;
        DGifCloseFile(gif, &error);
    }
};

Pixels painted(int width, int height, const std::function<Rgb(int x, int y)>& colourAt) {
    Pixels pixels{width, height};
    for (int y = 0; y < height; ++y)
        for (int x = 0; x < width; ++x)
            pixels.values.push_back(colourAt(x, y));
    return pixels;
}

/// `picture`, 7 x 5, is blue. Column `frame` counts the frames in red, and has 40 x the time as its green.
/// `statement` is line 8.
std::string writeMovingLesson(const TempFolder& home, const std::string& statement = "") {
    home.write("moving/lesson.json", R"({ "format": 1, "title": "Moving",
  "resources": { "picture": { "texture": "rgba8", "size": [7, 5] },
                 "seen": { "buffer": "uint", "count": 35, "width": 7, "persist": true } },
  "passes": [{ "name": "move", "compute": "move.comp", "groups": 1, "set": { "at": "frame", "t": "time" } }],
  "views": ["picture"] })");
    home.write("moving/move.comp", R"(#version 450
layout(local_size_x = 7, local_size_y = 5) in;
layout(rgba8) writeonly uniform image2D picture;
layout(std430) buffer Seen { uint seen[]; };
uniform int at; uniform float t;
void main() {
    ivec2 p = ivec2(gl_LocalInvocationID.xy); uint n = ++seen[gl_LocalInvocationIndex];
    )" + statement + R"(
    imageStore(picture, p, p.x == at ? vec4(n, round(40 * t), p.y, 255) / 255 : vec4(0, 0, 1, 1));
}
)");
    return home.path("moving");
}

Pixels movingFrame(int frame, double time, int scale = 1) {
    return painted(7 * scale, 5 * scale, [&](int x, int y) -> Rgb {
        return x / scale == frame ? (frame + 1) << 16 | std::lround(40 * time) << 8 | y / scale : blue;
    });
}

class Sharing : public testing::Test {
protected:
    Outcome run(Words arguments) const {
        arguments.insert(arguments.begin(), GPULAB_BINARY);
        arguments.insert(arguments.end(), {"--device", "software"});
        return runToEnd(arguments, home.path());
    }

    TempFolder home;
};

TEST_F(Sharing, AGifHoldsEveryFrameAndKeepsItsRate) {
    const Outcome outcome = run(
        {"animate", writeMovingLesson(home), "-o", "a.gif", "--frames", "4", "--rate", "30", "--time", "2"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.err, AllOf(HasSubstr("frame 1 of 4"), HasSubstr("4 frames of 7x5")));
    const Film film(home.path("a.gif"));
    EXPECT_TRUE(film.loopsForEver);
    ASSERT_THAT(film.delays, ElementsAre(3, 4, 3, 3));
    for (int i = 0; i < 4; ++i)
        EXPECT_EQ(film.frames[i].values, movingFrame(i, 2 + i / 30.0).values) << i;
}

TEST_F(Sharing, NumberedPngsAreScaledWithHardEdges) {
    const Outcome outcome = run({"animate", writeMovingLesson(home), "-o", "out/f.png", "--frames", "3",
                                 "--rate", "2", "--scale", "3"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    ASSERT_THAT(listFolder(home.path("out")), ElementsAre("f0000.png", "f0001.png", "f0002.png"));
    for (int i = 0; i < 3; ++i)
        EXPECT_EQ(Pixels::read(home.path(fmt::format("out/f000{}.png", i))), movingFrame(i, i / 2.0, 3)) << i;
}

TEST_F(Sharing, AStillLessonOffersItsLoop) {
    home.write("loop/lesson.json", R"({ "format": 1,
  "resources": { "level": { "buffer": "uint", "count": 6, "width": 3 } },
  "passes": [{ "repeat": 3, "passes": [{ "name": "raise", "clear": "level", "value": "iteration + 1" }] }],
  "views": [{ "resource": "level", "range": [0, 5] }] })");
    const Outcome still = run({"animate", "loop", "-o", "a.gif"});
    EXPECT_EQ(still.status, 2);
    EXPECT_THAT(still.err, AllOf(HasSubstr("is still"), HasSubstr("--over-pass 'raise' (3 runs)")));
    ASSERT_EQ(run({"animate", "loop", "-o", "a.gif", "--over-pass", "raise"}).status, 0);
    const auto grey = [](Rgb level) { return Pixels::halves(3, 2, level * 0x010101, level * 0x010101); };
    EXPECT_THAT(Film(home.path("a.gif")).frames, ElementsAre(grey(51), grey(102), grey(153)));
}

TEST_F(Sharing, AFailedAnimationLeavesNothingAndReplacesNothing) {
    writeMovingLesson(home, "while (at == 2 && seen[0] < 99u) seen[0] &= 7u;");
    home.write("out/a.gif", "old");
    for (const char* file : {"out/a.gif", "out/new/f.png"}) {
        const Outcome outcome = run({"animate", "moving", "-o", file, "--frames", "4"});
        EXPECT_EQ(outcome.status, 1);
        EXPECT_THAT(outcome.err, HasSubstr("move.comp:8"));
    }
    for (const auto& [flag, value, cause] :
         {std::array{"--rate", "60", "at most 50"}, std::array{"--view", "pictur", "'picture'"},
          std::array{"--range", "3", "LOW,HIGH"}}) {
        const Outcome outcome = run({"animate", "moving", "-o", "out/a.gif", flag, value});
        EXPECT_EQ(outcome.status, 2);
        EXPECT_THAT(outcome.err, HasSubstr(cause));
    }
    EXPECT_THAT(listFolder(home.path("out")), ElementsAre("a.gif"));
    EXPECT_EQ(readFile(home.path("out/a.gif")), "old");
}

TEST_F(Sharing, APaletteBeatsAnEvenGridOfColours) {
    Data image(imageShape(Scalar::Unorm8, 3, 256, 256));
    for (int i = 0; i < 256 * 256; ++i)
        std::ranges::copy(std::array{i % 256, i / 256, 77}, image.at(i));
    codecs::GifEncoder encoder(256, 256, true);
    std::string bytes = encoder.add(image, 4);
    bytes += encoder.add(image, 4);
    const Film film(home.write("a.gif", bytes + encoder.finish()));
    ASSERT_EQ(film.frames.size(), 2U);
    EXPECT_EQ(film.frames[0], film.frames[1]);
    // 256 colours can cut this plane into squares of 16 x 16, whose centres are at most 8 away.
    int worst = 0;
    for (int i = 0; i < 256 * 256; ++i) {
        const auto got = static_cast<int>(film.frames[0].values[i]);
        worst = std::max({worst, std::abs((got >> 16) - i % 256), std::abs((got >> 8 & 255) - i / 256),
                          std::abs((got & 255) - 77)});
    }
    EXPECT_LE(worst, 8);
}

/// Each piece of the page between `open` and the next `close`.
Words between(const std::string& page, const std::string& open, char close) {
    Words pieces;
    for (std::size_t at = page.find(open); at != std::string::npos; at = page.find(open, at + 1))
        pieces.push_back(
            page.substr(at + open.size(), page.find(close, at + open.size()) - at - open.size()));
    return pieces;
}

Pixels embedded(const TempFolder& home, const std::string& address) {
    home.write("picture.txt", address.substr(address.find(',') + 1));
    return Pixels::read(
        home.write("picture.png", runToEnd({"base64", "-d", "picture.txt"}, home.path()).out));
}

TEST_F(Sharing, AHandoutHoldsTextTasksPicturesCodeAndTimings) {
    writePaintLesson(home);
    home.write("paint/lesson.json",
               replaceAll(readFile(home.path("paint/lesson.json")), R"("title": "Paint",)",
                          R"("title": "Paint", "text": "README.md", "tasks": [{
        "id": "a", "title": "Go green", "goal": "Make it *green*.", "hints": ["Look up."],
        "place": { "file": "paint.frag", "find": "const vec3 top" }, "check": { "compare": ["picture"] } }],)"));
    home.write("paint/README.md",
               "# Paint\nSee [tint](line:paint.frag#float%20tint).\n\n![Sky](photo.tga)\n");
    home.write("paint/solution/bottom.glsl", "const vec3 bottom = vec3(0, 1, 1);\n");
    const Outcome outcome = run({"handout", "paint", "-o", "h.html", "--solution", "--set", "tint=1"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const std::string page = readFile(home.path("h.html"));
    EXPECT_THAT(page, AllOf(HasSubstr(R"(<a href="#file-0-4">tint</a>)"), HasSubstr(R"(id="file-0-4")"),
                            HasSubstr("<h3>1. Go green</h3>"), HasSubstr("paint.frag, line 3"),
                            HasSubstr("<details><summary>Hint 1</summary><p>Look up.</p>"),
                            HasSubstr(R"(<span class="k">uniform</span>)"), HasSubstr("solution/bottom.glsl"),
                            HasSubstr("llvmpipe"), HasSubstr("<td>paint</td>"), Not(HasSubstr(home.path()))));
    const Words pictures = between(page, "src=\"", '"');
    ASSERT_EQ(pictures.size(), 3U);
    EXPECT_EQ(embedded(home, pictures[0]), Pixels::halves(64, 48, blue, blue));
    EXPECT_EQ(embedded(home, pictures[1]), Pixels::halves(512, 384, magenta, cyan));
}

TEST_F(Sharing, InAHandoutAllUserTextStaysText) {
    // Each @ becomes markup that would end a quoted attribute and open an element.
    const auto marked = [](const std::string& text, const char* quote) {
        return replaceAll(text, "@", fmt::format("'{}><u id=", quote));
    };
    home.write("outside.tga", Pixels::halves(2, 2, red, red).tga());
    home.write("odd/in.tga", Pixels::halves(2, 2, blue, blue).tga());
    std::filesystem::create_symlink(home.path("outside.tga"), home.path("odd/link.tga"));
    home.write("odd/lesson.json", marked(R"({ "format": 1, "title": "</title>@title>", "text": "README.md",
  "params": { "mode": { "type": "choice", "value": "plain", "options": ["plain"], "label": "@label>" } },
  "resources": { "values": { "buffer": "uint", "count": 2, "fill": 41 } },
  "passes": [{ "name": "@pass>", "compute": "@file>.comp", "groups": 1 }],
  "views": [{ "resource": "values", "after": "@pass>" }],
  "tasks": [{ "id": "a", "title": "@task>", "goal": "@goal>", "hints": ["@hint>"],
              "place": { "file": "@file>.comp", "line": 2 }, "check": { "compare": ["values"] } }] })",
                                         "\\\""));
    const std::string kernel = marked(R"(#version 450
layout(local_size_x = 2) in; // @code>
layout(std430) buffer Values { uint values[]; };
void main() { ++values[gl_LocalInvocationIndex]; }
)",
                                      "\"");
    home.write(marked("odd/@file>.comp", "\""), kernel);
    home.write("odd/solution/README.md", "");
    home.write("odd/README.md", marked(R"(## @heading>
<script>@block></script>

&lt;u id=entity&gt; `@span>` ![@alt>](in.tga) [a](javascript:f) [b](JavaScript://x) [c](data:text/html,x)
[d](//example.invalid) [e](file:///x) [f](https://example.invalid/"&gt;&lt;u) [g](mailto:nobody)
![out](../outside.tga) ![link](link.tga) ![far](https://example.invalid/a.png)

| @cell> |
| --- |

```@language>
@fence>
```
)",
                                       "\""));
    const auto checkedPage = [&] {
        std::string page = readFile(home.path("h.html"));
        EXPECT_THAT(page, AllOf(Not(HasSubstr("<u ")), Not(HasSubstr("<u\"")), Not(HasSubstr("<script")),
                                Not(HasSubstr("'\">&lt;u")), HasSubstr("default-src 'none'")));
        return page;
    };
    const Outcome outcome = run({"handout", "odd", "-o", "h.html"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const std::string page = checkedPage();
    for (const char* kind : {"title", "pass", "file", "task", "goal", "hint", "code", "heading", "block",
                             "entity", "span", "alt", "cell", "fence"})
        EXPECT_THAT(page, HasSubstr(fmt::format("&lt;u id={}&gt;", kind)));
    EXPECT_THAT(page, HasSubstr("<tr><td>1</td><td>42</td></tr>"));
    Words links = between(page, "href=\"", '"');
    std::erase_if(links, [](const std::string& link) { return link.starts_with('#'); });
    EXPECT_THAT(links, ElementsAre("https://example.invalid/&quot;&gt;&lt;u", "mailto:nobody"));
    EXPECT_THAT(between(page, "src=\"", ','), ElementsAre("data:image/png;base64"));
    EXPECT_THAT(outcome.err, HasSubstr("'link.tga' is left out"));

    home.write(marked("odd/@file>.comp", "\""), kernel + "oops\n");
    EXPECT_EQ(run({"handout", "odd", "-o", "h.html"}).status, 1);
    EXPECT_THAT(checkedPage(), HasSubstr("&lt;u id=file&gt;.comp:"));
}

TEST_F(Window, AnAnimationIsOfTheUnsavedTextAndCanBeCancelled) {
    start(writeMovingLesson(home));
    ASSERT_TRUE(shows({blue}));
    retypeLine(8, "if (p.y == 4) { imageStore(picture, p, vec4(1, 0, 0, 1)); return; }");
    ASSERT_TRUE(shows({blue, red}));
    makeFolders(home.path("out"));
    const auto exportFrames = [&](const std::string& frames) {
        answer("ctrl+shift+g", frames);
        type(home.path("out/a.gif"));
        press({"Return"});
    };

    exportFrames("100000");
    ASSERT_TRUE(until([&] { return !listFolder(home.path("out")).empty(); }));
    // The bar is in the dark theme's accent, and grows.
    int before = windowWidth * windowHeight;
    int rises = 0;
    EXPECT_TRUE(until([&] {
        const int accent = screen.pixels().count(0x45CFB2);
        rises = accent > before ? rises + 1 : accent < before ? 0 : rises;
        before = accent;
        return rises == 3;
    }));
    press({"Escape"});
    ASSERT_TRUE(until([&] { return listFolder(home.path("out")).empty(); }));
    ASSERT_TRUE(shows({blue, red}));

    exportFrames("3");
    ASSERT_TRUE(until([&] { return isFile(home.path("out/a.gif")); }));
    const Film film(home.path("out/a.gif"));
    ASSERT_EQ(film.frames.size(), 3U);
    Pixels expected = movingFrame(2, 2 / 25.0);
    std::fill(expected.values.end() - 7, expected.values.end(), red);
    EXPECT_EQ(film.frames[2].values, expected.values);
}

} // namespace
} // namespace gpulab::test
