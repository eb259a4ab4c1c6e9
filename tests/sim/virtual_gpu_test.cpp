#include "random_kernels.h"
#include "runtime/devices.h"
#include "virtual_fixture.h"

namespace gpulab::test {
namespace {

using VirtualGpu = VirtualFixture;
using testing::Each;
using testing::ElementsAre;

/// `GPULAB_RANDOM_KERNELS` asks for a longer run.
TEST_F(VirtualGpu, RunsRandomKernelsAsTheDriverDoes) {
    const char* asked = std::getenv("GPULAB_RANDOM_KERNELS");
    for (unsigned seed = 100; seed < 100 + parseNumber(asked ? asked : "").value_or(10); ++seed) {
        SCOPED_TRACE(seed);
        write("k.comp", randomKernel(seed));
        expectAgreement(
            withWords(5 * randomGroupSize * randomResultsPerThread, R"({"compute": "k.comp", "groups": 5})"),
            {"v"});
    }
}

TEST_F(VirtualGpu, HasWideAndFloatAtomics) {
    write("k.comp", R"(#extension GL_ARB_gpu_shader_int64 : require
        #extension GL_EXT_shader_atomic_int64 : require
        #extension GL_NV_shader_atomic_float : require
        #extension GL_EXT_shader_atomic_float2 : require
        layout(local_size_x = 50) in;
        buffer B { uint64_t sum, most; double wide; float narrow, least; } v;
        void main() {
            uint i = gl_GlobalInvocationID.x;
            atomicAdd(v.sum, 0x10000000ul); atomicMax(v.most, uint64_t(i) << 32);
            atomicAdd(v.wide, 0x1000001 * 1.0lf); atomicAdd(v.narrow, 0.5); atomicMin(v.least, -float(i));
        })");
    run(R"("resources": {"v": {"buffer": "struct"}}, "passes": [{"compute": "k.comp", "threads": 1000}])");
    EXPECT_THAT(numbers("v"), ElementsAre(1000 * 0x1p28, 999 * 0x1p32, 1000.0 * 0x1000001, 500, -999));
}

TEST_F(VirtualGpu, DividesAsCDoesAtTheExtremes) {
    const Numbers got = runKernel(1, 1, 6, "", R"(uint top = ~v[0]; int low = int(top ^ top >> 1);
        v[0] = top / 3u; v[1] = top % 0x80000001u; v[2] = uint(low / 7); v[3] = (top - 1u) / top;
        v[4] = uint(float(top >> 1) * 1.5); v[5] = uint(int(-2.75 - float(t)));)");
    EXPECT_THAT(got, ElementsAre(0x55555555, 0x7ffffffe, static_cast<std::uint32_t>(INT32_MIN / 7), 0,
                                 0xc0000000, 0xfffffffe));
}

TEST_F(VirtualGpu, GivesTheSameBitsOnAnyNumberOfCores) {
    StageSource source;
    source.code.append(R"(#version 450
        layout(local_size_x = 48) in; layout(std430) buffer B { float v[]; }; shared float unset[48];
        void main() {
            float stale[3]; uint t = gl_LocalInvocationIndex;
            float x = sin(float(gl_GlobalInvocationID.x)) + unset[47u - t] + stale[t % 3u];
            barrier(); unset[t] = stale[t % 3u] = x; barrier();
            v[gl_GlobalInvocationID.x] = unset[47u - t] * x + stale[0];
        })");
    Names results;
    for (const std::size_t cores : {1, 2, 7}) {
        const std::unique_ptr<Device> gpu = openVirtualGpu(cores);
        Diagnostics errors;
        const std::unique_ptr<Memory> memory = gpu->create(wordBuffer(std::size_t{48} * 999 * 4), "v");
        gpu->dispatch(*gpu->build({{source}}, errors), {.blocks = {{"B", memory.get()}}}, {{999, 1, 1}});
        results.push_back(memory->download());
    }
    EXPECT_NE(results[0], std::string(results[0].size(), '\0'));
    EXPECT_TRUE(results[1] == results[0] && results[2] == results[0]);
}

TEST_F(VirtualGpu, RefusesMoreSharedMemoryThanItHas) {
    EXPECT_THAT(runKernel(1, 1, 1, "shared uint s[12288];", "s[12287u - t] = 3u; v[0] = s[12287];"), Each(3));
    write("k.comp", "layout(local_size_x = 1) in; buffer B { uint v[]; };\nshared uint s[12289];\nvoid "
                    "main() { s[v[0]] = 1u; v[0] = s[1]; }");
    EXPECT_THAT(refusal(withWords(1, R"({"compute": "k.comp", "groups": 1})")),
                AllOf(StartsWith("k.comp:2:"), HasSubstr("48.0 KiB")));
}

/// Nothing asks for the virtual GPU here.
class Fallback : public VirtualFixture {
protected:
    void SetUp() override {
        request.whyVirtual = "";
        if (!deviceInfo().llvmpipe)
            GTEST_SKIP() << "these are llvmpipe's limits";
    }
};

TEST_F(Fallback, TakesOnlyThePassThatTheDriverCannotRun) {
    writeKernel("first.comp", "buffer B { uint v[]; }; void main() { v[0] = 5u; }");
    write("big.comp", "layout(local_size_x = 1) in; buffer B { uint v[]; }; shared uint s[10000];\n"
                      "void main() { s[v[0] * 1999u] = 7u; barrier(); v[1] = s[9995] * v[0]; }");
    writeKernel("last.comp", "buffer B { uint v[]; }; void main() { v[2] = v[1] + 1u; }");
    const Timings timings = run(withWords(3, R"({"compute": "first.comp", "groups": 1},
        {"compute": "big.comp", "groups": 1}, {"compute": "last.comp", "groups": 1})"));
    EXPECT_THAT(numbers("v"), ElementsAre(5, 35, 36));
    EXPECT_EQ(timings.passes[0].whyVirtual + timings.passes[2].whyVirtual, "");
    EXPECT_THAT(timings.passes[1].whyVirtual, HasSubstr("the driver refuses it"));
    EXPECT_THAT(toJson(timings).dump(), HasSubstr("why_virtual"));
}

TEST_F(Fallback, FusesHlslsFma) {
    // (1 + e)(1 - e) - 1 is -e^2, and 0 if the product is rounded first.
    write("k.hlsl", "RWStructuredBuffer<double> v; [numthreads(1, 1, 1)] void main() { v[0] = fma(1 + v[0], "
                    "1 - v[0], -1.0l); }");
    run(R"("resources": {"v": {"buffer": "double", "data": [9.313225746154785e-10]}},
        "passes": [{"compute": "k.hlsl", "groups": 1}])");
    EXPECT_THAT(numbers("v"), ElementsAre(-0x1p-60));
}

TEST_F(Fallback, LeavesAKernelThatAsksWithTheDriverAndShowsItsMistakes) {
    const auto writeWith = [&](const char* portable) {
        writeKernel("k.comp", fmt::format("buffer B {{ uint v[]; }}; void main() {{\n#ifdef "
                                          "GPULAB_HAS_SUBGROUPS\nv[0] = 1u;\n#else\n{}\n#endif\n}}",
                                          portable));
    };
    const std::string lesson = withWords(1, R"({"compute": "k.comp", "groups": 1})");
    writeWith("v[0] = 2u;");
    EXPECT_EQ(run(lesson).passes[0].whyVirtual, "");
    EXPECT_THAT(numbers("v"), Each(2));
    writeWith("v[0] = typo;");
    EXPECT_THAT(refusal(lesson), StartsWith("k.comp:5:"));
    writeWith("#error needs subgroups");
    EXPECT_THAT(run(lesson).passes[0].whyVirtual, HasSubstr("#error needs subgroups"));
    writeWith("v[0] = 2u;");
    run(withWords(1, R"({"compute": "k.comp", "groups": 1, "when": "device.subgroups"})"));
    EXPECT_THAT(numbers("v"), Each(1));
}

TEST_F(Fallback, TakesAFrameAgainFromItsStartingState) {
    writeKernel("tick.comp", "buffer B { uint v[]; }; void main() { v[0]++; }");
    writeKernel("k.comp",
                "buffer B { uint v[]; }; void main() { for (uint i = 0u; i < 30000u * v[0]; ++i) v[1]++; }");
    request.guard = false;
    run(R"("resources": {"v": {"buffer": "uint", "count": 2, "persist": true}},
        "passes": [{"compute": "tick.comp", "groups": 1}, {"compute": "k.comp", "groups": 1}])");
    for (int frame = 1; frame < 4; ++frame)
        runtime.advance({.frame = frame});
    EXPECT_THAT(numbers("v"), ElementsAre(4, 30000 * (1 + 2 + 3 + 4)));
}

TEST_F(Fallback, TakesBuffersAndTexturesPastTheDriversLimits) {
    const std::size_t count = deviceInfo().maxStorageBlockBytes / 4 + 1;
    writeKernel("k.comp", "buffer B { uint big[]; }; buffer C { uint v[]; }; void main() { big[big.length() "
                          "- 1] = 9u; v[0] = big.length(); }");
    write("f.frag", "out float x; void main() { x = gl_FragCoord.x; }");
    const Timings timings = run(fmt::format(R"("resources": {{"big": {{"buffer": "uint", "count": {}}},
        "v": {{"buffer": "uint", "count": 1}}, "wide": {{"texture": "r32f", "size": [20000, 1]}}}},
        "passes": [{{"compute": "k.comp", "groups": 1}}, {{"fragment": "f.frag", "target": "wide"}}])",
                                            count));
    EXPECT_THAT(numbers("v"), Each(count));
    EXPECT_EQ(numbers("wide").back(), 19999.5);
    EXPECT_THAT(timings.passes[0].whyVirtual, HasSubstr("128 MiB"));
}

TEST_F(Fallback, TakesAWholeGraph) {
    write("g.hlsl", R"(RWStructuredBuffer<uint> v; struct R { uint n; };
        [Shader("node")] [NodeLaunch("thread")] void Entry([MaxRecords(1)] NodeOutput<R> Count) {
            ThreadNodeOutputRecords<R> r = Count.GetThreadNodeOutputRecords(1); r.Get().n = 70000; r.OutputComplete(); }
        [Shader("node")] [NodeLaunch("thread")] void Count(ThreadNodeInputRecord<R> r) {
            for (uint i = 0; i < r.Get().n; ++i) InterlockedAdd(v[0], 1); })");
    run(withWords(1, R"({"graph": "g.hlsl"})"));
    EXPECT_THAT(numbers("v"), Each(70000));
}

TEST_F(Fallback, IsNoneForAVertexStage) {
    if (!deviceInfo().cappedLoops)
        GTEST_SKIP() << "this llvmpipe has no cap";
    write("k.vert", "void main() { float x = 0.0;\nfor (int i = 0; i < 70000 + gl_VertexID; ++i) x += "
                    "1.0;\ngl_Position = vec4(x); }");
    request.guard = false;
    EXPECT_THAT(refusal(R"("resources": {"v": {"buffer": "vec4", "count": 3}},
        "passes": [{"vertex": "k.vert", "capture": "v", "draw": {"count": 3}}])"),
                AllOf(StartsWith("k.vert:2:"), HasSubstr("65,535")));
}

} // namespace
} // namespace gpulab::test
