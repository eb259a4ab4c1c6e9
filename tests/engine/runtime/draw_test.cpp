#include "fixture/runtime_fixture.h"

namespace gpulab::test {
namespace {

class Draw : public RuntimeFixture {
protected:
    Draw() {
        write("plain.vert",
              "in vec3 position; in float shade; out float value;"
              "void main() { gl_Position = vec4(position, 1); value = shade + gl_InstanceID; }");
        write("plain.frag",
              "in float value; out vec4 colour; void main() { colour = vec4(value, 0, 0, 0.25); }");
    }

    /// Runs a fragment shader over a 2x2 target that starts as 9s.
    Numbers fullScreen(const std::string& shader, const std::string& passKeys = "") {
        write("f.frag", shader);
        run(R"("resources": {"t": {"texture": "r32f", "size": [2, 2], "fill": 9},
            "source": {"texture": "r32f", "size": [2, 2], "data": [1, 2, 3, 4], "filter": "nearest"}},
            "passes": [{"fragment": "f.frag", "target": "t")" +
            passKeys + "}]");
        return numbers("t");
    }

    /// Three triangles onto 1x2 texels that start as 8s: near on the top half, far over all, and none.
    Numbers triangles(const std::string& passKeys) {
        run(R"("resources": {"t": {"texture": "r32f", "size": [1, 2], "fill": 8},
            "position": {"buffer": "vec3", "data": [[-9, 0, -0.5], [9, 0, -0.5], [0, 9, -0.5],
                                                    [-9, -2, 0.5], [9, -2, 0.5], [0, 9, 0.5]]},
            "shades": {"buffer": "float", "data": [16, 16, 16, 4, 4, 4]},
            "far": {"buffer": "uint", "data": [3, 4, 5]}},
            "passes": [{"vertex": "plain.vert", "fragment": "plain.frag", "target": "t",
                        "attributes": {"shade": "shades"})" +
            passKeys + "}]");
        runtime.advance({1});
        return numbers("t");
    }
};

auto near(const Numbers& expected) {
    return testing::Pointwise(testing::DoubleNear(1e-4), expected);
}

TEST_F(Draw, FullScreenPassesCountRowsFromTheTop) {
    EXPECT_EQ(fullScreen("out float c; void main() { c = gl_FragCoord.x + 10.0 * gl_FragCoord.y; }"),
              (Numbers{5.5, 6.5, 15.5, 16.5}));
    EXPECT_THAT(fullScreen("in vec2 uv; out float c; void main() { c = uv.x + 10.0 * uv.y; }"),
                near({2.75, 3.25, 7.75, 8.25}));
    EXPECT_EQ(
        fullScreen("#version 330\nlayout(location = 2) in vec2 uv; uniform sampler2D source; out float c;"
                   "void main() { c = texture(source, uv).x; }"),
        (Numbers{1, 2, 3, 4}));
    EXPECT_THAT(fullScreen("#version 300 es\nprecision highp float; in vec2 uv; out float c;"
                           "void main() { c = dFdy(uv.y); }"),
                near({0.5, 0.5, 0.5, 0.5}));
}

TEST_F(Draw, OldShadersKeepTheirOutputAndSamplingNames) {
    EXPECT_EQ(fullScreen("#version 120\nuniform sampler2D source; uniform vec2 resolution;"
                         "void main() { gl_FragColor = texture2D(source, gl_FragCoord.xy / resolution); }"),
              (Numbers{1, 2, 3, 4}));
}

TEST_F(Draw, ViewportsCountFromTheTopLeft) {
    const char* shader = "out float c; void main() { c = 1.0; }";
    EXPECT_EQ(fullScreen(shader, R"(, "viewport": [2, 1])"), (Numbers{1, 1, 9, 9}));
    EXPECT_EQ(fullScreen(shader, R"(, "viewport": [1, 1, 1, 1])"), (Numbers{9, 9, 9, 1}));
}

TEST_F(Draw, ShadertoySeesYUpward) {
    const auto mainImage = [&](const std::string& value, const std::string& keys = "") {
        return fullScreen("void mainImage(out vec4 c, in vec2 p) { c = vec4(" + value + "); }", keys);
    };
    EXPECT_EQ(mainImage("p.y"), (Numbers{1.5, 1.5, 0.5, 0.5}));
    for (const char* derivative : {"dFdy(p.y)", "dFdyFine(p.y)", "dFdyCoarse(p.y)"})
        EXPECT_EQ(mainImage(derivative), (Numbers{1, 1, 1, 1})) << derivative;
    EXPECT_EQ(mainImage("iSampleRate + iChannelTime[2] + iFrameRate"), Numbers(4, 44160));
    const char* bind = R"(, "bind": {"iChannel0": "source"})";
    EXPECT_EQ(mainImage("texture(iChannel0, p / iResolution.xy)", bind), (Numbers{1, 2, 3, 4}));
    EXPECT_EQ(mainImage("texelFetch(iChannel0, ivec2(0), 0).x + iChannelResolution[0].y", bind),
              Numbers(4, 5));
    EXPECT_EQ(mainImage("gl_FragCoord.y"), (Numbers{0.5, 0.5, 1.5, 1.5}));
}

TEST_F(Draw, ClipSpaceYIsUp) {
    EXPECT_THAT(triangles(R"(, "draw": {"count": 3})"), near({16, 8}));
}

TEST_F(Draw, CounterClockwiseFacesTheViewerAndPointsStartTopLeft) {
    write("plain.frag", "out float c; void main() { c = gl_FrontFacing ? 1.0 : 2.0; }");
    EXPECT_EQ(triangles(""), (Numbers{1, 1}));
    write("plain.vert", "void main() { gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 2.0; }");
    write("plain.frag", "out float c; void main() { c = gl_PointCoord.y; }");
    EXPECT_THAT(triangles(R"(, "draw": {"mode": "points", "count": 1})"), near({0.25, 0.75}));
}

TEST_F(Draw, DepthKeepsTheNearest) {
    EXPECT_THAT(triangles(""), near({4, 4}));
    EXPECT_THAT(triangles(R"(, "depth": true)"), near({16, 4}));
    EXPECT_THAT(numbers("t_depth"), near({0.25, 0.75}));
}

TEST_F(Draw, IndicesInstancesAndBlending) {
    EXPECT_THAT(triangles(R"(, "blend": "add")"), near({28, 12}));
    EXPECT_THAT(triangles(R"(, "blend": "max")"), near({16, 8}));
    EXPECT_THAT(triangles(R"(, "blend": "min")"), near({4, 4}));
    EXPECT_THAT(triangles(R"(, "blend": "alpha", "indices": "far")"), near({7, 7}));
    EXPECT_THAT(triangles(R"(, "blend": "add", "indices": "far", "draw": {"instances": 2})"), near({17, 17}));
}

TEST_F(Draw, VerticesComeFromAKernelsStructBuffer) {
    writeKernel("make.comp", R"(struct Vertex { float shade; vec3 position; }; buffer B { Vertex mesh[]; };
        void main() { uint i = gl_GlobalInvocationID.x; mesh[i] = Vertex(6.0, vec3(i == 1u ? 3 : -1, i == 2u ? 3 : -1, 0)); })");
    run(R"("resources": {"t": {"texture": "r32f", "size": [2, 1]}, "mesh": {"buffer": "struct", "count": 3}},
        "passes": [{"compute": "make.comp", "threads": 3}, {"vertex": "plain.vert", "fragment": "plain.frag",
                    "target": "t", "attributes": {"shade": "mesh", "position": "mesh"}}])");
    EXPECT_THAT(numbers("t"), near({6, 6}));
}

TEST_F(Draw, PingPongsAndWritesSeveralTargets) {
    write("f.frag",
          "uniform sampler2D a; layout(location = 0) out float next; layout(location = 1) out uint turn;"
          "uniform uint iteration; void main() { next = 2.0 * texelFetch(a, ivec2(0), 0).x; turn = "
          "iteration; }");
    const std::string resources = R"("resources": {"a": {"texture": "r32f", "size": [1, 1], "fill": 1},
        "b": {"texture": "r32f", "size": [1, 1]}, "n": {"texture": "r32ui", "size": [1, 1]}}, )";
    run(resources + R"("passes": [{"repeat": 5, "passes": [{"fragment": "f.frag", "target": ["b", "n"]},
        {"swap": ["a", "b"]}]}])");
    runtime.advance({1});
    EXPECT_EQ(numbers("a"), Numbers{32});
    EXPECT_EQ(numbers("n"), Numbers{4});
    EXPECT_THAT(refusal(resources + R"("passes": [{"fragment": "f.frag", "target": "a"}])"),
                HasSubstr("reads a while it draws to it"));
}

TEST_F(Draw, MoreVerticesThanTheBuffersHoldAreRefused) {
    EXPECT_THAT([&] { triangles(R"(, "draw": {"count": 7})"); },
                testing::ThrowsMessage<Error>(HasSubstr("the vertex count is 7; it must be from 0 to 6")));
}

TEST_F(Draw, BareFragmentShadersDrawToRenderTarget) {
    request.render = {1, 2};
    request.params["level"] = "0";
    runBare("plain.frag", "in vec2 uv; out vec4 c; uniform float level = 1.0;"
                          "void main() { c = vec4(uv.y > 0.5, level, 1, 1); }");
    EXPECT_EQ(numbers("RenderTarget"), (Numbers{0, 0, 1, 1, 1, 0, 1, 1}));
}

TEST_F(Draw, BareShadertoyFilesGetTheirInputsAndAreOpaque) {
    request.render = {1, 2};
    request.inputs["iChannel1"] = folder.write("in.csv", "1\n0\n");
    const FrameInput input{.frame = 3, .time = 2, .mouse = {1, 0.5, true, {1, 2}, {1, 0.5}, true}};
    const LessonInfo info = runBare("toy.glsl", R"(void mainImage(out vec4 c, vec2 p) {
        c = vec4(texture(iChannel1, p / iResolution.xy).r, iTime == 2.0 && iFrame == 3, iMouse.xyz == vec3(1, 1.5, 1), 0);
    })",
                                    input);
    EXPECT_EQ(numbers("RenderTarget"), (Numbers{1, 1, 1, 1, 0, 1, 1, 1}));
    EXPECT_TRUE(info.continuous && info.usesMouse && info.params.empty());
}

} // namespace
} // namespace gpulab::test
