// Kernels as people bring them from tutorials, Shadertoy and Vulkan.
#include "fixture/runtime_fixture.h"
#include "support/expect_error.h"

namespace gpulab::test {
namespace {

using testing::Each;

class Bare : public RuntimeFixture {
protected:
    Bare() { request.render = {4, 2}; }

    LessonInfo compute(const std::string& text) {
        return runBare("k.comp", "layout(local_size_x = 1) in;\n" + text);
    }
    std::string problem(const std::string& text) {
        return errorOf([&] { compute(text); });
    }
};

TEST_F(Bare, WidthAndHeightAreTheImages) {
    compute(R"(layout(r32f) writeonly uniform image2D img; uniform int width, uImageHeight;
        void main() { imageStore(img, ivec2(gl_GlobalInvocationID.xy), vec4(width * 10 + uImageHeight)); })");
    EXPECT_EQ(numbers("img"), Numbers(8, 42));
}

TEST_F(Bare, WidthAndHeightShapeBuffersForOneAxisOrTwo) {
    request.params = {{"width", "3"}, {"height", "2"}};
    for (const std::string index :
         {"gl_GlobalInvocationID.x", "gl_GlobalInvocationID.y * width + gl_GlobalInvocationID.x % width"}) {
        compute("writeonly buffer B { uint v[]; }; uniform uint width, height;\n"
                "void main() { uint i = " +
                index + "; v[i] = i + width * height; }");
        EXPECT_EQ(numbers("v"), (Numbers{6, 7, 8, 9, 10, 11}));
    }
}

TEST_F(Bare, CountsFollowTheBuffer) {
    for (const std::string name : {"numParticles", "u_count", "NUM_BODIES", "uVertexCount"}) {
        compute(fmt::format(
            "buffer B {{ int v[]; }}; uniform int {0}; void main() {{ v[gl_GlobalInvocationID.x] = {0}; }}",
            name));
        EXPECT_EQ(numbers("v"), Numbers(1024, 1024)) << name;
    }
    compute("buffer B { int v[3]; }; uniform int n; void main() { v[gl_GlobalInvocationID.x] = n; }");
    EXPECT_EQ(numbers("v"), Numbers(3, 3));
}

TEST_F(Bare, SizeClockAndMouseGoByTheirUsualNames) {
    const char* kernel = R"(layout(local_size_x = 1) in; layout(r32f) writeonly uniform image2D img;
        buffer B { float v[5]; }; uniform vec2 u_resolution, u_mouse; uniform float uTime;
        void main() { v = float[](u_resolution.x, u_resolution.y, u_mouse.x, u_mouse.y, uTime); imageStore(img, ivec2(0), vec4(0)); })";
    EXPECT_TRUE(runBare("k.comp", kernel, {.time = 2.5, .mouse = {.x = 3, .y = 1}}).continuous);
    EXPECT_EQ(numbers("v"), (Numbers{4, 2, 3, 1, 2.5}));
    request.params["uTime"] = "7";
    runBare("k.comp", kernel);
    EXPECT_EQ(numbers("v").back(), 7);
}

TEST_F(Bare, OnlyAUniformLeftAtOneIsExplained) {
    const LessonInfo info = compute(
        "buffer B { float v; }; uniform float gain, u_time = 3.0; void main() { v = gain + u_time; }");
    EXPECT_EQ(numbers("v"), Numbers{4});
    EXPECT_THAT(findNamed(info.params, "gain")->help, HasSubstr("starts at 1"));
    EXPECT_EQ(findNamed(info.params, "u_time")->help, "");
}

TEST_F(Bare, ShadertoyCodeMayUseNewerKeywordsAsNames) {
    runBare("k.frag", R"(struct patch { float precise; };
        float sample(float buffer) { return buffer; }
        void mainImage(out vec4 c, vec2 p) { patch a = patch(0.25); float b = 0.5, shared = sample(a.precise);
            c = vec4(b + shared == iGlobalTime); })",
            {.time = 0.75});
    EXPECT_THAT(numbers("RenderTarget"), Each(1));
}

TEST_F(Bare, AVaryingIsAnInput) {
    runBare("k.frag", "varying vec2 vUv; void main() { gl_FragColor = vec4(vUv.y > 0.5); }");
    EXPECT_EQ(numbers("RenderTarget").front(), 0);
    EXPECT_EQ(numbers("RenderTarget").back(), 1);
}

TEST_F(Bare, DescriptorSetsAreIgnored) {
    for (const std::string layout :
         {"set = 0", "set = 1, binding = 0", "std430, set=0, binding=2", "std430, set = 0"}) {
        compute("layout(" + layout + ") buffer B { int v; }; void main() { int set = 5; v = set; }");
        EXPECT_EQ(numbers("v"), Numbers{5}) << layout;
    }
}

TEST_F(Bare, CommonMistakesAreRestatedWithAFix) {
    for (const auto& [statement, message] : std::vector<std::pair<std::string, std::string>>{
             {"int i = gl_LocalInvocationIndex;", "cannot convert uint to int: write int(value)"},
             {"int i = gl_LocalInvocationID;", "cannot convert uvec3 to int: choose a component"},
             {"imageStore(picture, gl_GlobalInvocationID.xy, vec4(1));",
              "cannot take (image2D, uvec2, vec4); write imageStore(image2D image, ivec2 texel, vec4 value)"},
             {"twice(mat3(1), max(1, 2));", "cannot take (mat3, int); write twice(float x)"},
             {"float x = twice(1.0) % 2;", "write mod(a, b)"},
             {"float x = lerp(0.0, 1.0, 0.5);", "in GLSL it is mix"}})
        EXPECT_THAT(problem("layout(rgba8) uniform image2D picture; float twice(float x) { return 2 * x; "
                            "}\nvoid main() { " +
                            statement + " }"),
                    HasSubstr(message));
}

TEST_F(Bare, ErrorsFromOtherDialectsSayWhatToDo) {
    for (const std::string word : {"buffer", "shared", "sample", "input"})
        EXPECT_THAT(problem("void main() { float " + word + " = 1.0; }"),
                    HasSubstr("'" + word + "' is a reserved word"));
    EXPECT_THAT(problem("uniform float a\nshared float b;\nvoid main() {}"), HasSubstr("expected ';'"));
    EXPECT_THAT(problem("buffer B { float v; }; void main() { atomicAdd(v, 1.0); }"),
                HasSubstr("atomicCompSwap"));
}

TEST_F(Bare, AnArrayNamedLikeTheMouseIsAParam) {
    const LessonInfo info = compute(R"(layout(std140) uniform Trail { vec4 mousePos[2]; };
        buffer B { float last; }; void main() { last = mousePos[1].w; })");
    EXPECT_NE(findNamed(info.params, "mousePos"), nullptr);
}

} // namespace
} // namespace gpulab::test
