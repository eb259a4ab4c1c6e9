#include "device/device.h"
#include "fixture/runtime_fixture.h"

namespace gpulab::test {
namespace {

class OpenCl : public RuntimeFixture {
protected:
    void SetUp() override {
        static const bool available = openOpenCl("") != nullptr;
        if (!available)
            GTEST_SKIP() << "no OpenCL device";
    }

    static const PassTiming& copiesOf(const Timings& timings) { return timings.passes.back(); }
};

TEST_F(OpenCl, BindsPointersVectorsLocalMemoryDefinesAndIncludes) {
    write("twice.h", "typedef float real;\nreal twice(real x) { return FACTOR * x; }\n");
    write("k.cl", R"(#include "twice.h"
kernel void other(global int* unused) {}
kernel void reverse(global const real* in, global real* out, local real* tile, int3 shift, real scale, uchar small) {
    int me = get_local_id(0);
    tile[me] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = twice(tile[3 - me]) * scale + shift.x * shift.z + small;
})");
    run(R"("params": {"scale": {"type": "float", "value": 0.5}, "shift": {"type": "ivec3", "value": [-10, 0, 3]}},
        "resources": {"values": {"buffer": "float", "count": 8, "fill": "iota"}, "out": {"buffer": "float", "count": 8}},
        "passes": [{"compute": "k.cl", "entry": "reverse", "threads": 7, "group": 4, "local": {"tile": 16},
                    "defines": {"FACTOR": 2}, "bind": {"in": "values"}, "set": {"small": 130}}])");
    EXPECT_EQ(numbers("out"), (Numbers{103, 102, 101, 100, 107, 106, 105, 104}));
    EXPECT_EQ(messages(), "");
}

TEST_F(OpenCl, TakesTexturesAsImagesAndAsPointersFromTheTopLeft) {
    write("k.cl", R"(
kernel void paint(global float4* first) {
    int x = get_global_id(0), y = get_global_id(1);
    first[y * 3 + x] = (float4)(x, y, 0, 1);
}
kernel void shade(read_only image2d_t first, write_only image2d_t second) {
    const sampler_t exact = CLK_NORMALIZED_COORDS_FALSE | CLK_FILTER_NEAREST;
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    float4 texel = read_imagef(first, exact, at);
    write_imagef(second, at, (float4)(texel.x + 10 * texel.y));
})");
    run(R"("resources": {"first": {"texture": "rgba32f", "size": [3, 2]}, "second": {"texture": "r32f", "size": [3, 2]}},
        "passes": [{"compute": "k.cl", "entry": "paint", "threads": [3, 2]}, {"compute": "k.cl", "entry": "shade", "threads": [3, 2]}])");
    EXPECT_EQ(numbers("second"), (Numbers{0, 1, 2, 10, 11, 12}));
}

TEST_F(OpenCl, MixesWithGlAndCopiesOnlyWhatTheOtherSideNeeds) {
    if (deviceInfo().isVirtual)
        GTEST_SKIP() << "both languages run on one device";
    write("k.cl", "kernel void add(global uint* a, global const uint* input) { a[get_global_id(0)] += "
                  "input[get_global_id(0)]; }");
    writeKernel("triple.comp",
                "buffer A { uint a[]; }; readonly buffer I { uint given[]; };\n"
                "void main() { uint i = gl_GlobalInvocationID.x; a[i] = a[i] * 3u + given[i]; }");
    const std::string resources =
        R"("resources": {"a": {"buffer": "uint", "data": [1, 2]}, "b": {"buffer": "uint", "count": 2},
        "input": {"buffer": "uint", "data": [10, 20]}},)";
    run(resources +
        R"("passes": [{"compute": "k.cl", "threads": 2}, {"compute": "triple.comp", "threads": 2, "bind": {"given": "input"}},
                                  {"compute": "k.cl", "threads": 2}, {"compute": "k.cl", "threads": 2}])");
    // In later frames the unchanged input is on both sides, so only `a` crosses: there and back.
    EXPECT_EQ(copiesOf(runtime.advance({1})).runs, 2U);
    EXPECT_EQ(numbers("a"), (Numbers{(1 + 10) * 3 + 10 + 20, (2 + 20) * 3 + 20 + 40}));

    run(resources +
        R"("passes": [{"compute": "k.cl", "threads": 2}, {"compute": "triple.comp", "threads": 2, "bind": {"given": "input", "a": "b"}}])");
    EXPECT_EQ(copiesOf(runtime.advance({1})).runs, 0U);
    EXPECT_EQ(numbers("a"), (Numbers{11, 22}));
    EXPECT_EQ(numbers("b"), (Numbers{10, 20}));
}

TEST_F(OpenCl, DataPassesLoopsIndirectWorkAndPersistenceWorkThere) {
    write("k.cl", R"(kernel void next(global const int* from, global int* to, global int* total) {
    to[0] = from[0] + 1;
    atomic_inc(total);
})");
    const Timings timings =
        run(R"("resources": {"from": {"buffer": "int", "count": 1}, "to": {"buffer": "int", "count": 1},
            "kept": {"buffer": "int", "count": 1}, "total": {"buffer": "int", "count": 1, "persist": true},
            "grid": {"buffer": "uint", "data": [3, 2, 1]}},
        "passes": [{"clear": "from", "value": 5},
            {"name": "grow", "repeat": 100, "until": "from[0] == 9",
             "passes": [{"compute": "k.cl", "indirect": "grid", "group": 2}, {"swap": ["from", "to"]}]},
            {"copy": "from", "to": "kept"}])");
    EXPECT_EQ(timings.passes[1].runs, 4U);
    EXPECT_GT(timings.passes[2].ms, 0);
    runtime.setProbes({{"from", "grow", 1}});
    runtime.advance({1});
    EXPECT_EQ(numbers("from", "grow", 1), Numbers{7});
    EXPECT_EQ(numbers("kept"), Numbers{9});
    EXPECT_EQ(numbers("total"), Numbers{2 * 4 * 12});
}

TEST_F(OpenCl, ErrorsNameTheUsersFileLineAndCause) {
    const std::string lesson =
        R"("resources": {"a": {"buffer": "uint", "count": 1}}, "passes": [{"compute": "k.cl", "threads": 1, "defines": {"X": 1})";
    write("part.h", "\nint f() { return nope; }");
    write("k.cl", "#include \"part.h\"\nkernel void k(global uint* a) { for (;;) a[0] = f(); }");
    EXPECT_THAT(refusal(lesson + "}]"), AllOf(StartsWith("part.h:2:18: error:"), HasSubstr("nope")));
    EXPECT_EQ(fault, Fault::Kernel);

    write("k.cl", "kernel void first(global uint* a,\n int size) {}\nkernel void second(global uint* a,\n "
                  "local int* size) {}");
    EXPECT_THAT(refusal(lesson + "}]"), HasSubstr("needs an \"entry\": first, second"));
    EXPECT_THAT(refusal(lesson + R"(, "entry": "frist"}])"), HasSubstr("did you mean 'first'?"));
    EXPECT_THAT(refusal(lesson + R"(, "entry": "first"}])"),
                StartsWith("k.cl:2:6: error: nothing gives 'size' a value"));
    EXPECT_THAT(refusal(lesson + R"(, "entry": "second"}])"),
                StartsWith("k.cl:4:13: error: the pass must give the size"));
    EXPECT_THAT(refusal(lesson + R"(, "entry": "second", "local": {"size": 1e9}}])"),
                HasSubstr("of local memory"));

    write("k.cl",
          "#if !X\ntypedef int T;\n#else\ntypedef float T;\n#endif\nkernel void k(global T* a, T size) {}");
    EXPECT_EQ(refusal(lesson + R"(, "set": {"size": 1}}])"), "it ran");
}

TEST_F(OpenCl, TheGuardKeepsResultsAndReachesIntoFunctionsAndMacros) {
    write("k.cl", R"(#define TIMES(i, n) for (int i = 0; i < n; i++)
#define SUM(n) triangle(n)
int one(void);
inline int triangle(int n) { int total = 0; TIMES(i, n) total += i + one(); return total; }
int one(void) { int i = 0; do i++; while (i < 1); return i; }
kernel __attribute__((reqd_work_group_size(2, 1, 1))) void k(global int* a) {
    local int shared[2];
    int me = get_local_id(0);
    shared[me] = 0;
    #pragma unroll
    for (int turn = 0; turn < 3; turn++) {
        barrier(CLK_LOCAL_MEM_FENCE);
        shared[me] += SUM(4 + me);
    }
    a[me] = shared[me];
})");
    const Timings timings = run(
        R"("resources": {"a": {"buffer": "int", "count": 2}}, "passes": [{"compute": "k.cl", "groups": 1}])");
    EXPECT_EQ(timings.guarded, !deviceInfo().isVirtual) << messages();
    EXPECT_EQ(numbers("a"), (Numbers{30, 45}));
}

// These loops would end by themselves within seconds on a GPU, so that a failing guard hangs no card.
TEST_F(OpenCl, TheGuardStopsLongLoopsAndNamesTheirLine) {
    write("k.cl", R"(float churn(float x, uint turns) {
    for (uint i = 0; i < turns; i++)
        x = sqrt(x + 2.0f);
    return x;
}
kernel void plain(global float* a, uint turns) {
    for (int i = 0; i < 2; i++)
        a[get_global_id(0)] = churn(a[get_global_id(0)], turns);
}
kernel void together(global float* a, uint turns) {
    for (uint i = 0; i < turns; i++) {
        a[get_global_id(0)] = churn(a[get_global_id(0)], 4);
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
})");
    const auto lesson = [](const char* entry, int turns) {
        return fmt::format(R"("resources": {{"a": {{"buffer": "float", "count": 256}}}},
            "passes": [{{"compute": "k.cl", "entry": "{}", "threads": 256, "group": 64, "set": {{"turns": {}}}}}])",
                           entry, turns);
    };
    const bool gpu = !openOpenCl("")->info().software;
    EXPECT_THAT(refusal(lesson("plain", gpu ? 50'000'000 : INT32_MAX)),
                AllOf(StartsWith("k.cl:2:"), HasSubstr("did not end in pass 'plain'")));
    EXPECT_THAT(refusal(lesson("together", gpu ? 10'000'000 : INT32_MAX)), StartsWith("k.cl:11:"));
    run(lesson("plain", 100));
    EXPECT_NEAR(numbers("a")[255], 2, 1e-5);
}

// `step` and `length` are also built-in functions, which PoCL renames.
TEST_F(OpenCl, ABareFileGetsBuffersAndParams) {
    request.params["gain"] = "3";
    runBare("k.cl", "kernel void step(global const float* in, global float* out, float gain, int length) {\n"
                    "int i = get_global_id(0); out[i] = in[length - 1 - i] * gain; }");
    EXPECT_EQ(numbers("out").front(), 1023 * 3);
    EXPECT_EQ(numbers("out").back(), 0);
}

} // namespace
} // namespace gpulab::test
