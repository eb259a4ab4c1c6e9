#include "fixture/runtime_fixture.h"

#include "runtime/devices.h"

#include <cmath>

namespace gpulab::test {
namespace {

class Frames : public RuntimeFixture {
protected:
    Frames() {
        writeKernel("add.comp", "buffer B { uint v[]; }; uniform uint by = 1u;"
                                "void main() { v[gl_GlobalInvocationID.x] += by; }");
    }
};

constexpr const char* persistentCounter =
    R"("resources": {"v": {"buffer": "uint", "data": [10], "persist": true}},
    "passes": [{"compute": "add.comp", "threads": 1}])";

TEST_F(Frames, StartFromTheInitialData) {
    run(R"("resources": {"v": {"buffer": "uint", "count": 3, "fill": "iota"}},
        "passes": [{"compute": "add.comp", "threads": "v.count"}])");
    for (int frame = 1; frame < 4; ++frame) {
        EXPECT_EQ(numbers("v"), (Numbers{1, 2, 3}));
        runtime.advance({frame});
    }
    EXPECT_FALSE(load().continuous);
    runtime.measure({3, 3, 0});
    EXPECT_EQ(numbers("v"), (Numbers{1, 2, 3}));
}

TEST_F(Frames, PersistThroughFramesAndReloadsUntilReset) {
    run(persistentCounter);
    runtime.advance({1});
    EXPECT_EQ(numbers("v"), Numbers{12});
    writeKernel("add.comp", "buffer B { uint v[]; }; void main() { v[0] += 100u; }");
    EXPECT_TRUE(load().continuous);
    runtime.advance({2});
    EXPECT_EQ(numbers("v"), Numbers{112});
    runtime.reset();
    runtime.advance({});
    EXPECT_EQ(numbers("v"), Numbers{110});
    run(replaceAll(persistentCounter, "[10]", "[10, 20]"));
    EXPECT_EQ(numbers("v"), (Numbers{110, 20}));
}

TEST_F(Frames, RepeatsRewindPersistentResources) {
    runtime.setRewindable(true);
    run(persistentCounter);
    runtime.advance({1});
    runtime.repeat({1});
    EXPECT_EQ(runtime.measure({3, 3, 0}).value_or(Timings{}).repeats, 3U);
    EXPECT_EQ(numbers("v"), Numbers{12});
    runtime.advance({2});
    EXPECT_EQ(numbers("v"), Numbers{13});
    EXPECT_FALSE(runtime.measure({3, 3, 0}, [] { return true; }));
}

TEST_F(Frames, OnceRunsAgainOnlyAfterReset) {
    const char* lesson = R"("resources": {"v": {"buffer": "uint", "count": 1, "persist": true}},
        "passes": [{"clear": "v", "value": 50, "once": true}, {"compute": "add.comp", "threads": 1}])";
    EXPECT_EQ(run(lesson).passes[0].runs, 1U);
    EXPECT_EQ(runtime.advance({1}).passes[0].runs, 0U);
    run(lesson);
    EXPECT_EQ(numbers("v"), Numbers{53});
    runtime.reset();
    runtime.advance({});
    EXPECT_EQ(numbers("v"), Numbers{51});
}

TEST_F(Frames, WhatOnceWroteLastsUntilAReload) {
    const char* lesson = R"("params": {"by": {"type": "uint", "value": 7}},
        "resources": {"v": {"buffer": "uint", "count": 1}},
        "passes": [{"compute": "add.comp", "threads": 1, "once": true}])";
    run(lesson);
    EXPECT_EQ(runtime.advance({1}).passes[0].runs, 0U);
    EXPECT_EQ(numbers("v"), Numbers{7});
    request.params["by"] = "9";
    run(lesson);
    EXPECT_EQ(numbers("v"), Numbers{9});
}

TEST_F(Frames, RestoredScratchDoesNotRerunTheSeedOfPersistentState) {
    run(R"("resources": {"v": {"buffer": "uint", "count": 1, "persist": true}, "w": {"buffer": "uint", "count": 1}},
        "passes": [{"clear": ["v", "w"], "value": 50, "once": true},
                   {"compute": "add.comp", "threads": 1}, {"copy": "v", "to": "w"}])");
    runtime.advance({1});
    EXPECT_EQ(numbers("w"), Numbers{52});
}

TEST_F(Frames, WhenFollowsParamsAndFrames) {
    run(R"("params": {"op": {"type": "choice", "options": ["a", "b"]}},
        "resources": {"v": {"buffer": "uint", "count": 1}},
        "passes": [{"compute": "missing.comp", "threads": 1, "when": "op == 'b'"},
                   {"compute": "add.comp", "threads": 1, "when": "frame % 2 == 1"}])");
    EXPECT_TRUE(load().continuous);
    for (int frame = 0; frame < 4; ++frame) {
        runtime.advance({frame});
        EXPECT_EQ(numbers("v")[0], frame % 2);
    }
}

TEST_F(Frames, ClearCopyAndSwap) {
    for (const char* kind : {R"("buffer": "vec2", "count": 2)", R"("texture": "rg32f", "size": [1, 2])"}) {
        run(replaceAll(R"("resources": {"a": {KIND, "fill": "iota"}, "b": {KIND}, "c": {KIND, "fill": 9}},
            "passes": [{"copy": "a", "to": "b"}, {"clear": "a", "value": [5, "2 * 3"]}, {"swap": ["a", "c"]}])",
                       "KIND", kind));
        runtime.advance({1});
        EXPECT_EQ(numbers("a"), (Numbers{9, 9, 9, 9})) << kind;
        EXPECT_EQ(numbers("b"), (Numbers{0, 1, 2, 3})) << kind;
        EXPECT_EQ(numbers("c"), (Numbers{5, 6, 5, 6})) << kind;
    }
}

TEST_F(Frames, DataPassesRefuseResourcesThatDoNotMatch) {
    const std::string resources = R"("resources": {"a": {"buffer": "uint", "count": 2},
        "b": {"buffer": "float", "count": 2}}, "passes": )";
    EXPECT_THAT(refusal(resources + R"([{"copy": "a", "to": "b"}])"),
                AllOf(StartsWith("lesson.json:2"), HasSubstr("does not convert")));
    EXPECT_THAT(refusal(resources + R"([{"swap": ["a", "b"]}])"), HasSubstr("same type and size"));
    EXPECT_THAT(refusal(resources + R"([{"clear": "a", "value": -1}])"), HasSubstr("a uint cannot hold -1"));
    EXPECT_EQ(fault, Fault::Input);
}

TEST_F(Frames, LoopsCountIterationsAndNest) {
    const Timings timings = run(R"("resources": {"v": {"buffer": "uint", "count": 1}},
        "passes": [{"repeat": 4, "passes": [
            {"repeat": "iteration", "passes": [{"compute": "add.comp", "threads": 1, "set": {"by": 100}}]},
            {"compute": "add.comp", "threads": 1, "set": {"by": "1 << iteration"}}]}])");
    EXPECT_EQ(numbers("v"), Numbers{600 + 15});
    Numbers runs;
    for (const PassTiming& pass : timings.passes)
        runs.push_back(pass.runs);
    EXPECT_EQ(runs, (Numbers{4, 6, 6, 4}));
    EXPECT_NEAR(timings.passes[0].ms, timings.passes[2].ms + timings.passes[3].ms, 1e-9);
    EXPECT_EQ(timings.passes[3].bytes, 4 * (4 + 4));
}

TEST_F(Frames, LoopsHandDownTheirSettings) {
    writeKernel("scale.comp", "buffer B { uint v[]; }; void main() { v[0] *= uint(K); }");
    run(R"("resources": {"w": {"buffer": "uint", "count": 1}},
        "passes": [{"repeat": 1, "bind": {"v": "w"}, "set": {"by": 3}, "defines": {"K": 10}, "passes": [
            {"compute": "add.comp", "threads": 1}, {"passes": [{"compute": "scale.comp", "threads": 1}]},
            {"compute": "add.comp", "threads": 1, "set": {"by": 4}}]}])");
    EXPECT_EQ(numbers("w"), Numbers{34});
    EXPECT_EQ(messages(), "");
}

TEST_F(Frames, UntilIsReadBackEverySoOften) {
    const auto stopsAt = [&](const std::string& keys) {
        run(R"("resources": {"v": {"buffer": "uint", "data": [0, 100]}}, "passes": [{"repeat": 20, )" + keys +
            R"(, "passes": [{"compute": "add.comp", "threads": 2}]}])");
        return numbers("v")[0];
    };
    EXPECT_EQ(stopsAt(R"("until": "v >= 5")"), 5);
    EXPECT_EQ(stopsAt(R"("until": "v[1] >= 105", "every": 4)"), 8);
    EXPECT_EQ(stopsAt(R"("until": "v == 999")"), 20);
}

TEST_F(Frames, ProbesKeepEarlierMoments) {
    run(R"("resources": {"v": {"buffer": "uint", "count": 1}},
        "passes": [{"name": "loop", "repeat": 5, "passes": [{"compute": "add.comp", "threads": 1}]}, {"clear": "v"}])");
    const std::vector<Probe> probes{{"v", "add", 1}, {"v", "loop", 2}, {"v", "add"}, {"v", "add", 7}};
    EXPECT_TRUE(runtime.setProbes(probes));
    EXPECT_FALSE(runtime.setProbes(probes));
    runtime.repeat({});
    runtime.measure({2, 2, 0});
    EXPECT_EQ(numbers("v", "add", 1), Numbers{2});
    EXPECT_EQ(numbers("v", "loop", 2), Numbers{3});
    EXPECT_EQ(numbers("v", "add"), Numbers{5});
    EXPECT_EQ(numbers("v"), Numbers{0});
    EXPECT_THROW(numbers("v", "add", 7), Error);
}

TEST_F(Frames, AFailedReloadKeepsTheOldBuild) {
    run(persistentCounter);
    writeKernel("add.comp", "#include \"later.glsl\"\nvoid main() {}");
    EXPECT_THAT(refusal(persistentCounter), AllOf(StartsWith("add.comp:1"), HasSubstr("later.glsl")));
    EXPECT_EQ(fault, Fault::Kernel);
    EXPECT_TRUE(contains(report.watched, folder.path("later.glsl")));
    writeKernel("add.comp", "buffer B { uint w[]; }; void main() { w[0] = 1u; }");
    EXPECT_THAT(refusal(replaceAll(persistentCounter, "true", "false")), HasSubstr("no resource called"));
    EXPECT_THAT(refusal("oops"), HasSubstr("invalid JSON"));
    runtime.advance({1});
    EXPECT_EQ(numbers("v"), Numbers{12});
}

TEST_F(Frames, SolutionsAndUnsavedTextReplaceFiles) {
    const char* lesson = R"("resources": {"v": {"buffer": "uint", "count": 1}},
        "passes": [{"compute": "k.comp", "threads": 1}])";
    writeKernel("k.comp", "#include \"n.glsl\"\nbuffer B { uint v[]; }; void main() { v[0] = N; }");
    write("n.glsl", "#define N 1u");
    write("solution/n.glsl", "#define N 2u");
    request.unsaved[folder.path("n.glsl")] = "#define N 3u";
    run(lesson);
    EXPECT_EQ(numbers("v"), Numbers{3});
    request.solution = true;
    run(lesson);
    EXPECT_EQ(numbers("v"), Numbers{2});
}

TEST_F(Frames, InputFilesSetSizesAndAreReadAgainWhenTheyChange) {
    const char* lesson = R"("resources": {"w": {"buffer": "uint", "count": "v.count * 2"},
        "v": {"buffer": "uint", "count": 99}}, "passes": [{"compute": "add.comp", "threads": "v.count"}])";
    request.inputs["v"] = folder.write("in.csv", "4\n5\n");
    run(lesson);
    EXPECT_EQ(numbers("v"), (Numbers{5, 6}));
    EXPECT_EQ(numbers("w").size(), 4U);
    write("in.csv", "7\n8\n");
    run(lesson);
    EXPECT_EQ(numbers("v"), (Numbers{8, 9}));
}

TEST_F(Frames, RandomFillsAreSeededAndInRange) {
    run(R"("resources": {"a": {"buffer": "int", "count": 500, "fill": "random", "range": [-2, 3], "seed": 1},
        "b": {"buffer": "int", "count": 500, "fill": "random", "range": [-2, 3], "seed": 1},
        "c": {"buffer": "int", "count": 500, "fill": "random", "range": [-2, 3], "seed": 2}}, "passes": [])");
    const Numbers a = numbers("a");
    EXPECT_EQ(a, numbers("b"));
    EXPECT_NE(a, numbers("c"));
    EXPECT_EQ(*std::min_element(a.begin(), a.end()), -2);
    EXPECT_EQ(*std::max_element(a.begin(), a.end()), 2);
}

TEST_F(Frames, RandomFloatsNeverRoundUpToTheirBound) {
    // Floats are 1 apart here, so an eighth of the numbers lie nearest to the bound.
    run(R"("resources": {"a": {"buffer": "float", "count": 500, "fill": "random", "range": [10000000, 10000004]}},
        "passes": [])");
    const Numbers a = numbers("a");
    EXPECT_EQ(*std::min_element(a.begin(), a.end()), 10000000);
    EXPECT_EQ(*std::max_element(a.begin(), a.end()), 10000003);
}

TEST_F(Frames, ASeedThatFollowsTheFrameIsAWarning) {
    run(R"("resources": {"a": {"buffer": "int", "count": 5, "fill": "random", "seed": "frame"}}, "passes": [])");
    EXPECT_THAT(messages(), AllOf(StartsWith("lesson.json:1:"), HasSubstr("warning: the seed is read once")));
}

TEST_F(Frames, ImpossibleResourcesAreRefusedByName) {
    const auto refused = [&](const std::string& resource) {
        return refusal("\"passes\": [],\n\"resources\": {\"v\": {" + resource + "}}");
    };
    const auto says = [](const char* cause) { return AllOf(StartsWith("lesson.json:2:"), HasSubstr(cause)); };
    EXPECT_THAT(refused(R"("buffer": "uint", "count": "v.count")"), says("depends on itself"));
    EXPECT_THAT(refused(R"("buffer": "struct", "count": "v.count")"), says("no kernel has a block"));
    EXPECT_THAT(refused(R"("buffer": "uint", "count": 0)"), says("must be from 1"));
    EXPECT_THAT(refused(R"("buffer": "vec4", "count": 1e9)"), says("the limit for one resource"));
    EXPECT_THAT(refused(R"("buffer": "uint", "count": "frame + 1")"), says("cannot depend on time"));
    EXPECT_THAT(refused(R"("buffer": "flaot", "count": 1)"), says("did you mean 'float'"));
    EXPECT_THAT(refused(R"("buffer": "uint", "count": 1, "data": [1, 2])"), says("has 2 numbers"));
    EXPECT_THAT(refused(R"("texture": "rgba9")"), says("did you mean 'rgba8'"));
    EXPECT_THAT(refused(R"("texture": "rgba8", "file": "no.png")"), says("cannot find the file"));
}

TEST_F(Frames, MeasuringThePeakRateLeavesTheLessonAlone) {
    run(persistentCounter);
    const PeakRate peak = measurePeakRate(devices().chosen());
    EXPECT_TRUE(std::isnormal(peak.read) && std::isnormal(peak.copy));
    runtime.advance({1});
    EXPECT_EQ(numbers("v"), Numbers{12});
}

} // namespace
} // namespace gpulab::test
