#include "device/device.h"
#include "fixture/runtime_fixture.h"

namespace gpulab::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsSupersetOf;
using testing::UnorderedElementsAre;

class Listing : public RuntimeFixture {
protected:
    std::vector<StageListing> stagesOf(const std::string& keys) {
        writeLesson(keys);
        return load().passes.at(0).listings;
    }

    /// A line for each name: a dot for each level, the type, the name and what is noted.
    static Names group(const StageListing& stage, const std::string& title) {
        Names lines;
        for (const ListedGroup& each : stage.groups)
            for (const ListedName& name : each.names)
                if (each.title == title)
                    lines.push_back(std::string(name.depth, '.') + name.type + " " + name.name +
                                    (name.builtIn ? " built-in" : "") + (name.used ? "" : " unused") +
                                    (name.note.empty() ? "" : ": " + name.note));
        return lines;
    }
};

TEST_F(Listing, HasEachStageOfADrawWithItsVaryingsAndBuiltIns) {
    write("v.vert", "layout(location = 2) out vec3 tint;\n"
                    "void main() { tint = vec3(gl_VertexID); gl_Position = vec4(0, 0, 0, 1); }");
    write("g.geom", "layout(points, invocations = 2) in; layout(line_strip, max_vertices = 5) out;\n"
                    "layout(location = 2) in vec3 tint[];\nflat out int tag;\n"
                    "void main() { tag = gl_InvocationID; gl_Position = vec4(tint[0], 1); EmitVertex(); }");
    const auto stages = stagesOf(R"("resources": {"out": {"buffer": "vec4", "count": 6}}, "passes": [
        {"vertex": "v.vert", "geometry": "g.geom", "draw": {"mode": "points", "count": 1}, "capture": "out"}])");
    ASSERT_EQ(stages.size(), 2U);
    EXPECT_EQ(stages[0].title, "vertex");
    EXPECT_THAT(group(stages[0], "Inputs"), ElementsAre("int gl_VertexID built-in"));
    EXPECT_THAT(stages[1].facts,
                IsSupersetOf({"in: points", "out: line_strip", "max_vertices = 5", "invocations = 2"}));
    EXPECT_THAT(group(stages[1], "Inputs"),
                ElementsAre("vec3 tint: location 2", "int gl_InvocationID built-in"));
    EXPECT_THAT(group(stages[1], "Outputs"), ElementsAre("int tag: flat", "vec4 gl_Position built-in"));
    const Location tag = stages[1].groups.at(1).names.at(0).where;
    EXPECT_EQ(tag.file, folder.path("g.geom"));
    EXPECT_EQ(tag.line, 3);
}

TEST_F(Listing, GivesStd430OffsetsAndHowEachResourceIsUsed) {
    writeKernel("k.comp", "struct Ball { float mass; vec3 place; };\n"
                          "buffer Scene { uint used; Ball balls[]; } scene;\n"
                          "layout(r32f) uniform writeonly image2D heat; uniform float gain = 1, spare = 2;\n"
                          "void main() { imageStore(heat, ivec2(0), vec4(scene.balls[0].mass * gain)); }");
    const auto stages = stagesOf(R"("resources": {"scene": {"buffer": "struct", "count": 2},
        "heat": {"texture": "r32f", "size": [1, 1]}}, "passes": [{"compute": "k.comp", "groups": 1}])");
    EXPECT_THAT(stages.at(0).facts, Contains("groups of 1 x 1 x 1"));
    EXPECT_THAT(group(stages[0], "Blocks"),
                ElementsAre("buffer Scene: as scene, read", ".uint used: offset 0",
                            ".Ball[] balls: offset 16, stride 32", "..float mass: offset 0",
                            "..vec3 place: offset 16"));
    EXPECT_THAT(group(stages[0], "Textures"), ElementsAre("image2D heat: r32f, written"));
    EXPECT_THAT(group(stages[0], "Uniforms"), UnorderedElementsAre("float gain", "float spare unused"));
}

TEST_F(Listing, ShowsANodesRecordsAndHlslNames) {
    write("g.hlsl", R"(RWStructuredBuffer<uint> total;
struct Job { uint tag; float3 place; };
[Shader("node")] [NodeLaunch("thread")]
void Entry([MaxRecords(3)] NodeOutput<Job> Work) { Work.GetThreadNodeOutputRecords(1).OutputComplete(); }
[Shader("node")] [NodeLaunch("thread")]
void Work(ThreadNodeInputRecord<Job> job) { total[0] = job.Get().tag; })");
    const auto nodes = stagesOf(
        R"("resources": {"total": {"buffer": "uint", "count": 1}}, "passes": [{"graph": "g.hlsl"}])");
    ASSERT_EQ(nodes.size(), 2U);
    EXPECT_THAT(group(nodes[0], "Outputs"),
                ElementsAre("Job Work: at most 3 to Work", ".uint tag: offset 0", ".float3 place: offset 4"));
    EXPECT_EQ(group(nodes[0], "Blocks"), Names{});
    EXPECT_EQ(nodes[1].title, "node Work");
    EXPECT_EQ(group(nodes[1], "Inputs").at(0), "record Job: 16 bytes");
    EXPECT_THAT(group(nodes[1], "Blocks").at(0), StartsWith("buffer total"));
}

TEST_F(Listing, ShowsAnOpenClKernelsArguments) {
    if (!openOpenCl(""))
        GTEST_SKIP() << "no OpenCL device";
    write("k.cl", "kernel void copy(global const int* from, global int* to, int n) { to[0] = from[0] + n; }");
    const auto kernels = stagesOf(R"("resources": {"from": {"buffer": "int", "count": 1},
        "to": {"buffer": "int", "count": 1}}, "passes": [{"compute": "k.cl", "threads": 1, "set": {"n": 1}}])");
    EXPECT_THAT(group(kernels.at(0), "Buffers"), ElementsAre("int* from: read-only", "int* to: writable"));
    EXPECT_THAT(group(kernels[0], "Values"), ElementsAre("int n"));
}

} // namespace
} // namespace gpulab::test
