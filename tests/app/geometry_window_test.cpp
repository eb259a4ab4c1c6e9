#include "window_fixture.h"

namespace gpulab::test {
namespace {

/// One point becomes a triangle in each of three layers: red, green and blue, or in ES their opposites.
/// At w = 2, the triangle covers the half of a square that reaches from -`size` / 2 to `size` / 2.
class GeometryWindow : public Window {
protected:
    void startWith(const std::string& view, const std::string& size) {
        home.write("lesson/v.vert", "void main() { gl_Position = vec4(0.0); }\n");
        home.write("lesson/g.geom", R"(#ifdef GL_ES
#extension GL_OES_geometry_shader : require
#endif
layout(points, invocations = 3) in;
layout(triangle_strip, max_vertices = 3) out;
void main() {
    for (int i = 0; i < 3; ++i) {
        gl_Position = vec4(vec2(i == 1 ? 1.0 : -1.0, i == 2 ? 1.0 : -1.0) * )" +
                                        size + R"(, 0.0, 2.0);
        gl_Layer = gl_InvocationID;
        EmitVertex();
    }
}
)");
        home.write("lesson/f.frag", R"(#ifdef GL_ES
#extension GL_OES_geometry_shader : require
#endif
precision highp float;
out vec4 colour;
void main() {
    colour = vec4(equal(ivec3(gl_Layer), ivec3(0, 1, 2)), 1.0);
#ifdef GL_ES
    colour.rgb = 1.0 - colour.rgb;
#endif
}
)");
        home.write("lesson/lesson.json", R"({"format": 1, "open": ["f.frag", "g.geom"],
            "resources": {"layers": {"texture": "rgba8", "size": [32, 32], "layers": 3},
                          "emitted": {"buffer": "vec4", "count": 99, "fill": 1}},
            "passes": [{"vertex": "v.vert", "geometry": "g.geom", "fragment": "f.frag", "target": "layers",
                        "draw": {"mode": "points", "count": 1}, "capture": "emitted"}],
            "views": [)" + view + "]}");
        start(home.path("lesson"));
    }

    testing::AssertionResult startSheet() {
        startWith(R"({"resource": "layers", "layer": "all"})", "4.0");
        return shows({red, green, blue});
    }

    void pointAt(Point point) const {
        screen.xdotool({"mousemove", std::to_string(point.x), std::to_string(point.y)});
    }
};

/// The corners of the smallest box around the wireframe's green ink.
std::array<Point, 2> inkBounds(const Pixels& pixels) {
    std::array bounds{Point{pixels.width, pixels.height}, Point{-1, -1}};
    for (int y = 0; y < pixels.height; ++y)
        for (int x = 0; x < pixels.width; ++x)
            if (const Rgb colour = pixels.values[y * pixels.width + x];
                (colour >> 8 & 255) > (colour >> 16) + 60)
                bounds = {Point{std::min(bounds[0].x, x), std::min(bounds[0].y, y)},
                          Point{std::max(bounds[1].x, x), std::max(bounds[1].y, y)}};
    return bounds;
}

TEST_F(GeometryWindow, TheSheetHasEveryLayerAndOneCanBePicked) {
    ASSERT_TRUE(startSheet());
    const Pixels sheet = exported("ctrl+F12", "sheet.png");
    EXPECT_GT(sheet.centreOf(green).x, sheet.centreOf(red).x + sheet.width / 3);
    EXPECT_GT(sheet.centreOf(blue).y, sheet.centreOf(red).y + sheet.height / 3);

    ASSERT_TRUE(shows({red, green, blue}));
    pointAt(screen.pixels().centreOf(green));
    screen.xdotool({"keydown", "ctrl", "click", "1", "keyup", "ctrl"});
    EXPECT_TRUE(shows({green}));
}

TEST_F(GeometryWindow, TheProfileCanBeChosenAndTakenBack) {
    ASSERT_TRUE(startSheet());
    answer("ctrl+p", "weakest");
    ASSERT_TRUE(shows({cyan, magenta, yellow}));
    answer("ctrl+p", "OpenGL 4.5");
    EXPECT_TRUE(shows({red, green, blue}));
}

TEST_F(GeometryWindow, ReflectionShowsTheEditorsStageAndLeadsToAName) {
    ASSERT_TRUE(startSheet());
    const Pixels before = screen.pixels();
    press({"shift+F2"});
    // The list scrolls to the fragment stage, whose output is then its last line.
    constexpr Point lastName{350, 546};
    ASSERT_TRUE(until([&] {
        const auto line = static_cast<std::ptrdiff_t>(lastName.y * windowWidth + lastName.x);
        const Pixels now = screen.pixels();
        return !std::equal(now.values.begin() + line, now.values.begin() + line + 20,
                           before.values.begin() + line);
    }));
    screen.xdotool({"sleep", "0.3"});
    pointAt(lastName);
    screen.xdotool({"click", "1", "sleep", "0.3"});
    type("   ");
    press({"ctrl+s"});
    EXPECT_TRUE(until([&] {
        return contents("lesson/f.frag").find("out vec4    colour;") != std::string::npos;
    })) << contents("lesson/f.frag");
}

TEST_F(GeometryWindow, TheWireframeDividesByWAndHasOnlyWhatWasCaptured) {
    startWith(R"({"resource": "emitted", "as": "wireframe"}, {"resource": "layers", "layer": 2})", "1.0");
    ASSERT_TRUE(shows({blue}));
    Pixels picture;
    int exports = 0;
    ASSERT_TRUE(until([&] {
        picture = exported("ctrl+F12", fmt::format("wire{}.png", ++exports));
        return inkBounds(picture)[1].x >= 0;
    }));
    // Clip space takes 86% of the shorter side. The rest of the buffer would lie at its top right corner.
    const double half = 0.86 * std::min(picture.width, picture.height) / 4;
    const auto [low, high] = inkBounds(picture);
    EXPECT_NEAR(low.x, picture.width / 2.0 - half, 4);
    EXPECT_NEAR(high.x, picture.width / 2.0 + half, 4);
    EXPECT_NEAR(low.y, picture.height / 2.0 - half, 4);
    EXPECT_NEAR(high.y, picture.height / 2.0 + half, 4);
}

} // namespace
} // namespace gpulab::test
