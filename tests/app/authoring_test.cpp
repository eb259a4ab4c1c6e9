#include "base/paths.h"
#include "lesson/new_lesson.h"
#include "window_fixture.h"

#include <gmock/gmock.h>

#include <filesystem>

namespace gpulab::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class NewCommand : public testing::Test {
protected:
    Outcome gpulab(Words words) {
        words.insert(words.begin(), GPULAB_BINARY);
        return runToEnd(words, home.path(), {"LIBGL_ALWAYS_SOFTWARE=1"});
    }

    /// Saves `bare/FILE` as a lesson, removes the original, and returns what both print.
    std::string expectSameResults(const std::string& file, const Words& settings, const Words& shown) {
        const auto run = [&](Words words, const Words& first, const Words& second) {
            words.insert(words.end(), first.begin(), first.end());
            words.insert(words.end(), second.begin(), second.end());
            const Outcome outcome = gpulab(words);
            EXPECT_EQ(outcome.status, 0) << outcome.err;
            return outcome;
        };
        const std::string printed = run({"run", "bare/" + file}, settings, shown).out;
        run({"new", "saved", "--from", "bare/" + file}, settings, {});
        std::filesystem::remove_all(home.path("bare"));
        std::filesystem::rename(home.path("saved"), home.path("moved"));
        const Outcome lesson = run({"run", "moved"}, shown, {});
        EXPECT_EQ(lesson.out, printed);
        EXPECT_EQ(lesson.err, "");
        EXPECT_THAT(readFile(home.path("moved/lesson.json")), Not(HasSubstr("\"/")));
        return printed;
    }

    TempFolder home;
};

TEST_F(NewCommand, EachTemplatesTaskFailsOnTheStarterAndPassesOnTheSolution) {
    for (const LessonTemplate& kind : lessonTemplates) {
        ASSERT_EQ(gpulab({"new", kind.name, "--template", kind.name}).status, 0);
        EXPECT_EQ(gpulab({"run", kind.name}).status, 0) << kind.name;
        if (kind.name == std::string("empty"))
            continue;
        const Outcome starter = gpulab({"check", kind.name});
        EXPECT_EQ(starter.status, 1) << kind.name << starter.err;
        EXPECT_THAT(starter.out, HasSubstr("expected")) << kind.name;
        const Outcome solution = gpulab({"check", kind.name, "--solution"});
        EXPECT_EQ(solution.status, 0) << solution.out << solution.err;
        EXPECT_TRUE(isFile(home.path(std::string(kind.name) + "/lesson.schema.json")));
    }
}

TEST_F(NewCommand, RefusesWithoutWritingAnything) {
    const auto refusal = [&](const Words& words) {
        const Outcome outcome = gpulab(words);
        return fmt::format("{} {}", outcome.status, outcome.err);
    };
    home.write("mine/scale.comp", "my work");
    EXPECT_THAT(refusal({"new", "mine"}), AllOf(HasSubstr("2 mine/scale.comp"), HasSubstr("exists already")));
    EXPECT_THAT(refusal({"new", "mine/scale.comp"}), HasSubstr("needs a folder"));
    EXPECT_THAT(refusal({"new", "a", "--template", "metal"}),
                HasSubstr("glsl, fragment, hlsl, opencl, cuda, graph"));
    EXPECT_THAT(refusal({"new", "a", "--from", "mine/scale.comp"}), HasSubstr("1 mine/scale.comp:1"));
    EXPECT_THAT(refusal({"new", "a", "--from", "first-kernel"}), HasSubstr("takes a kernel file"));
    EXPECT_FALSE(isFolder(home.path("a")));
    EXPECT_THAT(listFilesBelow(home.path("mine")), ElementsAre("scale.comp"));
    EXPECT_EQ(readFile(home.path("mine/scale.comp")), "my work");

    home.write("blocked/solution", "a file in the folder's way");
    EXPECT_EQ(gpulab({"new", "blocked"}).status, 2);
    EXPECT_THAT(listFolder(home.path("blocked")), ElementsAre("solution"));
}

TEST_F(NewCommand, SavesAComputeKernelWithItsIncludesInputsAndParams) {
    home.write("bare/lib/offset.glsl", "uniform ivec2 offset = ivec2(1, 2);\n");
    home.write("bare/data.csv", "1\n2\n3\n");
    home.write("bare/src/k.comp", R"(#include "../lib/offset.glsl"
layout(local_size_x = 2) in;
readonly buffer A { float a[]; };
writeonly buffer B { float b[]; };
uniform uint n;
uniform bool flip;
uniform mat3 turn;
uniform float weights[5] = float[5](0, 0, 0, 0, 0.5);
void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i < n) b[i] = (flip ? -a[i] : a[i]) * turn[2][2] + offset.y + weights[4];
})");
    EXPECT_EQ(expectSameResults("src/k.comp",
                                {"--input", "a=bare/data.csv", "--set", "offset=0,10", "--set", "flip=on"},
                                {"--print", "b"}),
              "[9.5,8.5,7.5]\n");
}

TEST_F(NewCommand, SavesAShadertoyFile) {
    home.write("bare/toy.frag", R"(uniform vec3 tint = vec3(1, 0.5, 0.25);
void mainImage(out vec4 c, vec2 p) { c = vec4(tint * texture(iChannel0, p / 3.0).rgb + iTime * p.y, 0); })");
    EXPECT_THAT(expectSameResults("toy.frag", {"--size", "5x4", "--set", "tint=#4080ff"},
                                  {"--time", "0.1", "--print", "RenderTarget"}),
                HasSubstr("],["));
}

TEST_F(NewCommand, SavesAnHlslKernel) {
    home.write("bare/k.hlsl", R"(RWStructuredBuffer<uint> v;
cbuffer Setup { uint count; uint factor; };
[numthreads(4, 1, 1)] void main(uint i : SV_DispatchThreadID) { if (i < count) v[i] *= factor; })");
    EXPECT_EQ(expectSameResults("k.hlsl", {"--set", "count=3", "--set", "factor=7"}, {"--print", "v"}),
              "[0,7,14]\n");
}

TEST_F(NewCommand, SavesAWorkGraphButNotTheShippedIncludes) {
    home.write("bare/g.hlsl", readFile(shippedPath("shaders/templates/graph.hlsl")));
    // Any narrower, and the discs overlap and race for their pixels.
    EXPECT_THAT(expectSameResults("g.hlsl", {"--size", "900x200"}, {"--print", "RenderTarget"}),
                HasSubstr("],["));
    EXPECT_THAT(listFolder(home.path("moved")),
                ElementsAre("README.md", "g.hlsl", "lesson.json", "lesson.schema.json"));
}

TEST_F(NewCommand, SavesAnOpenClKernel) {
    home.write("bare/in.csv", "4\n5\n");
    home.write("bare/k.cl",
               R"(kernel void add(global const int* a, global int* b, local int* tile, int n, int more) {
    tile[get_local_id(0)] = more;
    if (get_global_id(0) < n) b[get_global_id(0)] = a[get_global_id(0)] + tile[get_local_id(0)];
})");
    EXPECT_EQ(expectSameResults("k.cl", {"--input", "a=bare/in.csv", "--set", "more=-9"}, {"--print", "b"}),
              "[-5,-4]\n");
}

TEST_F(Window, CompletesANameAndSavesTheBareFileAsALesson) {
    home.write("inks.glsl", "const vec3 inkOfGrass = vec3(0, 1, 0);\nconst vec3 inkOfSky = vec3(0, 0, 1);\n");
    const std::string kernel =
        "#include \"inks.glsl\"\nvoid mainImage(out vec4 c, vec2 p) {\nc.rgb = vec3(1, 0, 0);\n}\n";
    start(home.write("toy.frag", kernel));
    ASSERT_TRUE(shows({red}));
    retypeLine(3, "c.rgb = inkO");
    press({"ctrl+space", "Down", "Return"});
    type(";");
    ASSERT_TRUE(shows({blue}));

    answer("ctrl+shift+l", home.path("sky"));
    ASSERT_TRUE(until([&] { return isFile(home.path("sky/lesson.schema.json")); }));
    EXPECT_EQ(contents("sky/toy.frag"), replaceAll(kernel, "vec3(1, 0, 0)", "inkOfSky"));
    EXPECT_EQ(contents("sky/inks.glsl"), contents("inks.glsl"));
    EXPECT_EQ(contents("toy.frag"), kernel);
}

TEST_F(Window, StartsALessonFromATemplate) {
    ASSERT_TRUE(startPaint());
    answer("ctrl+shift+n", home.path("fresh"));
    EXPECT_TRUE(titled("Scale an array"));
}

} // namespace
} // namespace gpulab::test
