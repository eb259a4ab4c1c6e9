#include "stage_support.h"

#include "compiler/glsl/declared_names.h"

#include <gmock/gmock.h>

namespace gpulab::test {
namespace {

/// Each as `type name@line`, with `!` if it is written.
std::string spelt(const std::vector<InterfaceVariable>& variables) {
    Names entries;
    for (const InterfaceVariable& each : variables)
        entries.push_back(fmt::format("{} {}@{}{}{}", each.typeName, each.name, each.where.line,
                                      each.written ? "!" : "",
                                      each.members.empty() ? "" : " {" + spelt(each.members) + "}"));
    return join(entries, ", ");
}

StageInterface desktopInterface(const std::string& file, const std::string& text) {
    const GlslCheck check = checkGlsl(stageSource(file, text, Profile::Gl45));
    EXPECT_EQ(joined(check.diagnostics), "");
    return check.interface.value_or(StageInterface{});
}

TEST(TreeDump, StructsAndBlocksKeepTheirNamesThoughTheirMembersAreAlike) {
    const StageInterface stage = desktopInterface("a.comp", R"(layout(local_size_x = 1) in;
        struct Near { bool on; }; struct Far { bool on; };
        #define LIST(Name, instance) buffer Name { uint data[]; } instance
        LIST(First, first);
        LIST(Second, second[2]);
        #if 0
        uniform Near lamp;
        #endif
        uniform Far[2] lamp, spare[3];
        uniform dmat2x4 turn = dmat2x4(1), in_t;
        uniform Scene {
            Near image;
        };
        void main() { second[1].data[7] = first.data[2]; })");
    EXPECT_EQ(spelt(stage.blocks), "buffer First@4 {uint[] data@4}, buffer[2] Second@5! {uint[] data@5!}, "
                                   "uniform Scene@11 {Near image@12 {bool on@2}}");
    EXPECT_EQ(spelt(stage.uniforms), "Far[2] lamp@9 {bool on@2}, Far[3][2] spare@9 {bool on@2}, "
                                     "dmat2x4 turn@10, dmat2x4 in_t@10");
}

TEST(TreeDump, EveryWayOfWritingCountsAndNothingElse) {
    const auto writes = [](const std::string& statement) {
        const StageInterface stage = desktopInterface("a.vert", R"(out vec2 v; flat out uint u;
            void fill(float a, out float b, inout uint c) { b = a; }
            void shadow(out vec2 v, out uint u) { v = vec2(0); u = 0; }
            void main() { vec2 x; uint y; shadow(x, y); )" + statement +
                                                                    "; }");
        std::string names;
        for (const InterfaceVariable& output : stage.outputs)
            names += output.written ? output.name : "";
        return names;
    };
    for (const char* statement : {"v = x", "v.yx *= 2", "v *= mat2(1)", "v[y]++", "--v.x", "fill(1, v.y, y)",
                                  "modf(x, v)", "x = v -= x"})
        EXPECT_EQ(writes(statement), "v") << statement;
    for (const char* statement : {"u <<= 1", "u %= y", "u ^= y", "fill(v.x, x.x, u)", "uaddCarry(y, y, u)",
                                  "usubBorrow(y, y, u)", "umulExtended(y, y, y, u)"})
        EXPECT_EQ(writes(statement), "u") << statement;
    for (const char* statement : {"x = v", "x[u] = 1", "x += -v", "modf(v, x)", "{ vec2 v; v = x; }"})
        EXPECT_EQ(writes(statement), "") << statement;
}

TEST(TreeDump, TheOldestBuiltInsAreInputsAndOutputsToo) {
    const StageInterface vertex =
        desktopInterface("a.vert", "void main() { gl_PointSize = gl_VertexID + gl_InstanceID; }");
    EXPECT_EQ(spelt(vertex.inputs), "int gl_InstanceID@1, int gl_VertexID@1");
    EXPECT_EQ(spelt(vertex.outputs), "float gl_PointSize@1!");
    const StageInterface fragment = desktopInterface(
        "a.frag", "void main() { gl_FragDepth = gl_FrontFacing ? gl_FragCoord.z : gl_PointCoord.x; }");
    EXPECT_EQ(spelt(fragment.inputs), "vec4 gl_FragCoord@1, bool gl_FrontFacing@1, vec2 gl_PointCoord@1");
    EXPECT_EQ(spelt(fragment.outputs), "float gl_FragDepth@1!");
}

TEST(TreeDump, DeclaredNamesBearUnfinishedText) {
    for (const std::string& text : {std::string("struct A { int x"), std::string("}; = , A {"),
                                    replaceAll(std::string(100000, '{'), "{", "a {")})
        EXPECT_EQ(DeclaredNames(tokenize(text)).structWith({"y"}), "struct");
}

} // namespace
} // namespace gpulab::test
