// Bare files with several kernels, macros from outside, or state.
#include "fixture/runtime_fixture.h"
#include "support/expect_error.h"

namespace gpulab::test {
namespace {

using SeveralKernels = RuntimeFixture;

const std::string fillAndTwice = R"(RWStructuredBuffer<uint> v; uint n;
    [numthreads(4, 1, 1)] void Fill(uint i : SV_DispatchThreadID) { v[i] = i + 1; }
    [numthreads(4, 1, 1)] void Twice(uint i : SV_DispatchThreadID) { if (i < n) v[i] *= 2; })";

TEST_F(SeveralKernels, TheFirstRunsAndANoteListsTheRest) {
    EXPECT_EQ(runBare("k.hlsl", fillAndTwice).entries, (Names{"Fill", "Twice"}));
    EXPECT_EQ(numbers("v")[2], 3);
    EXPECT_THAT(messages(), HasSubstr("only Fill runs. The file also has Twice"));
}

TEST_F(SeveralKernels, ChosenOnesRunInOrderAndAreSavedAsPasses) {
    request.entries = {"Fill", "Twice", "Twice"};
    request.params = {{"n", "3"}};
    request.wantsJson = true;
    const std::string json = runBare("k.hlsl", fillAndTwice).bareJson;
    EXPECT_EQ(numbers("v"), (Numbers{4, 8, 12}));
    request = {.path = folder.path("lesson.json"), .unsaved = {{folder.path("lesson.json"), json}}};
    load();
    runtime.advance({});
    EXPECT_EQ(numbers("v"), (Numbers{4, 8, 12}));
}

TEST_F(SeveralKernels, UnityPragmasGiveEachItsMacros) {
    request.entries = {"Second"};
    runBare("k.compute", R"(#pragma kernel First VALUE=1
        #pragma kernel Second VALUE=2
        #pragma multi_compile _ OFF
        #pragma multi_compile ON OTHER
        #include "UnityCG.cginc"
        RWStructuredBuffer<fixed> v;
        #if defined(ON) && !defined(OFF)
        [numthreads(1, 1, 1)] void First() { v[0] = -VALUE; }
        [numthreads(1, 1, 1)] void Second() { v[0] = VALUE * floor(UNITY_PI); }
        #endif)");
    EXPECT_EQ(numbers("v")[0], 6);
}

TEST_F(SeveralKernels, MacrosAndIncludesComeFromOutsideAndACompFileMayBeHlsl) {
    write("lib/base.h", "#define BASE 40");
    request.includeFolders = {folder.path("lib")};
    request.defines = {{"MORE", "2"}};
    runBare("k.comp", R"(#include "base.h"
        RWStructuredBuffer<uint> v;
        [numthreads(1, 1, 1)] uint stray() { return MORE; }
        [numthreads(1, 1, 1)] void main() { v[0] = BASE + stray(); })");
    EXPECT_EQ(numbers("v")[0], 42);
}

TEST_F(SeveralKernels, KeptStateCarriesOutputsToTheirInputs) {
    request.keepsState = true;
    runBare("k.comp", R"(layout(local_size_x = 1) in;
        readonly buffer A { float posIn; }; readonly buffer B { float velIn; };
        writeonly buffer C { float velOut; }; writeonly buffer D { float posOut; }; buffer E { uint steps; };
        void main() { velOut = velIn + 1; posOut = posIn + velIn; ++steps; })");
    for (int frame = 1; frame < 4; ++frame)
        runtime.advance({.frame = frame});
    EXPECT_EQ(numbers("steps"), Numbers{4});
    EXPECT_EQ(numbers("posOut"), Numbers{0 + 1 + 2 + 3});
}

} // namespace
} // namespace gpulab::test
