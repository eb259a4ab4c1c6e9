#include "fixture/runtime_fixture.h"
#include "runtime/devices.h"
#include "support/expect_error.h"

namespace gpulab::test {
namespace {

class Binding : public RuntimeFixture {
protected:
    /// Binds `data`, four elements of that type, to a kernel with `pass` among its keys.
    std::string bound(const std::string& type, const std::string& file, const std::string& text,
                      const std::string& pass = "") {
        file.ends_with(".comp") ? writeKernel(file, text) : write(file, text);
        const std::string outcome = refusal(fmt::format(
            R"("resources": {{"data": {{"buffer": "{}", "count": 4, "fill": "iota"}}}}, "passes": [{{"compute": "{}", "threads": 1{}}}])",
            type, file, pass));
        return outcome == "it ran" ? messages() : "refused: " + outcome;
    }
};

TEST_F(Binding, TypesThatAgreeAreSilent) {
    EXPECT_EQ(bound("vec4", "k.comp", "buffer D { float data[]; }; void main() { data[0] = 1.0; }"), "");
    EXPECT_EQ(bound("float", "k.comp", "buffer D { vec4 data[]; }; void main() { data[0].x = 1.0; }"), "");
    EXPECT_EQ(bound("float", "k.hlsl",
                    "RWByteAddressBuffer data; [numthreads(1, 1, 1)] void main() { data.Store(0, 1); }"),
              "");
}

TEST_F(Binding, ThePlaygroundsOwnResourcesAreSilent) {
    EXPECT_EQ(
        bound("uint", "k.hlsl",
              "RWStructuredBuffer<uint> data; StructuredBuffer<uint64_t> Font; RWByteAddressBuffer "
              "ScratchBuffer;"
              "[numthreads(1, 1, 1)] void main() { data[0] = uint(Font[65]) + ScratchBuffer.Load(0); }"),
        "");
}

TEST_F(Binding, GarbageIsAnErrorThatShowsBothLayouts) {
    EXPECT_THAT(
        bound("double", "k.comp", "buffer D { float data[]; }; void main() { data[0] = 1.0; }"),
        AllOf(StartsWith("refused"), HasSubstr("double, 8 bytes each"), HasSubstr("float, 4 bytes each")));
    EXPECT_THAT(bound("vec3", "k.hlsl",
                      "RWStructuredBuffer<float3> data; [numthreads(1, 1, 1)] void main() { data[1] = 1; }"),
                AllOf(StartsWith("refused"), HasSubstr("16 bytes each"), HasSubstr("12 bytes each")));
}

TEST_F(Binding, AReinterpretationIsSilentOnlyIfDeclared) {
    const char* kernel = "buffer D { uint data[]; }; void main() { data[0] = data[1] + (1u << 23); }";
    EXPECT_THAT(bound("float", "k.comp", kernel), HasSubstr("the bits, not the values"));
    EXPECT_EQ(bound("float", "k.comp", kernel, R"(, "reinterpret": "data")"), "");
    EXPECT_EQ(numbers("data"), (Numbers{2, 1, 2, 3}));
}

TEST_F(Binding, OpenClStructsAndImagesAreCheckedToo) {
    if (!devices().openCl())
        GTEST_SKIP() << "no OpenCL device";
    writeKernel("a.comp", "struct Body { vec3 p; float mass; }; buffer B { Body bodies[]; };\nvoid main() { "
                          "bodies[0].mass = 1.0; }");
    write("b.cl", "typedef struct { float3 p; float mass; } Body;\nkernel void k(global Body* bodies) { "
                  "bodies[0].mass = 2; }");
    EXPECT_THAT(refusal(R"("resources": {"bodies": {"buffer": "struct", "count": 2}},
        "passes": [{"compute": "a.comp", "groups": 1}, {"compute": "b.cl", "threads": 1}])"),
                AllOf(HasSubstr("b.cl:2"), HasSubstr("mass at 12"), HasSubstr("mass at 16")));
    write("c.cl", "kernel void k(write_only image2d_t t) {\nwrite_imagef(t, (int2)(0), (float4)(1)); }");
    EXPECT_THAT(
        refusal(
            R"("resources": {"t": {"texture": "r32ui", "size": [1, 1]}}, "passes": [{"compute": "c.cl", "threads": 1}])"),
        says("c.cl:2", "write_imageui"));
}

TEST_F(Binding, StructsThatDisagreeAreRefusedWhateverTheirMembersAreCalled) {
    const auto between = [&](const std::string& first, const std::string& second) {
        writeKernel("a.comp", first + " void main() { items[0] = items[1]; }");
        writeKernel("b.comp", second + " void main() { items[1] = items[0]; }");
        return refusal(
            R"("resources": {"items": {"buffer": "struct", "count": 2}}, "passes": [{"compute": "a.comp", "groups": 1}, {"compute": "b.comp", "groups": 1}])");
    };
    const std::string block = " buffer B { S items[]; };";
    EXPECT_THAT(between("struct S { mat4 m; };" + block, "struct S { mat4 m; }; layout(row_major)" + block),
                HasSubstr("Make the two agree"));
    EXPECT_THAT(between("struct S { vec3 p; float m; };" + block, "struct S { vec2 uv; vec2 st; };" + block),
                HasSubstr("Make the two agree"));
    EXPECT_EQ(between("struct S { vec3 p; float m; };" + block, "struct S { vec4 both; };" + block),
              "it ran");
}

TEST_F(Binding, AWriteJustPastAnOpenClBufferOnTheCpuIsAnError) {
    if (!devices().openCl() || !devices().openCl()->info().software)
        GTEST_SKIP() << "needs OpenCL on the CPU";
    EXPECT_THAT(bound("int", "k.cl", "kernel void k(global int* data) { data[4] = 1; }"),
                HasSubstr(deviceInfo().isVirtual ? "writes data[4]" : "past the end of data"));
    EXPECT_EQ(bound("int", "k.cl", "kernel void k(global int* data) { data[3] = 1; }"), "");
}

TEST_F(Binding, ATargetMustSuitItsOutput) {
    write("f.frag", "out vec4 colour; void main() { colour = vec4(1); }");
    EXPECT_THAT(
        refusal(
            R"("resources": {"t": {"texture": "r32ui", "size": [1, 1]}}, "passes": [{"fragment": "f.frag", "target": "t"}])"),
        says("f.frag:1", "is vec4, and t is r32ui"));
}

TEST_F(Binding, AValueReachesItsUniformOrIsAnError) {
    const std::string start = "buffer D { float data[]; }; ";
    EXPECT_EQ(bound("float", "k.comp", start + "uniform dmat2 m; void main() { data[0] = float(m[1][0]); }",
                    R"(, "set": {"m": [5, 6, 7, 8]})"),
              "");
    EXPECT_EQ(numbers("data")[0], 7);
    EXPECT_THAT(bound("float", "k.comp",
                      start + "uniform float w[2] = {1.0, 2.0}; void main() { data[0] = w[1]; }",
                      R"(, "set": {"w[1]": 3})"),
                AllOf(StartsWith("refused"), HasSubstr("cannot reach")));
    EXPECT_THAT(bound("float", "k.comp", start + "uniform float scale; void main() { data[0] = scale; }",
                      R"(, "set": {"scael": 3})"),
                AllOf(StartsWith("refused"), HasSubstr("scale")));
}

TEST_F(Binding, HlslMatricesAreSetByColumnWhereverTheyLie) {
    EXPECT_EQ(
        bound("float", "k.hlsl",
              R"(RWStructuredBuffer<float> data; float2x2 plain; cbuffer C { row_major float2x2 inBlock; };
        [numthreads(1, 1, 1)] void main() { data[0] = plain._21; data[1] = plain._12; data[2] = inBlock._21; data[3] = inBlock._12; })",
              R"(, "set": {"plain": [1, 2, 3, 4], "inBlock": [1, 2, 3, 4]})"),
        "");
    EXPECT_EQ(numbers("data"), (Numbers{2, 3, 2, 3}));
}

TEST_F(Binding, AGroupCountThatLosesAFractionWarns) {
    writeKernel("k.comp", "void main() {}");
    for (const auto& [groups, warnings] : std::map<std::string, std::size_t>{{"n / 4", 1},
                                                                             {"(n + 1) / 4", 1},
                                                                             {"n / 3", 0},
                                                                             {"(n - 1) / 4 + 1", 0},
                                                                             {"min(9, (n + 3) / 4)", 0},
                                                                             {"min(9, n / 4)", 1},
                                                                             {"floor(n / 4)", 0},
                                                                             {"(n + 3) / 4", 0},
                                                                             {"(n + 4 - 1) / 4", 0}}) {
        run(fmt::format(
            R"("resources": {{}}, "params": {{"n": {{"type": "uint", "value": 6}}}}, "passes": [{{"compute": "k.comp", "groups": "{}"}}])",
            groups));
        EXPECT_EQ(runtime.frameWarnings().size(), warnings) << groups;
    }
}

TEST_F(Binding, AnIndirectCountIsCheckedInEveryRun) {
    writeKernel("plan.comp", "buffer G { uint grid[]; }; uniform uint turn;\nvoid main() { grid[0] = 1u; "
                             "grid[1] = turn == 40u ? 1u << 30 : 1u; grid[2] = 1u; }");
    writeKernel("k.comp", "void main() {}");
    EXPECT_THAT(
        refusal(
            R"("resources": {"grid": {"buffer": "uint", "count": 3}}, "passes": [{"repeat": 50, "passes": [
        {"compute": "plan.comp", "groups": 1, "set": {"turn": "iteration"}}, {"compute": "k.comp", "indirect": "grid"}]}])"),
        HasSubstr("groups"));
}

TEST_F(Binding, AStoreWaitsForTheDrawThatSamples) {
    write("f.frag", R"(uniform sampler2D source; out float sum;
        void main() { sum = 0.0; for (int i = 0; i < 64; ++i) sum += texelFetch(source, (ivec2(gl_FragCoord.xy) + i * 37) & 255, 0).x; })");
    writeKernel("k.comp", "layout(r32f) writeonly uniform image2D source;\nvoid main() { imageStore(source, "
                          "ivec2(gl_GlobalInvocationID.xy), vec4(9)); }");
    run(R"("resources": {"source": {"texture": "r32f", "size": [256, 256], "fill": 1}, "t": {"texture": "r32f", "size": [256, 256]}},
        "passes": [{"fragment": "f.frag", "target": "t"}, {"compute": "k.comp", "threads": [256, 256]}])");
    EXPECT_THAT(numbers("t"), testing::Each(64));
}

TEST(DeviceChoice, PrefersADiscreteGpuThenAnyGpu) {
    const DeviceInfo cpu{.name = "llvmpipe", .software = true};
    const DeviceInfo integrated{.name = "Intel"};
    const DeviceInfo discrete{.name = "Radeon", .ownMemoryBytes = std::uint64_t{8} << 30};
    EXPECT_EQ(chooseDevice({cpu, integrated, discrete}, ""), 2U);
    EXPECT_EQ(chooseDevice({cpu, integrated}, ""), 1U);
    EXPECT_EQ(chooseDevice({cpu, integrated, discrete}, "intel"), 1U);
    EXPECT_EQ(chooseDevice({discrete, cpu}, "software"), 1U);
}

} // namespace
} // namespace gpulab::test
