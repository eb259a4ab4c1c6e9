#include "base/json.h"
#include "child.h"
#include "worker/sim_run.h"

#include <gmock/gmock.h>

namespace gpulab::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

/// Reverses each group's values. The write is line 3, and the read line 5.
std::string reversingKernel(const std::string& between) {
    return "layout(local_size_x = 4) in; buffer D { uint data[]; }; shared uint tile[4];\n"
           "void main() { uint i = gl_GlobalInvocationID.x, t = gl_LocalInvocationIndex;\n"
           "tile[t] = data[i];\n" +
           between + "\ndata[i] = tile[3u - t];\n}\n";
}

class SanitizeCommand : public testing::Test {
protected:
    SanitizeCommand() {
        home.write("l/lesson.json", R"({"format": 1,
  "params": {"n": {"type": "uint", "value": 8}, "show": {"type": "bool"}},
  "resources": {"data": {"buffer": "uint", "count": "n", "fill": "iota"},
                "picture": {"texture": "rgba8", "size": [2, 2]}},
  "passes": [{"compute": "k.comp", "threads": "n"},
             {"vertex": "show.vert", "fragment": "show.frag", "target": "picture", "draw": {"count": 3}, "when": "show"}],
  "tasks": [{"id": "clean", "title": "C", "check": {"clean": true, "compare": "data"}},
            {"id": "drawn", "title": "D", "check": {"clean": true, "set": {"show": true}}},
            {"id": "lax", "title": "L", "check": {"clean": true, "compare": "picture", "cases": [{"clean": false}]}}]
})");
        home.write("l/k.comp", reversingKernel(""));
        home.write("l/solution/k.comp", reversingKernel("barrier();"));
        home.write("l/show.vert", "void main() { gl_Position = vec4(0, 0, 0, 1); }");
        home.write("l/show.frag", "out vec4 colour; void main() { colour = vec4(1); }");
    }

    Outcome gpulab(const std::string& arguments) const {
        return runToEnd(
            split(std::string(GPULAB_BINARY) + "|" + replaceAll(arguments, " ", "|") + "|--device|software",
                  '|'),
            home.path());
    }

    /// Each group first counts for a while.
    void writeSlowKernel() const {
        home.write(
            "l/k.comp",
            reversingKernel(
                "uint x = i; for (uint k = 0u; k < 5000u; ++k) x = x * 3u + k; if (x == 1u) tile[t] = x;"));
    }

    TempFolder home;
};

TEST_F(SanitizeCommand, AFindingNamesBothAccessesAndGivesStatus1) {
    const Outcome racy = gpulab("run l --sanitize --json");
    EXPECT_EQ(racy.status, 1);
    EXPECT_THAT(racy.err, AllOf(HasSubstr("k.comp:5: error: race"), HasSubstr("k.comp:3: note"),
                                HasSubstr("1 finding")));
    const Json report = Json::parse(racy.out, "stdout").require("sanitizer");
    EXPECT_FALSE(report.boolAt("clean", true));
    EXPECT_EQ(report.require("findings").list().at(0).require("accesses").list().size(), 2U);

    const Outcome solved = gpulab("run l --solution --sanitize --print data");
    EXPECT_EQ(solved.status, 0);
    EXPECT_THAT(solved.err, HasSubstr("pass 'k': checked 2 groups"));
    EXPECT_EQ(replaceAll(solved.out, " ", ""), "[3,2,1,0,7,6,5,4]\n");
}

TEST_F(SanitizeCommand, SaysWhatItLeftOut) {
    const Outcome part = gpulab("run l --solution --sanitize --max-groups 1 --set show=true --json");
    EXPECT_EQ(part.status, 0);
    EXPECT_THAT(part.err, AllOf(HasSubstr("checked 1 of 2 groups"), HasSubstr("pass 'show': not checked")));
    EXPECT_FALSE(Json::parse(part.out, "stdout").require("sanitizer").boolAt("clean", true));
    EXPECT_EQ(gpulab("run l --first-nan").status, 2);
    EXPECT_EQ(gpulab("run l --sanitize --max-groups 0").status, 2);

    home.write("l/k.comp", "this does not compile");
    const Outcome broken = gpulab("run l --sanitize");
    EXPECT_EQ(broken.status, 1);
    EXPECT_THAT(broken.err, testing::Not(HasSubstr("sanitizer:")));
}

TEST_F(SanitizeCommand, AKernelThatWouldCrashTheDriverIsExplained) {
    home.write("l/k.comp", reversingKernel("tile[t + 400000000u * i] = 1u; barrier();"));
    const Outcome outcome = gpulab("run l --sanitize");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err,
                AllOf(HasSubstr("k.comp:4: error: out of bounds"), testing::Not(HasSubstr("crashed"))));
}

TEST_F(SanitizeCommand, ATaskCanRequireACleanRun) {
    const Outcome racy = gpulab("check l");
    EXPECT_EQ(racy.status, 1);
    EXPECT_THAT(racy.out, AllOf(HasSubstr("k.comp:5: race"), HasSubstr("1 of 3 passed, 2 failed")));
    const Outcome solved = gpulab("check l --solution");
    EXPECT_EQ(solved.status, 0);
    EXPECT_THAT(solved.out, AllOf(HasSubstr("3 of 3 passed"), HasSubstr("pass 'show': not checked")));
}

TEST_F(SanitizeCommand, ALongRunTellsItsProgressAndACancelKeepsItsFindings) {
    writeSlowKernel();
    Job job{.load = {.path = home.path("l"), .params = {{"n", "4000000"}}}, .simulation = SimRequest{}};
    SimRun run(job, "software");
    ASSERT_TRUE(eventually([&] { return run.poll(0.05) && (run.progress() > 0 || !run.running()); }));
    EXPECT_THAT(run.step(), HasSubstr("of 1,000,000"));
    ASSERT_TRUE(run.running());

    run.cancel();
    while (run.running())
        run.poll(0.05);
    EXPECT_TRUE(run.simulation().cancelled);
    EXPECT_EQ(run.simulation().report.findings.size(), 1U);
    EXPECT_EQ(run.simulation().report.coverage.at(0).state, sim::Coverage::State::Partial);
}

TEST_F(SanitizeCommand, AComputePassThatWasNotCheckedGivesStatus4UnlessTheUserChoseSo) {
    EXPECT_EQ(gpulab("run l --solution --sanitize --set n=64 --max-groups 2").status, 0);
    EXPECT_EQ(gpulab("run l --solution --sanitize --set show=true").status, 0);
    home.write("l/k.comp", "#extension GL_ARB_shader_clock : require\n" +
                               reversingKernel("barrier(); if (clock2x32ARB().x == 7u) data[i] = 0u;"));
    for (const char* command : {"run l --sanitize --json", "check l --task clean --json"}) {
        const Outcome outcome = gpulab(command);
        EXPECT_EQ(outcome.status, 4) << outcome.err;
        EXPECT_FALSE(Json::parse(outcome.out, "stdout").boolAt("ok", true));
    }
}

TEST_F(SanitizeCommand, ACrashIsRunAgainToNameItsLine) {
    home.write("l/k.comp", reversingKernel("tile[data[i] * 100000000u + 100000000u] = 1u; barrier();"));
    const Outcome run = gpulab("run l");
    if (run.status == 0)
        GTEST_SKIP() << "this driver survives the index";
    EXPECT_THAT(run.err, AllOf(HasSubstr("k.comp:4: error: out of bounds"), HasSubstr("crashed")));
    EXPECT_THAT(gpulab("check l --task lax").out, HasSubstr("k.comp:4: out of bounds"));
}

TEST_F(SanitizeCommand, SavingTwiceToOnePathIsRefusedAndSavingOverAnInputSaysSo) {
    const Outcome twice = gpulab("run l --save data=a.csv --save picture=./a.csv");
    EXPECT_EQ(twice.status, 2);
    EXPECT_THAT(twice.err, HasSubstr("both 'data' and 'picture'"));
    EXPECT_EQ(gpulab("run l --save data=a.csv").err, "");
    EXPECT_THAT(gpulab("run l --input data=a.csv --save data=./a.csv").err,
                HasSubstr("was an input of the run"));
}

TEST_F(SanitizeCommand, CompileAndRunAgree) {
    const std::string start = "layout(local_size_x = 1) in; buffer O { float o[]; };\n";
    for (const auto& [text, status] : std::map<std::string, int>{
             {"layout(constant_id = 0) const int n = 2; void main() { o[0] = float(n); }", 0},
             {"uniform sampler2DMS t; void main() { o[0] = texelFetch(t, ivec2(0), 0).x; }", 1},
             {"float f(float x) { return x > 0.0 ? f(x - 1.0) : x; } void main() { o[0] = f(o[1]); }", 1}}) {
        home.write("a.comp", start + text);
        EXPECT_EQ(gpulab("run a.comp").status, status) << text;
        EXPECT_EQ(runToEnd({GPULAB_BINARY, "compile", "a.comp"}, home.path()).status, status) << text;
    }
}

} // namespace
} // namespace gpulab::test
