#include "fixture/runtime_fixture.h"

namespace gpulab::test {
namespace {

using testing::ElementsAre;

const std::string es = "#version 310 es\n#extension GL_OES_geometry_shader : require\n";
const std::string esPlain = "#version 310 es\n";

/// Each test runs in desktop GLSL, and in ES with either extension.
class Geometry : public RuntimeFixture, public testing::WithParamInterface<std::string> {
protected:
    Geometry() { vertex("void main() { gl_Position = vec4(gl_VertexID, gl_InstanceID, 0, 1); }"); }

    static bool isEs() { return GetParam() != "desktop"; }
    static std::string head() {
        return isEs() ? fmt::format("{}#extension GL_{}_geometry_shader : require\n"
                                    "precision highp float; precision highp int;\n",
                                    esPlain, GetParam())
                      : "";
    }
    void vertex(const std::string& text) { write("v.vert", (isEs() ? esPlain : "") + text); }
    void geometry(const std::string& text) { write("g.geom", head() + text); }
    void fragment(const std::string& text) { write("f.frag", head() + text); }

    /// The numbers of the vertices that were captured.
    Numbers capture(const std::string& draw, const std::string& type = "vec4", const std::string& keys = "",
                    int room = 256) {
        run(fmt::format(R"("resources": {{"out": {{"buffer": "{}", "count": {}, "fill": 7}},
            "counts": {{"buffer": "uint", "count": 3}}, "order": {{"buffer": "uint", "data": [5, 3, 9, 3]}}}},
            "passes": [{{"vertex": "v.vert", "geometry": "g.geom", "draw": {{{}}},
                         "capture": {{"vertices": "out", "counts": "counts"}}{}}}])",
                        type, room, draw, keys));
        EXPECT_EQ(messages(), "");
        Numbers all = numbers("out");
        all.resize(all.size() / room * runtime.captureReports().at(0).vertices);
        return all;
    }
};
INSTANTIATE_TEST_SUITE_P(Language, Geometry, testing::Values("desktop", "OES", "EXT"),
                         [](const auto& each) { return each.param; });

/// The vertices of each primitive, by chapter 10.1 of the OpenGL 4.5 specification.
std::vector<Numbers> primitivesOf(const std::string& mode, int count) {
    std::vector<Numbers> all;
    const auto add = [&](std::initializer_list<int> vertices) {
        all.emplace_back(vertices.begin(), vertices.end());
    };
    for (int i = 0; i < count; ++i) {
        const bool odd = i % 2 == 1;
        if (mode == "points")
            add({i});
        if ((mode == "lines" && odd) || (isOneOf(mode, {"line_strip", "line_loop"}) && i > 0))
            add({i - 1, i});
        if ((mode == "triangles" && i % 3 == 2) || (mode == "triangle_strip" && i >= 2 && !odd))
            add({i - 2, i - 1, i});
        if (mode == "triangle_strip" && i >= 2 && odd)
            add({i - 1, i - 2, i});
        if (mode == "triangle_fan" && i >= 2)
            add({0, i - 1, i});
        if ((mode == "lines_adjacency" && i % 4 == 3) || (mode == "line_strip_adjacency" && i >= 3))
            add({i - 3, i - 2, i - 1, i});
        if (mode == "triangles_adjacency" && i % 6 == 5)
            add({i - 5, i - 4, i - 3, i - 2, i - 1, i});
        if (const int v = i - 5; mode == "triangle_strip_adjacency" && odd && v >= 0) {
            const int before = v == 0 ? 1 : v - 2;
            const int after = i + 2 >= count ? v + 5 : v + 6;
            if (v % 4 == 0)
                add({v, before, v + 2, after, v + 4, v + 3});
            else
                add({v + 2, before, v, v + 3, v + 4, after});
        }
    }
    if (mode == "line_loop")
        add({count - 1, 0});
    return all;
}

/// A driver may start a triangle of a strip or fan at any corner, as long as it keeps the winding.
Numbers fromLowestCorner(Numbers vertices) {
    Numbers best = vertices;
    for (int turn = 0; turn < 2 && vertices.size() % 3 == 0; ++turn) {
        std::ranges::rotate(vertices, vertices.begin() + std::ssize(vertices) / 3);
        best = std::min(best, vertices);
    }
    return best;
}

TEST_P(Geometry, EveryDrawModeFeedsTheVerticesThatTheSpecificationLists) {
    const std::pair<std::string, Names> inputs[] = {
        {"points", {"points"}},
        {"lines", {"lines", "line_strip", "line_loop"}},
        {"triangles", {"triangles", "triangle_strip", "triangle_fan"}},
        {"lines_adjacency", {"lines_adjacency", "line_strip_adjacency"}},
        {"triangles_adjacency", {"triangles_adjacency", "triangle_strip_adjacency"}}};
    for (const auto& [input, modes] : inputs) {
        geometry("layout(" + input + R"() in; layout(points, max_vertices = 6) out;
            void main() {
                for (int i = 0; i < gl_in.length(); ++i) {
                    gl_Position = vec4(gl_in[i].gl_Position.x, gl_PrimitiveIDIn, i, gl_in.length());
                    EmitVertex();
                }
            })");
        for (const std::string& mode : modes) {
            SCOPED_TRACE(mode);
            const std::vector<Numbers> expected = primitivesOf(mode, 13);
            const std::size_t size = expected[0].size();
            const Numbers got = capture(fmt::format(R"("mode": "{}", "count": 13)", mode));
            const std::size_t total = expected.size() * size;
            EXPECT_THAT(numbers("counts"), ElementsAre(expected.size(), total, total));
            ASSERT_EQ(got.size(), total * 4);
            for (std::size_t primitive = 0; primitive < expected.size(); ++primitive) {
                Numbers vertices;
                for (std::size_t i = 0; i < size; ++i) {
                    const double* position = &got[(primitive * size + i) * 4];
                    vertices.push_back(position[0]);
                    EXPECT_THAT(Numbers(position + 1, position + 4), ElementsAre(primitive, i, size));
                }
                if (mode == input)
                    EXPECT_EQ(vertices, expected[primitive]);
                else
                    EXPECT_EQ(fromLowestCorner(vertices), fromLowestCorner(expected[primitive]));
            }
        }
    }
}

TEST_P(Geometry, InvocationsRunInOrderAndPrimitiveIdsRestartWithEachInstance) {
    geometry(R"(layout(points, invocations = 32) in; layout(points, max_vertices = 1) out;
        void main() {
            gl_Position = vec4(gl_in[0].gl_Position.xy, gl_PrimitiveIDIn, gl_InvocationID);
            EmitVertex();
        })");
    Numbers expected;
    for (int instance = 0; instance < 2; ++instance)
        for (int primitive = 0; primitive < 4; ++primitive)
            for (int invocation = 0; invocation < 32; ++invocation)
                for (const int number : {std::array{5, 3, 9, 3}[primitive], instance, primitive, invocation})
                    expected.push_back(number);
    EXPECT_EQ(capture(R"("mode": "points", "instances": 2)", "vec4", R"(, "indices": "order")"), expected);
    EXPECT_THAT(numbers("counts"), ElementsAre(8, 256, 256));
}

TEST_P(Geometry, PrimitiveIdsAndOrderHoldThroughALargeDraw) {
    geometry(R"(layout(points) in; layout(points, max_vertices = 1) out;
        void main() {
            gl_Position = vec4(gl_in[0].gl_Position.x, gl_PrimitiveIDIn, 0, 1);
            if (int(gl_in[0].gl_Position.x) % 7 == 0)
                EmitVertex();
        })");
    Numbers expected;
    for (int i = 0; i < 20000; i += 7)
        expected.insert(expected.end(), {1.0 * i, 1.0 * i, 0, 1});
    EXPECT_TRUE(capture(R"("mode": "points", "count": 20000)", "vec4", "", 3000) == expected);
    EXPECT_THAT(numbers("counts"), ElementsAre(20000, 2858, 2858));
}

TEST_P(Geometry, EndPrimitiveCutsStripsAndUnfinishedOnesAreDropped) {
    const std::string body = R"(void put(int x) { gl_Position = vec4(x, 0, 0, 1); EmitVertex(); }
        void main() { put(0); put(1); put(2); put(3); EndPrimitive(); put(4); put(5); EndPrimitive(); put(6); })";
    const auto xs = [&](const std::string& output) {
        geometry("layout(points) in; layout(" + output + ", max_vertices = 7) out;" + body);
        const Numbers all = capture(R"("mode": "points", "count": 1)");
        Numbers found;
        for (std::size_t i = 0; i < all.size(); i += 4)
            found.push_back(all[i]);
        return found;
    };
    EXPECT_EQ(xs("line_strip"), (Numbers{0, 1, 1, 2, 2, 3, 4, 5}));
    EXPECT_EQ(runtime.captureReports().at(0), (CaptureReport{"g", "out", 2, 1, 4, 8, false}));
    const Numbers triangles = xs("triangle_strip");
    ASSERT_EQ(triangles.size(), 6U);
    EXPECT_EQ(fromLowestCorner({triangles.begin(), triangles.begin() + 3}), (Numbers{0, 1, 2}));
    EXPECT_EQ(fromLowestCorner({triangles.begin() + 3, triangles.end()}), (Numbers{1, 3, 2}));
    EXPECT_EQ(report.lesson->resources[0].primitiveVertices, 3);
}

TEST_P(Geometry, AStructBufferGetsThePositionAndEveryOutput) {
    vertex(
        "out float seed; void main() { seed = float(gl_VertexID) * 100.0; gl_Position = vec4(1, 2, 3, 4); }");
    geometry(R"(layout(points) in; layout(points, max_vertices = 1) out;
        in float seed[];
        out float weight; out vec3 normal; flat out ivec2 cell; out vec3 ends[2]; out mat2 turn;
        out Extra { flat uint tag; } extra;
        void main() {
            gl_Position = gl_in[0].gl_Position;
            weight = seed[0] + 5.0; normal = vec3(6, 7, 8); cell = ivec2(-9, 10);
            ends[0] = vec3(11, 12, 13); ends[1] = vec3(14, 15, 16); turn = mat2(17, 18, 19, 20);
            extra.tag = 4000000000u;
            EmitVertex();
        })");
    Numbers expected;
    for (const double seed : {0, 100})
        expected.insert(expected.end(),
                        {1, 2, 3, 4, seed + 5, 6, 7, 8, -9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 4e9});
    EXPECT_EQ(capture(R"("mode": "points", "count": 2)", "struct"), expected);
    const Layout& layout = report.lesson->resources[0].shape.element;
    EXPECT_EQ(namesOf(layout.children),
              (Names{"position", "weight", "normal", "cell", "ends", "turn", "tag"}));
    Numbers offsets;
    for (const Layout& member : layout.children)
        offsets.push_back(static_cast<double>(member.offset));
    EXPECT_EQ(offsets, (Numbers{0, 16, 32, 48, 64, 96, 112}));
    EXPECT_EQ(layout.size, 128U);
}

TEST_P(Geometry, OutputsThatNothingWritesAreZeroedOnRequest) {
    vertex("out float given; void main() { gl_Position = vec4(1); }");
    geometry(R"(layout(points) in; layout(points, max_vertices = 2) out;
        in float given[]; out vec2 never; out float passed; flat out int neither;
        void main() {
            for (int i = 0; i < 2; ++i) { gl_Position = vec4(i); passed = given[0] + 3.0; EmitVertex(); }
        })");
    EXPECT_EQ(capture(R"("mode": "points", "count": 1)", "struct", R"(, "zero_outputs": true)"),
              (Numbers{0, 0, 0, 0, 0, 0, 3, 0, 1, 1, 1, 1, 0, 0, 3, 0}));
    const Numbers untouched = capture(R"("mode": "points", "count": 1)", "struct");
    EXPECT_EQ((Numbers{untouched.at(4), untouched.at(5), untouched.at(7)}), (Numbers{7, 7, 7}));
}

TEST_P(Geometry, InvocationsDrawIntoLayersFromTheTopLeftWithDepth) {
    // Each point covers the top row, from the left, one texel more in each layer. The first point is nearer.
    geometry(R"(layout(points, invocations = 3) in; layout(triangle_strip, max_vertices = 4) out;
        void main() {
            for (int i = 0; i < 4; ++i) {
                float width = float(gl_InvocationID + 1 + gl_PrimitiveIDIn) / 2.0;
                gl_Position = vec4(float(i & 1) * width - 1.0, i >> 1, float(gl_PrimitiveIDIn) - 0.5, 1);
                gl_Layer = gl_InvocationID;
                gl_PrimitiveID = 10 + gl_PrimitiveIDIn;
                EmitVertex();
            }
        })");
    fragment("out int value; void main() { value = 100 * gl_Layer + gl_PrimitiveID; }");
    run(R"("resources": {"t": {"texture": "r32i", "size": [4, 2], "layers": 4, "fill": 5}},
        "passes": [{"clear": "t", "value": -1},
                   {"vertex": "v.vert", "geometry": "g.geom", "fragment": "f.frag", "target": "t",
                    "depth": true, "draw": {"mode": "points", "count": 2}}])");
    Numbers values;
    Numbers depths;
    for (int layer = 0; layer < 4; ++layer)
        for (int y = 0; y < 2; ++y)
            for (int x = 0; x < 4; ++x) {
                const bool covered = layer < 3 && y == 0 && x <= layer + 1;
                values.push_back(covered ? 100 * layer + 10 + (x > layer) : -1);
                depths.push_back(!covered ? 1 : x > layer ? 0.75 : 0.25);
            }
    EXPECT_EQ(numbers("t"), values);
    EXPECT_THAT(numbers("t_depth"), testing::Pointwise(testing::DoubleNear(1e-6), depths));
    EXPECT_EQ(messages(), "");
}

TEST_P(Geometry, AStageThatEmitsNothingCountsNothing) {
    geometry("layout(triangles) in; layout(points, max_vertices = 1) out; out vec2 uv; void main() {}");
    EXPECT_EQ(capture(R"("count": 7)", "struct"), Numbers{});
    EXPECT_THAT(numbers("counts"), ElementsAre(2, 0, 0));
}

class Es31 : public RuntimeFixture {
protected:
    Es31() { write("v.vert", "void main() { gl_Position = vec4(0); }"); }
    const std::string capturing = R"("resources": {"out": {"buffer": "struct", "count": 1}},
        "passes": [{"vertex": "v.vert", "geometry": "g.geom", "capture": "out",
                    "draw": {"mode": "points", "count": 1}}])";
};

TEST_F(Es31, TheNineConstantsHaveTheProfilesValuesWhenTheShaderRuns) {
    write("g.geom", es + R"(layout(points) in; layout(points, max_vertices = 1) out;
        flat out ivec3 a; flat out ivec3 b; flat out ivec3 c;
        void main() {
            a = ivec3(gl_MaxGeometryInputComponents, gl_MaxGeometryOutputComponents, gl_MaxGeometryImageUniforms);
            b = ivec3(gl_MaxGeometryTextureImageUnits, gl_MaxGeometryOutputVertices,
                      gl_MaxGeometryTotalOutputComponents);
            c = ivec3(gl_MaxGeometryUniformComponents, gl_MaxGeometryAtomicCounters,
                      gl_MaxGeometryAtomicCounterBuffers);
            gl_Position = vec4(1);
            EmitVertex();
        })");
    run(R"("profile": "es31", )" + capturing);
    EXPECT_EQ(numbers("out"), (Numbers{1, 1, 1, 1, 64, 64, 0, 16, 256, 1024, 1024, 0, 0}));
    EXPECT_EQ(report.lesson->profile, "es31");
}

TEST_F(Es31, TheProfileRefusesWhatThisDriverWouldRun) {
    write("v.vert", esPlain + "void main() { gl_Position = vec4(0); }");
    write("g.geom", es + "layout(points) in; layout(points, max_vertices = 1) out;\n"
                         "readonly buffer Out { vec4 first; } given;\n"
                         "void main() { gl_Position = given.first; EmitVertex(); }");
    const std::string lesson =
        replaceAll(capturing, R"({"out":)", R"({"given": {"buffer": "vec4", "data": [1, 2, 3, 4]}, "out":)");
    run(lesson);
    EXPECT_EQ(numbers("out"), (Numbers{1, 2, 3, 4}));
    request.profile = "es31";
    EXPECT_THAT(refusal(lesson), AllOf(StartsWith("g.geom:4"), HasSubstr("storage")));
    EXPECT_EQ(fault, Fault::Kernel);
    request.profile = "gl45";
    run(R"("profile": "es31", )" + lesson);
    EXPECT_EQ(report.lesson->profile, "gl45");
}

TEST_F(Es31, ComputeAndFullScreenPassesRun) {
    write("k.comp",
          esPlain + "layout(local_size_x = 2) in; buffer Values { float values[]; };"
                    "void main() { for (int i = 0; i < 3; ++i) values[gl_GlobalInvocationID.x] *= 2.0; }");
    write("f.frag", "precision highp float; in vec2 uv; out float c; void main() { c = uv.x * 4.0; }");
    run(R"("profile": "es31", "resources": {"values": {"buffer": "float", "data": [1, 2]},
        "t": {"texture": "r32f", "size": [2, 1]}},
        "passes": [{"compute": "k.comp", "threads": 2}, {"fragment": "f.frag", "target": "t"}])");
    EXPECT_EQ(numbers("values"), (Numbers{8, 16}));
    EXPECT_THAT(numbers("t"), testing::Pointwise(testing::DoubleNear(1e-4), Numbers{1, 3}));
}

TEST_F(Es31, OtherLanguagesAreRefused) {
    write("k.hlsl", "[numthreads(1, 1, 1)] void main() {}");
    EXPECT_THAT(
        refusal(R"("profile": "es31", "resources": {}, "passes": [{"compute": "k.hlsl", "groups": 1}])"),
        AllOf(StartsWith("lesson.json:1"),
              HasSubstr("pass 'k' is HLSL, and the es31 profile is for GLSL alone")));
}

} // namespace
} // namespace gpulab::test
