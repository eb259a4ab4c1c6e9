// Shadertoy shaders of several passes.
#include "fixture/runtime_fixture.h"
#include "lesson/new_lesson.h"
#include "runtime/shadertoy/toy.h"
#include "support/expect_error.h"

namespace gpulab::test {
namespace {

class Toys : public RuntimeFixture {
protected:
    Toys() { request.render = {1, 2}; }

    /// The red of each pixel from the top, from 0 to 255.
    Numbers reds() {
        const Numbers all = numbers("RenderTarget");
        return {std::round(all[0] * 255), std::round(all[4] * 255)};
    }
};

// Buffer A adds its row's number from the bottom, plus 1, each frame. Image adds 100 while A is held.
const std::string counting = R"({ "Shader": { "info": { "name": "Counting" }, "renderpass": [
    { "type": "image", "name": "Image", "outputs": [{ "id": 37, "channel": 0 }],
      "inputs": [{ "id": 257, "ctype": "buffer", "channel": 1, "sampler": { "filter": "mipmap", "vflip": "true" } },
                 { "id": 33, "ctype": "keyboard", "channel": 0, "src": "/presets/tex00.jpg" },
                 { "id": 5, "ctype": "texture", "channel": 2, "src": "/media/a/wood.jpg" }],
      "code": "void mainImage(out vec4 o, vec2 p) {\r\n o = (AT(iChannel1, p) + 100. * AT(iChannel0, vec2(65, 0))) / 255.; }" },
    { "type": "common", "name": "Common", "code": "#define AT(t, p) texelFetch(t, ivec2(p), 0)\n" },
    { "type": "buffer", "name": "Buf A", "outputs": [{ "id": 257, "channel": 0 }],
      "inputs": [{ "id": 257, "ctype": "buffer", "channel": 0 }],
      "code": "void mainImage(out vec4 o, vec2 p) { o = AT(iChannel0, p) + ceil(p.y); }" }] } })";

TEST_F(Toys, AnExportFeedsBackAndReadsKeys) {
    EXPECT_TRUE(runBare("toy.json", counting).usesKeys);
    EXPECT_EQ(reds(), (Numbers{2, 1}));
    runtime.advance({.frame = 1, .held = bitOf(Button::A)});
    EXPECT_EQ(reds(), (Numbers{104, 102}));
    EXPECT_EQ(numbers("BufferA_level1")[0], 3);
    EXPECT_THAT(messages(), AllOf(HasSubstr("toy.json:5"), HasSubstr("in place of /media/a/wood.jpg")));
}

TEST_F(Toys, AnExportBecomesALessonThatDoesTheSame) {
    write("toy.json", counting);
    Diagnostics notes;
    saveAsLesson(folder.path("made"), draftOfToyExport(folder.path("toy.json"), notes).value());
    request.path = folder.path("made");
    load();
    runtime.advance({});
    EXPECT_EQ(reds(), (Numbers{2, 1}));
}

TEST_F(Toys, DamageIsNamedWithItsPlace) {
    const auto damaged = [&](const char* from, const char* to) {
        return errorOf([&] { runBare("toy.json", replaceAll(counting, from, to)); });
    };
    EXPECT_THAT(damaged(R"("channel": 2)", R"("channel": 7)"),
                AllOf(HasSubstr("toy.json:5"), HasSubstr("0, 1, 2 or 3")));
    EXPECT_THAT(damaged("] } }", ""), HasSubstr("toy.json:10"));
    EXPECT_THAT(damaged("100.", "hundred"), HasSubstr("toy.json#Image.glsl:2"));
}

TEST_F(Toys, TabsRunTogetherAndTheGuessIsTold) {
    write("Common.glsl", "#define VALUE 7.");
    write("Buffer A.glsl", "void mainImage(out vec4 o, vec2 p) { o = vec4(VALUE * ceil(p.y)); }");
    runBare("Image.glsl",
            "void mainImage(out vec4 o, vec2 p) { o = texture(iChannel0, p / iResolution.xy) / 255.; }");
    EXPECT_EQ(reds(), (Numbers{14, 7}));
    EXPECT_THAT(messages(), HasSubstr("so it gets Buffer A"));
}

TEST_F(Toys, DirectivesNameFilesParamsAndTheShaderItself) {
    write("ones.glsl", "void mainImage(out vec4 o, vec2 p) { o = vec4(1); }");
    runBare("show.glsl", R"(#iChannel0 "file://ones.glsl"
        #iChannel0::WrapMode "Clamp"
        #iChannel1 "self"
        #iUniform float gain = 3.0 in { 0.0, 9.0 }
        void mainImage(out vec4 o, vec2 p) { o = texture(iChannel1, vec2(0)) + gain * texture(iChannel0, p) / 255.; })");
    runtime.advance({.frame = 1});
    EXPECT_EQ(reds(), (Numbers{6, 6}));
}

TEST_F(Toys, TheExtensionHasReleasedKeysAndACamera) {
    runBare("keys.glsl", R"(#iKeyboard
        void mainImage(out vec4 o, vec2 p) { o = vec4(isKeyReleased(Key_A) ? 9 : 2) * iViewMatrix[2][2] / 255.; })");
    EXPECT_EQ(reds(), (Numbers{2, 2}));
    runtime.advance({.frame = 1, .released = Buttons().set('A')});
    EXPECT_EQ(reds(), (Numbers{9, 9}));
    EXPECT_THAT(
        errorOf([&] { runBare("noise.frag", "\n#pragma glslify: noise = require(noise)\nvoid main() {}"); }),
        AllOf(HasSubstr("noise.frag:2"), HasSubstr("glslify is not supported")));
}

TEST_F(Toys, AVertexShaderPlacesThePass) {
    write("upper.glsl", R"(out float shade;
        void main() { shade = 5.; gl_Position = vec4(vec2[](vec2(-9, 0), vec2(9, 0), vec2(0, 9))[gl_VertexID], 0, 1); })");
    runBare("show.glsl", R"(#iVertex "file://upper.glsl"
        in float shade;
        void mainImage(out vec4 o, vec2 p) { o = vec4(shade * ceil(p.y) / 255.); })");
    EXPECT_EQ(reds(), (Numbers{10, 0}));
}

TEST_F(Toys, ChannelsKeepToTheFolder) {
    write("secret.glsl", "void mainImage(out vec4 o, vec2 p) { o = vec4(1); }");
    EXPECT_THAT(errorOf([&] {
                    runBare("toy/show.glsl",
                            "#iChannel0 \"../secret.glsl\"\nvoid mainImage(out vec4 o, vec2 p) {}");
                }),
                AllOf(HasSubstr("show.glsl:1"), HasSubstr("outside")));
}

TEST_F(Toys, OneTabGetsLevelsAndACubeWhereItNeedsOne) {
    runBare("k.frag", "void mainImage(out vec4 o, vec2 p) { o = textureLod(iChannel0, p / 3., 20.); }");
    EXPECT_EQ(reds()[0], reds()[1]);
    runBare(
        "k.frag",
        "void mainImage(out vec4 o, vec2 p) { o = textureLod(iChannel0, vec3(0, p.y - 1., 0), 0.).bbbb; }");
    EXPECT_GT(reds()[0], reds()[1]) << "the sky is bluer than the ground";
}

} // namespace
} // namespace gpulab::test
