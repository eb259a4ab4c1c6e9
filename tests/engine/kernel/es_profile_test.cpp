#include "stage_support.h"

#include <gmock/gmock.h>

namespace gpulab::test {
namespace {

using testing::HasSubstr;

const std::string needsExtension = "needs '#extension GL_OES_geometry_shader : require' after the #version";

/// `globals` is on line 5, and `body` on line 7.
std::string geometry(const std::string& globals, const std::string& body = "") {
    return verdict("a.geom", esHeader + onePoint + globals + "\nvoid main() {\n" + body + "\n}");
}

/// `globals` is on line 3, and `body` on line 5.
std::string inStage(const std::string& file, const std::string& globals, const std::string& body = "") {
    return verdict(file, esHeader + globals + "\nvoid main() {\n" + body + "\n}");
}

TEST(EsProfile, TakesEveryBuiltInUnderEitherExtension) {
    const std::string code =
        R"(layout(triangles, invocations = 32) in; layout(line_strip, max_vertices = 2) out;
        void main() { gl_Position = gl_in[2].gl_Position; gl_PrimitiveID = gl_PrimitiveIDIn;
                      gl_Layer = gl_InvocationID; EmitVertex(); EndPrimitive(); })";
    EXPECT_EQ(verdict("a.geom", esHeader + code), "");
    EXPECT_EQ(verdict("a.geom", replaceAll(esHeader, "OES", "EXT") + code), "");
    EXPECT_EQ(verdict("a.geom", "#version 320 es\n" + code, Profile::Gl45), "");
    EXPECT_EQ(verdict("a.glsl", code, Profile::Gl45), "");
    EXPECT_EQ(inStage("a.frag", "out highp int id;", "id = gl_PrimitiveID + gl_Layer;"), "");
}

TEST(EsProfile, TheNineConstantsHaveTheirValuesAndNeedTheExtension) {
    for (const auto& [name, value] : {std::pair{"InputComponents", 64},
                                      {"OutputComponents", 64},
                                      {"ImageUniforms", 0},
                                      {"TextureImageUnits", 16},
                                      {"OutputVertices", 256},
                                      {"TotalOutputComponents", 1024},
                                      {"UniformComponents", 1024},
                                      {"AtomicCounters", 0},
                                      {"AtomicCounterBuffers", 0}}) {
        const GlslCheck check = checkGlsl(stageSource(
            "a.geom", esHeader + onePoint +
                          fmt::format("uniform int u[gl_MaxGeometry{} + 1]; void main() {{}}", name)));
        ASSERT_TRUE(check.interface) << joined(check.diagnostics);
        EXPECT_EQ(check.interface->uniforms.at(0).typeName, fmt::format("int[{}]", value + 1)) << name;
        EXPECT_EQ(verdict("a.vert", fmt::format("void main() {{ int n =\ngl_MaxGeometry{}; }}", name)),
                  fmt::format("a.vert:2:1: error: 'gl_MaxGeometry{}' {}", name, needsExtension));
    }
}

TEST(EsProfile, EachWriteToAReadOnlyBuiltInHasItsMessage) {
    EXPECT_EQ(geometry("void set(out int i) {}",
                       "gl_in[0].gl_Position.x = 1.0;\ngl_PrimitiveIDIn++;\nset(gl_InvocationID);"),
              "a.geom:7:1: error: 'gl_in' is read-only: write to gl_Position, then call EmitVertex()\n"
              "a.geom:8:1: error: 'gl_PrimitiveIDIn' is read-only: write to gl_PrimitiveID, which the "
              "fragment shader reads\n"
              "a.geom:9:5: error: 'gl_InvocationID' is read-only: copy it to a variable of your own");
    EXPECT_EQ(inStage("a.frag", "", "gl_PrimitiveID = 1;\ngl_Layer += 1;"),
              "a.frag:5:1: error: 'gl_PrimitiveID' is read-only in a fragment shader: only a geometry shader "
              "can write it\n"
              "a.frag:6:1: error: 'gl_Layer' is read-only in a fragment shader: only a geometry shader can "
              "write it");
}

TEST(EsProfile, TheDepthRangeIsZeroToOneAndReadOnly) {
    const std::string use = "void main() { gl_DepthRangeParameters range = gl_DepthRange;\n"
                            "float proof[gl_DepthRange.near == 0.0 && gl_DepthRange.far == 1.0 ? 1 : -1];\n"
                            "gl_Position = vec4(range.diff); }";
    EXPECT_EQ(verdict("a.vert", "#version 310 es\n" + use), "");
    EXPECT_EQ(verdict("a.geom", esHeader + onePoint + use), "");
    EXPECT_EQ(verdict("a.vert", "#version 450\n" + use, Profile::Gl45), "");
    EXPECT_EQ(verdict("a.frag", "#version 310 es\nvoid main() { gl_FragDepth = gl_DepthRange.far; }"), "");
    EXPECT_THAT(verdict("a.vert", "#version 310 es\nvoid main() { gl_DepthRange.far = 2.0; }"),
                testing::StartsWith("a.vert:2:"));
}

TEST(EsProfile, BuiltInsKeepToTheirStages) {
    for (const auto& [file, stage] :
         {std::pair{"a.vert", "vertex"}, {"a.frag", "fragment"}, {"a.comp", "compute"}}) {
        for (const std::string use :
             {"EmitVertex()", "EndPrimitive()", "gl_in", "gl_PrimitiveIDIn", "gl_InvocationID"})
            EXPECT_EQ(
                inStage(file, "", use + ";"),
                fmt::format("{}:5:1: error: '{}' exists only in a geometry shader, and this is a {} shader",
                            file, split(use, '(')[0], stage));
        for (const std::string name : {"gl_PrimitiveID", "gl_Layer"})
            EXPECT_EQ(inStage(file, "", name + ";"),
                      std::string(stage) == "fragment"
                          ? ""
                          : fmt::format("{}:5:1: error: '{}' exists only in geometry and fragment shaders, "
                                        "and this is a {} shader",
                                        file, name, stage));
    }
    EXPECT_EQ(inStage("a.vert", "void EmitVertex() {}", "EmitVertex();\n#if 0\ngl_Layer = 1;\n#endif"), "");
    EXPECT_EQ(
        verdict("a.frag", "void main() {\nEmitVertex(); }", Profile::Gl45),
        "a.frag:2:1: error: 'EmitVertex' exists only in a geometry shader, and this is a fragment shader");
}

TEST(EsProfile, BuiltInsNeedTheExtension) {
    for (const std::string use : {"EmitVertex()", "EndPrimitive()", "gl_in", "gl_PrimitiveIDIn",
                                  "gl_InvocationID", "gl_PrimitiveID", "gl_Layer"})
        EXPECT_EQ(
            verdict("a.geom", onePoint + "void main() {\n" + use + "; }"),
            fmt::format("a.geom:1:1: error: a geometry shader in ES 3.1 {0}\na.geom:4:1: error: '{1}' {0}",
                        needsExtension, split(use, '(')[0]));
    for (const std::string name : {"gl_PrimitiveID", "gl_Layer"})
        EXPECT_EQ(verdict("a.frag", "void main() {\n" + name + "; }"),
                  fmt::format("a.frag:2:1: error: '{}' {}", name, needsExtension));
}

TEST(EsProfile, OtherVersionsAndExtensionsAreAbsent) {
    EXPECT_EQ(verdict("a.vert", "#version 450\nvoid main() {}"),
              "a.vert:1:10: error: the es31 profile takes '#version 310 es', not '#version 450'");
    EXPECT_EQ(verdict("a.geom", "#version 320 es\n"),
              "a.geom:1:10: error: the es31 profile takes '#version 310 es', not '#version 320 es'");
    EXPECT_EQ(verdict("a.geom", "#version 300 es\n"),
              "a.geom:1:10: error: a geometry shader needs '#version 310 es'");
    EXPECT_EQ(inStage("a.vert", "#extension GL_OES_gpu_shader5 : require"),
              "a.vert:3: error: the weakest ES 3.1 device lacks the extension GL_OES_gpu_shader5");
    EXPECT_EQ(inStage("a.vert", "#if defined(GL_OES_gpu_shader5) || !defined(GL_ES)\n#error\n#endif"), "");
    EXPECT_THAT(geometry("", "gl_PointSize = 1.0;"), HasSubstr("GL_OES_geometry_point_size"));
    EXPECT_EQ(inStage("a.vert", "layout(shared) uniform U { vec4 u; };"), "");
}

TEST(EsProfile, LayoutsHaveRules) {
    const auto layouts = [](const std::string& text) { return inStage("a.geom", text); };
    EXPECT_EQ(layouts("layout(points) in; layout(points, max_vertices = 256) out;"), "");
    EXPECT_EQ(layouts("layout(max_vertices = 257) out;"),
              "a.geom:3:8: error: max_vertices is 257, and the weakest ES 3.1 device allows 256");
    EXPECT_EQ(layouts("layout(max_vertices = -1) out;"),
              "a.geom:3:8: error: max_vertices is -1, and must be at least 0");
    EXPECT_EQ(geometry("layout(invocations = 33) in;"),
              "a.geom:5:8: error: invocations is 33, and the weakest ES 3.1 device allows 32");
    EXPECT_EQ(geometry("layout(invocations = 0) in;"),
              "a.geom:5:8: error: invocations is 0, and must be at least 1");
    EXPECT_EQ(geometry("layout(invocations = 2) out;"),
              "a.geom:5:8: error: 'invocations' belongs in 'layout(...) in;'");
    EXPECT_EQ(geometry("layout(lines) in;"),
              "a.geom:5:8: error: the input primitive is lines here, but points on line 3");
    EXPECT_EQ(layouts("layout(points, lines) in;"),
              "a.geom:3:16: error: the input primitive is lines here, but points on line 3");
    EXPECT_EQ(geometry("layout(max_vertices = 2) out;"),
              "a.geom:5:8: error: max_vertices is 2 here, but 1 on line 4");
    EXPECT_EQ(
        layouts("layout(triangles) out;"),
        "a.geom:3:8: error: 'triangles' is no output primitive: choose points, line_strip or triangle_strip");
    EXPECT_EQ(layouts(""), "a.geom:4:6: error: a geometry shader must declare the input primitive, as in "
                           "'layout(triangles) in;'\n"
                           "a.geom:4:6: error: a geometry shader must declare the output primitive, as in "
                           "'layout(triangle_strip) out;'\n"
                           "a.geom:4:6: error: a geometry shader must declare max_vertices, as in "
                           "'layout(max_vertices = 3) out;'");
}

TEST(EsProfile, InputsTakeTheirSizeFromThePrimitive) {
    const std::string noSize =
        "' has no size yet: put the input layout, such as 'layout(triangles) in;', before it";
    EXPECT_EQ(geometry("in vec4 a[], b[1]; in vec2[] c, d; in B { float e[2]; } f[];"), "");
    EXPECT_EQ(geometry("in vec4 tint;"), "a.geom:5:9: error: the input 'tint' must be an array, with an "
                                         "element for each vertex: write 'tint[]'");
    EXPECT_EQ(geometry("in vec4 tint[3];"), "a.geom:5:9: error: 'tint' has the size 3, but the input "
                                            "primitive 'points' gives it 1: write 'tint[]'");
    EXPECT_EQ(geometry("in vec4 tint[][2];"), "a.geom:5:9: error: 'tint' is an array of arrays, which an ES "
                                              "input cannot be: make it a member of an input block");
    EXPECT_EQ(inStage("a.geom", "in vec4 tint[];\n" + onePoint), "a.geom:3:9: error: 'tint" + noSize);
    EXPECT_EQ(inStage("a.geom", "vec4 f() { return gl_in[0].gl_Position; }\n" + onePoint),
              "a.geom:3:19: error: 'gl_in" + noSize);
    EXPECT_THAT(geometry("", "gl_Position = gl_in[1].gl_Position;"),
                HasSubstr("a.geom:7:20: error: '[': array index out of range '1'"));
}

TEST(EsProfile, CountsUpToEachLimitAndNoFurther) {
    struct Case {
        std::string file, globals, body; // With # for the number.
        int most = 0;
        std::string message;
    };
    const std::string stage = "layout(points) in; layout(points, max_vertices = 1) out;";
    const std::string group = "layout(local_size_x = 1) in;";
    for (const Case& each : std::vector<Case>{
             {"a.geom", "in B { vec4 v[#]; } b[];", "gl_in[0].gl_Position + b[0].v[0];", 15,
              "'B' is over the limit: this geometry shader has 68 input components, and @ 64"},
             {"a.geom", "out vec4 v[#];", "v[0] = gl_Position = vec4(0);", 15,
              "'v' is over the limit: this geometry shader has 68 output components, and @ 64"},
             {"a.geom", "uniform vec4 v[#];", "gl_Position = v[0];", 256,
              "'v' is over the limit: this geometry shader has 1,028 uniform components, and @ 1,024"},
             {"a.geom", "uniform U { vec4 v; } u[#];", "", 12,
              "'U' is over the limit: this geometry shader has 13 uniform blocks, and @ 12"},
             {"a.geom", "uniform sampler2D s[#];", "", 16,
              "'s' is over the limit: this geometry shader has 17 samplers, and @ 16"},
             {"a.vert", "out vec4 v[#];", "v[0] = gl_Position = vec4(0);", 15,
              "'v' is over the limit: this vertex shader has 68 output components, and @ 64"},
             {"a.vert", "uniform U { vec4 v[#]; };", "", 1024,
              "the uniform block 'U' has 16,400 bytes, and @ 16,384"},
             {"a.vert", "layout(location = #) in mat2 m;", "", 14,
              "'m' takes location 16, and on the weakest ES 3.1 device the last for attributes is 15"},
             {"a.frag", "in highp vec4 v[#];", "v[0];", 15,
              "'v' is over the limit: this fragment shader has 64 input components, and @ 60"},
             {"a.frag", "out highp vec4 v[#];", "", 4,
              "'v' is over the limit: this fragment shader has 5 colour outputs, and @ 4"},
             {"a.comp", "shared vec4 v[#];", "", 1024,
              "'v' is over the limit: this compute shader has 16,400 bytes of shared memory, and @ 16,384"},
             {"a.comp", "buffer B { int v; } b[#];", "", 4,
              "'B' is over the limit: this compute shader has 5 storage blocks, and @ 4"},
             {"a.comp", "layout(binding = #) buffer B { int v; };", "", 3,
              "'B' takes binding 4, and on the weakest ES 3.1 device the last for storage blocks is 3"},
             {"a.comp", "layout(r32f) uniform highp image2D i[#];", "", 4,
              "'i' is over the limit: this compute shader has 5 images, and @ 4"},
             {"a.comp", "layout(local_size_y = #) in;", "", 128, "a group has 129 threads, and @ 128"}}) {
        const auto with = [&](int number) {
            const std::string start = each.file == "a.geom" ? stage : each.file == "a.comp" ? group : "";
            return inStage(each.file, start + replaceAll(each.globals, "#", std::to_string(number)),
                           each.body);
        };
        EXPECT_EQ(with(each.most), "") << each.globals;
        EXPECT_THAT(
            with(each.most + 1),
            testing::AllOf(testing::StartsWith(each.file + ":3:"),
                           testing::EndsWith(": error: " + replaceAll(each.message, "@",
                                                                      "the weakest ES 3.1 device allows"))));
    }
}

TEST(EsProfile, OutputsOfAllVerticesAddUp) {
    const auto with = [](int vertices) {
        return inStage(
            "a.geom",
            fmt::format("layout(max_vertices = {}, points) out; layout(points) in; out vec4 v, unused;",
                        vertices),
            "v = gl_Position = vec4(0);");
    };
    EXPECT_EQ(with(128), "");
    EXPECT_EQ(with(129), "a.geom:3:8: error: 129 vertices of 8 components make 1,032 output components in "
                         "all, and the weakest ES 3.1 device allows 1,024");
}

TEST(EsProfile, OnlyComputeShadersHaveStorage) {
    const std::string storage = "layout(r32f) uniform highp image2D\npicture;\nlayout(binding = 0) uniform "
                                "atomic_uint\ncounter;\nbuffer\nStore { int n; };\n";
    for (const auto& [file, stage] :
         {std::pair{"a.vert", "vertex"}, {"a.geom", "geometry"}, {"a.frag", "fragment"}}) {
        const std::string text =
            esHeader + storage + (std::string(stage) == "geometry" ? onePoint : "") + "void main() {}";
        EXPECT_EQ(verdict(file, text),
                  fmt::format("{0}:4:1: error: 'picture': {2} images in a {1} shader\n"
                              "{0}:6:1: error: 'counter': {2} atomic counters in a {1} shader\n"
                              "{0}:8:1: error: 'Store': {2} storage blocks in a {1} shader",
                              file, stage, "the weakest ES 3.1 device has no"));
        EXPECT_EQ(verdict(file, text, Profile::Gl45), "");
    }
    EXPECT_EQ(inStage("a.comp", storage + "layout(local_size_x = 1) in;"), "");
}

} // namespace
} // namespace gpulab::test
