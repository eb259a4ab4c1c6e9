#include "stage_support.h"

#include "compiler/instrument/loop_guard.h"

#include <gmock/gmock.h>

namespace gpulab::test {
namespace {

using testing::HasSubstr;

StageInterface interfaceOf(const std::string& file, const std::string& text,
                           Profile profile = Profile::Gl45) {
    const GlslCheck check = checkGlsl(stageSource(file, text, profile));
    EXPECT_EQ(joined(check.diagnostics), "");
    return check.interface.value_or(StageInterface{});
}

/// Each as `type name@line`, then `!` if it is written, or `?` if it is unused.
std::string listed(const std::vector<InterfaceVariable>& variables) {
    Names entries;
    for (const InterfaceVariable& each : variables)
        entries.push_back(fmt::format("{} {}@{}{}{}", each.typeName, each.name, each.where.line,
                                      each.written ? "!"
                                      : each.used  ? ""
                                                   : "?",
                                      each.members.empty() ? "" : " {" + listed(each.members) + "}"));
    return join(entries, ", ");
}

TEST(StageInterfaces, ListWhatIsDeclaredAndTheBuiltInsInUse) {
    const StageInterface stage =
        interfaceOf("a.geom", esHeader + R"(layout(lines_adjacency, invocations = 3) in;
        layout(triangle_strip, max_vertices = 5) out;
        void set(out vec2 tint) { tint = vec2(1); }
        layout(location = 2) in vec3 tint[];
        out Data { vec2 uv; flat uvec2 id; } data;
        uniform mat3x2 turn[2]; uniform sampler2D picture; uniform Scene { float zoom; };
        void main() { gl_Position = gl_in[0].gl_Position * tint[0].x * zoom; set(data.uv);
            gl_PrimitiveID = gl_PrimitiveIDIn; gl_Layer = gl_InvocationID; })",
                    Profile::Es31);
    EXPECT_EQ(stage.geometry,
              (GeometryLayout{"lines_adjacency", "triangle_strip", 4, 5, 3, {"a.geom", 3, 8}}));
    EXPECT_EQ(
        listed(stage.inputs),
        "vec3 tint@6, int gl_InvocationID@10, int gl_PrimitiveIDIn@10, in gl_in@9 {vec4 gl_Position@9}");
    EXPECT_EQ(listed(stage.outputs), "out Data@7! {vec2 uv@7!, uvec2 id@7?}, vec4 gl_Position@9!, int "
                                     "gl_Layer@10!, int gl_PrimitiveID@10!");
    EXPECT_EQ(listed(stage.uniforms), "mat3x2[2] turn@8?, sampler2D picture@8?");
    EXPECT_EQ(listed(stage.blocks), "uniform Scene@8 {float zoom@8}");
    EXPECT_EQ(stage.inputs.at(0).location, 2);

    EXPECT_EQ(listed(interfaceOf("a.frag", esHeader + "void main() { gl_Layer + gl_PrimitiveID; }").inputs),
              "int gl_Layer@3, int gl_PrimitiveID@3");
    const StageInterface quiet = interfaceOf("a.geom", onePoint + "void main() {}");
    EXPECT_EQ(listed(quiet.inputs) + listed(quiet.outputs), "");
}

TEST(StageInterfaces, AMismatchNamesBothSides) {
    const auto linked = [](const std::string& vertex, const std::string& geometry,
                           const std::string& header = "") {
        return joined(
            checkStages({interfaceOf("a.geom", header + onePoint + geometry + "\nvoid main() { v[0]; }"),
                         interfaceOf("a.vert", header + vertex + "\nvoid main() {}")},
                        Profile::Gl45));
    };
    EXPECT_EQ(linked("out vec3 v;", "in vec3 v[], unused[];"), "");
    EXPECT_EQ(linked("layout(location = 1) out vec3 w;", "layout(location = 1) in vec3 v[];"), "");
    EXPECT_EQ(linked("out B { vec3 a; };", "in B { vec3 a; } v[];"), "");
    EXPECT_EQ(linked("out vec3 w;", "in vec3 v[];"),
              "a.geom:3:9: error: the geometry shader reads 'v' (a.geom:3), but the vertex shader (a.vert) "
              "has no such output, only 'w' (a.vert:1)");
    EXPECT_EQ(linked("out vec4 v;", "in vec3 v[];"),
              "a.geom:3:9: error: the geometry shader's input 'v' (a.geom:3) is vec3, but the vertex "
              "shader's output 'v' (a.vert:1) is vec4\n"
              "a.vert:1:10: note: the vertex shader declares 'v' here");
    EXPECT_THAT(linked("out B { float a[2]; };", "in B { float a[3]; } v[];"),
                HasSubstr("is block { float[3] a; }, but the vertex shader's output 'B' (a.vert:1) is block "
                          "{ float[2] a; }"));
    EXPECT_THAT(
        linked("uniform int n; out vec3 v;", "uniform uint n; in vec3 v[];"),
        HasSubstr("uniform 'n' (a.geom:3) is uint, but the vertex shader's uniform 'n' (a.vert:1) is int"));
    EXPECT_THAT(linked("flat out vec3 v;", "in vec3 v[];", esHeader),
                HasSubstr("(a.geom:5) is smooth, but the vertex shader's output 'v' (a.vert:3) is flat"));
    EXPECT_EQ(joined(checkStages({interfaceOf("a.vert", "void main() {}"),
                                  interfaceOf("a.frag", esHeader + "void main() {}")},
                                 Profile::Gl45)),
              "a.frag: error: the fragment shader (a.frag) is GLSL 310 es, but the vertex shader (a.vert) is "
              "desktop GLSL: give them the same #version");
}

TEST(StageInterfaces, TheDrawModeMustGiveTheInputPrimitive) {
    const StageInterface stage =
        interfaceOf("a.geom", replaceAll(onePoint, "(points)", "(lines)") + "void main() {}");
    EXPECT_EQ(joined(checkDrawMode(stage, "line_strip", {"lesson.json", 7})), "");
    EXPECT_EQ(joined(checkDrawMode(stage, "line_strip_adjacency", {"lesson.json", 7})),
              "a.geom:1:8: error: the geometry shader takes lines (a.geom:1), but the draw's mode is "
              "line_strip_adjacency (lesson.json:7): draw lines, or write 'layout(lines_adjacency) in;'\n"
              "lesson.json:7: note: the draw's mode is set here");
}

TEST(StageInterfaces, ZeroingWritesEveryOutputAndGoesWithTheGuard) {
    const StageSource source = stageSource("a.geom", esHeader + onePoint + R"(struct S { vec2 a; float b; };
        void main() { for (int i = 0; i < 1; ++i) EmitVertex(); }
        out S s; flat out ivec2 list[2]; out B { mat2 m; } b; out C { float c; };)",
                                           Profile::Gl45);
    const GlslCheck plain = checkGlsl(source);
    ASSERT_TRUE(plain.interface) << joined(plain.diagnostics);
    std::vector<Location> loops;
    const GlslCheck zeroed =
        checkGlsl(withLoopGuard(withZeroedOutputs(source, *plain.interface), GuardStyle::Capped, loops));
    ASSERT_TRUE(zeroed.interface) << joined(zeroed.diagnostics);
    EXPECT_EQ(namesOf(zeroed.interface->outputs), (Names{"s", "list", "B", "C", "gl_Position"}));
    for (const InterfaceVariable& output : zeroed.interface->outputs)
        EXPECT_TRUE(output.written) << output.name;
}

TEST(StageInterfaces, SpirvComesOnRequestWithItsLines) {
    const StageSource source =
        stageSource("a.comp", "layout(local_size_x = 1) in; buffer B { int n; };\nvoid main() {\nn = 1;\n}",
                    Profile::Gl45);
    EXPECT_TRUE(checkGlsl(source).spirv.empty());
    const std::vector<std::uint32_t> spirv = checkGlsl(source, KeepSpirv::Yes).spirv;
    constexpr std::uint32_t opLine = 8;
    constexpr std::uint32_t opStore = 62;
    int line = 0;
    for (std::size_t at = 5; at < spirv.size() && (spirv[at] & 0xffff) != opStore; at += spirv[at] >> 16)
        if ((spirv[at] & 0xffff) == opLine)
            line = static_cast<int>(spirv[at + 2]);
    EXPECT_EQ(source.code.locate(line), (Location{"a.comp", 3}));
}

} // namespace
} // namespace gpulab::test
