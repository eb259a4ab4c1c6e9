#include "base/json.h"
#include "base/text.h"
#include "child.h"

#include <gmock/gmock.h>

namespace gpulab::test {
namespace {

using testing::HasSubstr;

class CompileStages : public testing::Test {
protected:
    CompileStages() {
        home.write("a.vert", "out vec3 tint; void main() { tint = vec3(gl_VertexID); }");
        home.write("a.geom", R"(#extension GL_EXT_geometry_shader : enable
layout(lines, invocations = 2) in; layout(points, max_vertices = 3) out;
in vec3 tint[]; layout(location = 1) flat out int id;
void main() { id = int(tint[1].x); gl_Layer = gl_InvocationID; EmitVertex(); })");
        home.write("a.frag", "layout(location = 1) flat in uint id;\nout uint c; void main() { c = id; }");
    }

    Outcome compile(Words words) const {
        words.insert(words.begin(), {GPULAB_BINARY, "compile"});
        return runToEnd(words, home.path());
    }

    TempFolder home;
};

TEST_F(CompileStages, ListsEachStage) {
    const Outcome text = compile({"a.vert", "a.geom", "--profile", "es31"});
    EXPECT_EQ(text.status, 0) << text.err;
    EXPECT_EQ(text.out, R"(a.vert: vertex shader
inputs:
  int gl_VertexID  (built-in)
outputs:
  vec3 tint

a.geom: geometry shader
primitives: lines in, points out
max_vertices: 3
invocations: 2
inputs:
  vec3 tint
  int gl_InvocationID  (built-in)
outputs:
  int id  (location 1, flat)
  int gl_Layer  (built-in)
)");
    const Json json = Json::parse(compile({"a.vert", "a.geom", "--profile", "es31", "--json"}).out, "out");
    EXPECT_EQ(json.stringAt("stage"), "vertex");
    EXPECT_EQ(json.stringAt("profile"), "es31");
    const Json& geometry = json.require("stages").items.at(1);
    EXPECT_EQ(geometry.require("geometry").numberAt("input_vertices"), 2);
    EXPECT_TRUE(geometry.require("outputs").items.at(1).boolAt("built_in"));
}

TEST_F(CompileStages, ChecksThemAgainstEachOther) {
    const Outcome outcome = compile({"a.frag", "a.vert", "a.geom", "--profile", "es31"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(
        outcome.err,
        HasSubstr("input 'id' (a.frag:1) is uint, but the geometry shader's output 'id' (a.geom:3) is int"));
}

TEST_F(CompileStages, RefusesFilesThatMakeNoDraw) {
    home.write("a.comp", "");
    EXPECT_THAT(compile({"a.vert", "a.vert"}).err,
                HasSubstr("a draw has one vertex shader, and that is a.vert"));
    EXPECT_THAT(compile({"a.vert", "a.comp"}).err,
                HasSubstr("a.comp: error: a compute shader is no stage of a draw"));
    EXPECT_EQ(compile({"a.hlsl", "--profile", "es31"}).status, 2);
}

} // namespace
} // namespace gpulab::test
