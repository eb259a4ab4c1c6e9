#include "fixture/runtime_fixture.h"

namespace gpulab::test {
namespace {

class Capturing : public RuntimeFixture {
protected:
    Capturing() {
        write("v.vert", "out float id;\n"
                        "void main() { id = gl_VertexID; gl_Position = vec4(gl_VertexID, 0, 0, 1); }");
        geometry("in float id[]; out float shade;");
    }

    /// Makes a line of each point. The declarations stand on line 2.
    void geometry(const std::string& declarations, const std::string& head = "") {
        write("g.geom", head + "layout(points) in; layout(line_strip, max_vertices = 2) out;\n" +
                            declarations +
                            "\nvoid main() { for (int i = 0; i < 2; ++i) {"
                            "shade = float(id[0]) * 10.0 + float(i);"
                            "gl_Position = vec4(id[0], i, 0, 1); EmitVertex(); } }");
    }

    /// The resources stand on line 1, and the pass that draws three points on line 2.
    static std::string lesson(const std::string& resources, const std::string& keys = R"("capture": "out")",
                              const std::string& later = "") {
        return R"("resources": {)" + resources + "},\n" +
               R"("passes": [{"vertex": "v.vert", "geometry": "g.geom", "draw": {"mode": "points", "count": 3}, )" +
               keys + "}" + later + "]";
    }
    const std::string roomy = R"("out": {"buffer": "struct", "count": 6})";
};

TEST_F(Capturing, AVertexStageAloneIsCapturedAsSeparatePrimitives) {
    run(R"("resources": {"out": {"buffer": "struct", "count": 4}},
        "passes": [{"vertex": "v.vert", "capture": "out", "draw": {"mode": "line_strip", "count": 3}}])");
    EXPECT_EQ(numbers("out"), (Numbers{0, 0, 0, 1, 0, 1, 0, 0, 1, 1, 1, 0, 0, 1, 1, 2, 0, 0, 1, 2}));
    EXPECT_EQ(runtime.captureReports().at(0), (CaptureReport{"v", "out", 2, 2, 2, 4, false}));
}

TEST_F(Capturing, AKernelsBlockGivesTheLayoutAndReadsTheVerticesAndCounts) {
    writeKernel("k.comp", "struct V { float shade; vec4 position; };"
                          "buffer Out { uint before; V vertices[]; } emitted; buffer C { uint counts[3]; };"
                          "buffer S { float sum; };"
                          "void main() { for (uint i = 0u; i < counts[2]; ++i)"
                          "sum += emitted.vertices[i].shade + 1000.0 * emitted.vertices[i].position.y; }");
    run(lesson(
        R"("emitted": {"buffer": "struct", "count": 9, "fill": 5}, "sum": {"buffer": "float", "count": 1},
                  "counts": {"buffer": "uint", "count": 3})",
        R"("capture": {"vertices": "emitted", "counts": "counts"})",
        R"(, {"compute": "k.comp", "groups": 1})"));
    runtime.advance({1});
    EXPECT_EQ(numbers("sum"), Numbers{0 + 1 + 10 + 11 + 20 + 21 + 3000});
    EXPECT_EQ(messages(), "");
}

TEST_F(Capturing, APassCanDrawWhileItCapturesAndALaterOneCanDrawTheCapture) {
    write("q.geom", "layout(points) in; layout(triangle_strip, max_vertices = 4) out; out float shade;"
                    "void main() { for (int i = 0; i < 4; ++i) { shade = 4;"
                    "gl_Position = vec4((i & 1) - 1, i >> 1, 0, 1); EmitVertex(); } }");
    write("again.vert", "in vec4 position; in float shade; out float given;"
                        "void main() { gl_Position = position * vec4(-1, -1, 1, 1); given = shade * 2; }");
    write("f.frag", "in float NAME; out float c; void main() { c = NAME; }");
    run(R"("resources": {"out": {"buffer": "struct", "count": 6}, "t": {"texture": "r32f", "size": [2, 2]}},
        "passes": [{"vertex": "v.vert", "geometry": "q.geom", "fragment": "f.frag", "target": "t", "capture": "out",
                    "draw": {"mode": "points", "count": 1}, "defines": {"NAME": "shade"}},
                   {"vertex": "again.vert", "fragment": "f.frag", "target": "t", "defines": {"NAME": "given"},
                    "attributes": {"position": "out", "shade": "out"}}])");
    EXPECT_THAT(numbers("t"), testing::Pointwise(testing::DoubleNear(1e-4), Numbers{4, 0, 0, 8}));
}

TEST_F(Capturing, ABufferThatIsTooSmallIsReportedAndKeepsWholePrimitives) {
    EXPECT_THAT(
        refusal(
            lesson(R"("out": {"buffer": "vec4", "count": 5, "fill": 7}, "n": {"buffer": "uint", "count": 3})",
                   R"("capture": {"vertices": "out", "counts": "n"})")),
        AllOf(StartsWith("lesson.json:1"), HasSubstr("pass 'g' emitted 6 vertices, but out has room for 5")));
    ASSERT_TRUE(runtime.frameIsComplete());
    EXPECT_EQ(numbers("out"), (Numbers{0, 0, 0, 1, 0, 1, 0, 1, 1, 0, 0, 1, 1, 1, 0, 1, 7, 7, 7, 7}));
    EXPECT_EQ(numbers("n"), (Numbers{3, 3, 4}));
    EXPECT_EQ(runtime.captureReports().at(0), (CaptureReport{"g", "out", 2, 3, 3, 4, true}));
}

TEST_F(Capturing, AnOverflowInAnEarlierIterationIsReported) {
    EXPECT_THAT(
        refusal(R"("resources": {"out": {"buffer": "vec4", "count": 4}}, "passes": [{"repeat": 3, "passes": [
        {"vertex": "v.vert", "geometry": "g.geom", "capture": "out", "draw": {"mode": "points", "count": "3 - iteration"}}]}])"),
        HasSubstr("emitted 6 vertices, but out has room for 4"));
    EXPECT_EQ(runtime.captureReports().at(0), (CaptureReport{"g", "out", 2, 1, 1, 2, false}));
}

TEST_F(Capturing, CountsLastAsLongAsTheVertices) {
    run(lesson(roomy, R"("capture": "out", "when": "frame == 0")"));
    EXPECT_EQ(runtime.captureReports().size(), 1U);
    runtime.advance({1});
    EXPECT_EQ(runtime.captureReports().size(), 0U);
    run(lesson(roomy, R"("capture": "out", "once": true)"));
    runtime.advance({1});
    EXPECT_EQ(runtime.captureReports().at(0).vertices, 6U);
    run(lesson(roomy, R"("capture": "out", "when": 0)"));
    EXPECT_EQ(runtime.captureReports().size(), 0U);
}

TEST_F(Capturing, AKernelThatIsSwitchedOffStillGivesAStructBufferItsLayout) {
    writeKernel("k.comp",
                "struct P { vec2 at; }; buffer B { P spare[]; }; void main() { spare[0].at.x = 1; }");
    write("broken.comp", "?");
    run(lesson(roomy + R"(, "spare": {"buffer": "struct", "count": 2, "fill": 3})", R"("capture": "out")",
               R"(, {"compute": "broken.comp", "groups": 1, "when": 0})"
               R"(, {"compute": "k.comp", "groups": 1, "when": 0})"));
    EXPECT_EQ(numbers("spare"), (Numbers{3, 3, 3, 3}));
}

TEST_F(Capturing, StagesAreListedWithTheirPlacesAfterLinesMove) {
    for (const int blank : {0, 3}) {
        geometry("in float id[]; out float shade;", std::string(blank, '\n'));
        run(lesson(roomy));
        const std::vector<StageListing>& stages = report.lesson->passes.at(0).listings;
        ASSERT_EQ(stages.size(), 2U);
        EXPECT_THAT(stages[0].where.file, testing::EndsWith("v.vert"));
        const ListedName* shade = nullptr;
        for (const ListedGroup& group : stages[1].groups)
            shade = shade ? shade : findNamed(group.names, "shade");
        ASSERT_TRUE(shade);
        EXPECT_THAT(shade->where.file, testing::EndsWith("g.geom"));
        EXPECT_EQ(shade->where.line, 2 + blank);
    }
}

TEST_F(Capturing, MismatchesNameBothSides) {
    EXPECT_THAT(refusal(replaceAll(lesson(roomy), "points", "line_loop")),
                AllOf(StartsWith("g.geom:1"), HasSubstr("takes points"), HasSubstr("mode is line_loop"),
                      HasSubstr("lesson.json:2")));
    geometry("in int id[]; out float shade;");
    EXPECT_THAT(refusal(lesson(roomy)),
                AllOf(StartsWith("g.geom:2"), HasSubstr("is int"), HasSubstr("v.vert:1) is float")));
    EXPECT_EQ(fault, Fault::Kernel);
    geometry("in float id[]; out float shade;",
             "#version 310 es\n#extension GL_EXT_geometry_shader : require\n");
    EXPECT_THAT(refusal(lesson(roomy)),
                AllOf(HasSubstr("g.geom) is GLSL 310 es"), HasSubstr("v.vert) is desktop GLSL")));
}

TEST_F(Capturing, BuffersThatDoNotFitAreRefused) {
    const auto says = [](const char* text) { return AllOf(StartsWith("lesson.json:2"), HasSubstr(text)); };
    EXPECT_THAT(refusal(lesson(R"("out": {"buffer": "vec3", "count": 6})")),
                says("out is 6 x vec3; a capture needs a \"struct\" buffer"));
    EXPECT_THAT(refusal(lesson(R"("out": {"texture": "rgba32f"})")), says("a capture needs"));
    EXPECT_THAT(refusal(lesson(roomy + R"(, "n": {"buffer": "uint", "count": 2})",
                               R"("capture": {"vertices": "out", "counts": "n"})")),
                says("n is 2 x uint; the counts need a buffer of three uint"));

    const auto withMembers = [&](const std::string& members) {
        writeKernel(
            "k.comp",
            "struct V {" + members +
                "}; buffer Out { V items[]; } emitted; void main() { emitted.items[0].position.x += 1; }");
        return lesson(R"("emitted": {"buffer": "struct", "count": 6})", R"("capture": "emitted")",
                      R"(, {"compute": "k.comp", "groups": 1})");
    };
    EXPECT_THAT(refusal(withMembers("vec3 position;")),
                says("'position' is a vec3 in emitted, but g.geom gives it as a vec4"));
    run(withMembers("vec4 position; float shades;"));
    EXPECT_THAT(messages(), AllOf(HasSubstr("emitted has a member 'shades' that no output of g.geom fills"),
                                  HasSubstr("'shade'")));

    write("v.vert", "in vec4 position; out float id; void main() { id = position.x; }");
    EXPECT_THAT(refusal(lesson(roomy, R"("capture": "out", "attributes": {"position": "out"})")),
                says("uses out while it captures into it"));
}

TEST_F(Capturing, PassesThatLackSomethingAreRefused) {
    EXPECT_THAT(refusal(lesson(roomy, R"("name": "x")")), HasSubstr("fragment"));
    EXPECT_THAT(refusal(lesson(roomy, R"("capture": "out", "fragment": "f.frag")")), HasSubstr("target"));
    EXPECT_THAT(refusal(R"("resources": {"out": {"buffer": "vec4", "count": 4}},
        "passes": [{"vertex": "v.vert", "capture": "out", "draw": {"mode": "lines_adjacency", "count": 4}}])"),
                AllOf(StartsWith("lesson.json:2"), HasSubstr("with adjacency needs a \"geometry\" stage")));
    request.path = folder.path() + "/g.geom";
    EXPECT_THAT(runtime.load(request).diagnostics.at(0).message,
                HasSubstr("a geometry shader needs a vertex shader to feed it"));
}

TEST_F(Capturing, LayersMustSuitTheTargets) {
    write("f.frag", "out float c; void main() { c = 1; }");
    const std::string targets =
        R"("flat": {"texture": "r32f", "size": [2, 2]}, "deep": {"texture": "depth", "size": [2, 2], "layers": 2})";
    EXPECT_THAT(refusal(lesson(targets, R"("fragment": "f.frag", "target": "flat", "depth": "deep")")),
                AllOf(StartsWith("lesson.json:2"), HasSubstr("deep has \"layers\" and flat has none")));
    write("g.geom", "layout(points) in; layout(points, max_vertices = 1) out;\n"
                    "void main() { gl_Position = vec4(0); gl_Layer = 1; EmitVertex(); }");
    run(lesson(targets, R"("fragment": "f.frag", "target": "flat")"));
    EXPECT_THAT(messages(), AllOf(StartsWith("g.geom:2"),
                                  HasSubstr("gl_Layer has no effect here, since flat has no \"layers\"")));
}

TEST_F(Capturing, TheGuardStopsAnEndlessLoopInAGeometryStage) {
    write("g.geom", "layout(points) in; layout(points, max_vertices = 1) out; void main() { float x = 0;\n"
                    "while (gl_in[0].gl_Position.w > 0 && x >= 0) x += 1;\n"
                    "gl_Position = vec4(x); EmitVertex(); }");
    EXPECT_THAT(refusal(lesson(roomy)), AllOf(StartsWith("g.geom:2"), HasSubstr("this loop did not end")));
}

TEST_F(Capturing, APassWithoutATargetGetsBuiltInAndInitialisedUniforms) {
    write("v.vert", "uniform vec2 resolution; uniform float depth = 5;"
                    "void main() { gl_Position = vec4(resolution, depth, 1); }");
    run(R"("render": [8, 4], "resources": {"out": {"buffer": "vec4", "count": 1}},
        "passes": [{"vertex": "v.vert", "capture": "out", "draw": {"mode": "points", "count": 1}}])");
    EXPECT_EQ(numbers("out"), (Numbers{8, 4, 5, 1}));
}

} // namespace
} // namespace gpulab::test
