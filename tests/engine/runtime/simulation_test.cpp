#include "runtime/debug/simulation.h"

#include "base/scope_exit.h"
#include "fixture/runtime_fixture.h"
#include "runtime/check/check.h"
#include "runtime/devices.h"
#include "support/expect_error.h"

namespace gpulab::test {
namespace {

using SimKind = sim::FindingKind;
using Covered = sim::Coverage::State;
using SimGoal = SimRequest::Goal;

/// `body` starts on line 3.
std::string simulatedGlsl(const std::string& body) {
    return "layout(local_size_x = 4) in; buffer D { uint data[]; }; shared uint tile[4]; uniform uint zero;\n"
           "void main() { uint i = gl_GlobalInvocationID.x, t = gl_LocalInvocationIndex;\n" +
           body + "\n}\n";
}

constexpr const char* simulatedHlslGlobals =
    "RWStructuredBuffer<uint> data; groupshared uint tile[4]; uint zero; ";

std::string simulatedHlsl(const std::string& body, const std::string& globals = simulatedHlslGlobals) {
    return globals +
           "\n[numthreads(4, 1, 1)] void main(uint i : SV_DispatchThreadID, uint t : SV_GroupIndex) {\n" +
           replaceAll(body, "barrier", "GroupMemoryBarrierWithGroupSync") + "\n}\n";
}

std::string simulatedNode(const std::string& body) {
    return replaceAll(simulatedHlsl(body), "[numthreads(4, 1, 1)] void main",
                      "[Shader(\"node\")] [NodeDispatchGrid(2, 1, 1)] [numthreads(4, 1, 1)] void Entry");
}

/// The producer's `fill` is line 5, and the consumer reads both fields on line 9.
std::string recordGraph(const std::string& fill) {
    return R"(RWStructuredBuffer<uint> data; struct Job { uint slot; uint cost; };
[Shader("node")] [NodeDispatchGrid(2, 1, 1)] [numthreads(4, 1, 1)]
void Entry(uint i : SV_DispatchThreadID, [MaxRecords(4)] NodeOutput<Job> Work) {
    ThreadNodeOutputRecords<Job> sent = Work.GetThreadNodeOutputRecords(1);
)" + fill + R"(
    sent.OutputComplete(); }
[Shader("node")] [NodeLaunch("thread")]
void Work(ThreadNodeInputRecord<Job> job) {
    data[job.Get().slot] = job.Get().cost;
})";
}

class Simulated : public RuntimeFixture {
protected:
    static std::string lessonOf(const std::string& passes, const std::string& resources = "") {
        return R"("params": {"zero": {"type": "uint", "value": 0}}, "resources": {)" + resources +
               R"("data": {"buffer": "uint", "count": 8}}, "passes": [)" + passes + "]";
    }
    static std::string passOf(const std::string& file) {
        return file == "g.hlsl" ? R"({"graph": "g.hlsl"})"
                                : R"({"compute": ")" + file + R"(", "threads": 8})";
    }

    const SimResult& simulate(const std::string& keys, const SimRequest& asked = {},
                              Simulation::Listener listener = {}) {
        runtime.setSimulation(&simulation.emplace(asked, devices(), std::move(listener)));
        writeLesson(keys);
        load();
        runtime.reset();
        try {
            runtime.advance({});
        } catch (const SimulationEnded&) {
            simulation->endEarly("stopped");
        }
        return simulation->result();
    }
    const sim::SanitizerReport& sanitize(const std::string& file, const std::string& text,
                                         const SimRequest& asked = {}) {
        write(file, text);
        return simulate(lessonOf(passOf(file)), asked).report;
    }

    std::optional<Simulation> simulation;
    const std::vector<std::pair<std::string, std::function<std::string(const std::string&)>>> languages{
        {"k.comp", simulatedGlsl},
        {"k.hlsl", [](const std::string& body) { return simulatedHlsl(body); }},
        {"g.hlsl", simulatedNode}};
};

TEST_F(Simulated, EachFaultIsFoundAtItsLineInEachLanguage) {
    const std::tuple<const char*, SimKind, int, const char*> faults[] = {
        {"data[i + 1u] = i;", SimKind::OutOfBounds, 3, "data[8]"},
        {"tile[t] = i; barrier();\ndata[i] = tile[t + 1u];", SimKind::OutOfBounds, 4, "tile[4]"},
        {"tile[t] = i + 1u;\ndata[i] = tile[3u - t];", SimKind::Race, 4, "tile[3]"},
        {"if (t == 0u) data[0] = i + 1u;", SimKind::Race, 3, "data[0]"},
        {"if (t < 3u) tile[t] = i; barrier();\ndata[i] = tile[t];", SimKind::Unwritten, 4, "tile[3]"},
        {"data[i] = i;\nif (t < 2u) barrier();", SimKind::DivergentBarrier, 4, ""},
        {"data[i] = 7u / zero;", SimKind::DivisionByZero, 3, ""},
        {"data[i] = sqrt(-1.0 - float(i)) > 0.0 ? 1u : 0u;", SimKind::Nan, 3, ""}};
    for (const auto& [file, wrap] : languages)
        for (const auto& [body, kind, line, element] : faults) {
            SCOPED_TRACE(file + ": " + body);
            const sim::SanitizerReport& found = sanitize(file, wrap(body), {.firstNan = true});
            ASSERT_EQ(found.findings.size(), 1U) << summary(found);
            EXPECT_EQ(found.findings[0].kind, kind);
            EXPECT_EQ(found.findings[0].where().line, line);
            EXPECT_EQ(found.findings[0].where().file, folder.path(file));
            EXPECT_EQ(found.findings[0].element, element);
            EXPECT_TRUE(found.complete());
        }
}

TEST_F(Simulated, ACorrectKernelIsCleanAndItsResultsAreKept) {
    for (const auto& [file, wrap] : languages) {
        EXPECT_TRUE(sanitize(file, wrap("tile[t] = i; barrier(); data[i] += tile[3u - t];")).clean()) << file;
        EXPECT_EQ(numbers("data"), (Numbers{3, 2, 1, 0, 7, 6, 5, 4})) << file;
        const sim::SanitizerReport& declared = sanitize(file, wrap("data[0] = i; // gpulab: race"));
        EXPECT_TRUE(declared.clean() && declared.intendedRaces.size() == 1) << file;
    }
}

TEST_F(Simulated, HlslFindingsUseHlslNamesAndElements) {
    EXPECT_EQ(sanitize("k.hlsl", simulatedHlsl("input[t + 1] = 1;", "groupshared uint input[4];"))
                  .findings.at(0)
                  .element,
              "input[4]");
    EXPECT_THAT(sanitize("k.hlsl", simulatedHlsl("data.Store(4 * i + 4, 1);", "RWByteAddressBuffer data;"))
                    .findings.at(0)
                    .message,
                HasSubstr("byte 32"));

    const std::string points = "struct P { float3 at; }; RWStructuredBuffer<P> points;";
    const std::string keys = lessonOf(passOf("k.hlsl"), R"("points": {"buffer": "struct", "count": 8},)");
    write("k.hlsl", simulatedHlsl("points[5].at.y = i + 1;", points));
    EXPECT_EQ(simulate(keys).report.findings.at(0).element, "points[5].at.y");
    write("k.hlsl", simulatedHlsl("points[i + 1].at.x = 1;", points));
    EXPECT_THAT(simulate(keys).report.findings.at(0).message, HasSubstr("element 8"));
}

TEST_F(Simulated, ARecordsUnwrittenFieldIsFoundInTheNodeThatReadsIt) {
    EXPECT_TRUE(sanitize("g.hlsl", recordGraph("sent.Get().slot = i; sent.Get().cost = 10 * i;")).clean());
    EXPECT_EQ(numbers("data"), (Numbers{0, 10, 20, 30, 40, 50, 60, 70}));

    const sim::Finding finding = sanitize("g.hlsl", recordGraph("sent.Get().slot = i;")).findings.at(0);
    EXPECT_EQ(finding.kind, SimKind::Unwritten);
    EXPECT_EQ(finding.where().line, 9);
    EXPECT_THAT(finding.element, AllOf(StartsWith("Job["), HasSubstr("].cost")));
    EXPECT_EQ(simulation->result().foundIn.at(0), (DispatchId{"g", 0, "Work", 1}));

    // The driver runs a producer that is checked only in part, so its records count as written.
    EXPECT_THAT(
        sanitize("g.hlsl", recordGraph("sent.Get().slot = i; sent.Get().cost = i;"), {.mostGroups = 1})
            .findings,
        testing::IsEmpty());
}

/// Entry starts Left and Right, whose bodies are lines 6 and 8, and Right starts Last, on line 10.
std::string siblingGraph(const std::string& left, const std::string& right, const std::string& last = "") {
    return R"(globallycoherent RWStructuredBuffer<uint> data;
[Shader("node")] [NodeLaunch("thread")]
void Entry([MaxRecords(1)] EmptyNodeOutput Left, [MaxRecords(1)] EmptyNodeOutput Right) {
    Left.ThreadIncrementOutputCount(1); Right.ThreadIncrementOutputCount(1); }
[Shader("node")] [NodeDispatchGrid(2, 1, 1)] [numthreads(4, 1, 1)] void Left(uint i : SV_DispatchThreadID) {
)" + left + R"( }
[Shader("node")] [NodeLaunch("thread")] void Right([MaxRecords(1)] EmptyNodeOutput Last) {
)" + right +
           R"( Last.ThreadIncrementOutputCount(1); }
[Shader("node")] [NodeLaunch("thread")] void Last() {
)" + last + " }";
}

TEST_F(Simulated, NodesOfOneLevelRaceWithEachOther) {
    const sim::Finding race = sanitize("g.hlsl", siblingGraph("data[i] = 1;", "data[6] = 2;")).findings.at(0);
    EXPECT_EQ(race.element, "data[6]");
    EXPECT_EQ(race.acts[0].node, "Right");
    EXPECT_EQ(race.acts[0].where.line, 8);
    EXPECT_EQ(race.acts[1].node, "Left");
    EXPECT_EQ(race.acts[1].where.line, 6);
    EXPECT_EQ(toString(race.acts[1].by), "thread 2 of group 1");
    EXPECT_THAT(race.message, AllOf(HasSubstr("of node Left"), HasSubstr("nodes of one level")));

    // The first of the two only reads.
    EXPECT_EQ(sanitize("g.hlsl", siblingGraph("if (data[i] == 9) printf(\"9\");", "data[6] = 2;"))
                  .findings.at(0)
                  .kind,
              SimKind::Race);
    EXPECT_EQ(sanitize("g.hlsl", siblingGraph("data[i] = 1; // gpulab: race\n", "data[6] = 2;"))
                  .intendedRaces.size(),
              1U);
}

TEST_F(Simulated, NodesThatSynchroniseOrRunInTurnDoNotRace) {
    const auto isClean = [&](const std::string& graph) { return sanitize("g.hlsl", graph).clean(); };
    EXPECT_TRUE(isClean(siblingGraph("data[i] = 1;", "data[6] = 1;")));
    EXPECT_TRUE(isClean(siblingGraph("InterlockedAdd(data[0], 1);", "InterlockedAdd(data[0], 1);")));
    EXPECT_TRUE(isClean(siblingGraph("data[i] = 1;", "", "data[6] = 2;")));
    const std::string takes = "uint ready; InterlockedAdd(data[0], 0, ready); if (ready) data[2] = data[1];";
    EXPECT_TRUE(isClean(siblingGraph(
        "if (i == 0) { data[1] = 5; DeviceMemoryBarrier(); InterlockedAdd(data[0], 1); }", takes)));
    EXPECT_EQ(numbers("data")[2], 5);
    EXPECT_FALSE(isClean(siblingGraph("if (i == 0) { data[1] = 5; InterlockedAdd(data[0], 1); }", takes)));
}

TEST_F(Simulated, AKernelStillPrintsUnlessItWouldEndangerTheDriver) {
    EXPECT_TRUE(
        sanitize("k.comp", simulatedGlsl("data[i] += 1u; if (i == 5u) printf(\"at %u\", i);")).clean());
    EXPECT_THAT(runtime.takePrinted(), HasSubstr("at 5"));
    EXPECT_EQ(numbers("data"), Numbers(8, 1));
    EXPECT_EQ(sanitize("k.comp", simulatedGlsl("tile[i << 20] = 1u; printf(\"here\");")).findings.at(0).kind,
              SimKind::OutOfBounds);
    EXPECT_EQ(runtime.takePrinted(), "");
}

TEST_F(Simulated, APassThatRunsOnceForTheDriverTooHasNoSecondIteration) {
    sanitize("k.comp", simulatedGlsl("if (i == 5u) printf(\"at %u\", i);"));
    EXPECT_THAT(runtime.takePrinted(), StartsWith("-- pass 'k'\n"));
}

TEST_F(Simulated, AssertsThatAreLeftOutAreNotClean) {
    const sim::Coverage node =
        sanitize("g.hlsl", simulatedNode("data[i] = 1; assert(i < 3);")).coverage.at(0);
    EXPECT_EQ(node.state, Covered::Partial);
    EXPECT_THAT(node.reason, HasSubstr("asserts were left out"));
}

TEST_F(Simulated, AGraphThatOutgrowsItsQueuesIsJudgedByItsLastAttempt) {
    const sim::SanitizerReport& found = sanitize("g.hlsl", R"(RWStructuredBuffer<uint> data;
struct Big { uint value; uint unused[255]; };
[Shader("node")] [NodeDispatchGrid(200, 1, 1)] [numthreads(32, 1, 1)]
void Entry([MaxRecords(32)] NodeOutput<Big> Add) {
    ThreadNodeOutputRecords<Big> sent = Add.GetThreadNodeOutputRecords(1);
    sent.Get().value = 3;
    sent.OutputComplete();
    InterlockedAdd(data[8], 1);
}
[Shader("node")] [NodeLaunch("thread")]
void Add(ThreadNodeInputRecord<Big> item) { InterlockedAdd(data[0], item.Get().value); })");
    ASSERT_EQ(found.findings.size(), 1U);
    EXPECT_EQ(found.findings[0].count, 200U * 32);
    EXPECT_EQ(numbers("data")[0], 200 * 32 * 3);
}

TEST_F(Simulated, AKernelThatGlslangRejectsRunsOnTheDriverAndItsTaskIsNotChecked) {
    if (deviceInfo().isVirtual)
        GTEST_SKIP() << "it takes a driver";
    TaskResult task{.sanitizer =
                        sanitize("k.comp", "subroutine void Unused();" + simulatedGlsl("data[i] = 1u;"))};
    EXPECT_THAT(task.sanitizer->coverage.at(0).reason, HasSubstr("glslang rejects"));
    EXPECT_EQ(numbers("data"), Numbers(8, 1));
    noteUnchecked(task);
    EXPECT_EQ(task.verdict, Verdict::NotChecked);
}

TEST_F(Simulated, LoopsFoldAndIndirectDispatchesTakeTheirCounts) {
    write("k.comp", simulatedGlsl("data[i] += 1u;"));
    const sim::SanitizerReport& found =
        simulate(lessonOf(R"({"repeat": 5, "passes": [{"compute": "k.comp", "indirect": "counts"}]})",
                          R"("counts": {"buffer": "uint", "data": [3, 1, 1]},)"))
            .report;
    ASSERT_FALSE(found.findings.empty());
    std::uint64_t accesses = 0;
    for (const sim::Finding& finding : found.findings)
        accesses += finding.count;
    EXPECT_EQ(accesses, 5U * 4 * 2); // Four threads read and write past the end, five times.
    EXPECT_EQ(found.coverage.at(0).groupsRun, 15U);
    EXPECT_EQ(numbers("data"), Numbers(8, 5));
}

TEST_F(Simulated, ADispatchInPartsIsOneDispatch) {
    const std::uint64_t groups = std::uint64_t{deviceInfo().maxGroups[1]} + 2;
    writeKernel("k.comp", "buffer D { uint data[]; }; void main() { atomicMax(data[0], gl_WorkGroupID.y); }");
    EXPECT_TRUE(simulate(lessonOf(fmt::format(R"({{"compute": "k.comp", "groups": [1, {}]}})", groups)))
                    .report.clean());
    EXPECT_EQ(numbers("data")[0], groups - 1);
}

TEST_F(Simulated, ImagesSamplersAndUniformBlocksAreTheRealOnes) {
    writeKernel("k.comp",
                "uniform sampler2D source; layout(r32f) uniform image2D picture; uniform U { float gain; };\n"
                "void main() { imageStore(picture, ivec2(gl_GlobalInvocationID),\n"
                "gain * texture(source, vec2(0.5 * gl_GlobalInvocationID.x, 0.5))); }");
    const sim::SanitizerReport& found =
        simulate(
            lessonOf(R"({"compute": "k.comp", "threads": 3, "set": {"gain": 2}})",
                     R"("source": {"texture": "r32f", "size": [2, 1], "data": [1, 3], "filter": "linear"},
           "picture": {"texture": "r32f", "size": [2, 1]},)"))
            .report;
    EXPECT_EQ(found.findings.at(0).element, "picture[2, 0]");
    EXPECT_EQ(numbers("picture"), (Numbers{2, 4}));
}

TEST_F(Simulated, CodeThatTheDriverDropsStillGetsItsInputs) {
    write("k.comp", simulatedGlsl("uint unused = data[i] / zero;"));
    EXPECT_TRUE(
        simulate(lessonOf(R"({"compute": "k.comp", "threads": 8, "set": {"zero": 3}})")).report.clean());
}

TEST_F(Simulated, WhatWasNotCheckedIsNeverClean) {
    const sim::SanitizerReport& part = sanitize("k.comp", simulatedGlsl("data[i] += 1u;"), {.mostGroups = 1});
    EXPECT_FALSE(part.clean());
    EXPECT_EQ(toString(part.coverage.at(0)), "checked 1 of 2 groups");
    EXPECT_EQ(numbers("data"), Numbers(8, 1));

    write("show.frag", "out vec4 colour; void main() { colour = vec4(1); }");
    write("show.vert", "void main() { gl_Position = vec4(0); }");
    const sim::SanitizerReport& drawn =
        simulate(
            lessonOf(
                R"({"vertex": "show.vert", "fragment": "show.frag", "target": "picture", "draw": {"count": 3}})",
                R"("picture": {"texture": "rgba8", "size": [2, 2]},)"))
            .report;
    EXPECT_FALSE(drawn.clean());
    EXPECT_EQ(drawn.coverage.at(0).state, Covered::NotChecked);

    if (deviceInfo().isVirtual)
        return;
    write("k.comp", "layout(shared) uniform Odd { uint one; };" + simulatedGlsl("data[i] = one;"));
    const sim::SanitizerReport& refused =
        simulate(lessonOf(passOf("k.comp"), R"("Odd": {"buffer": "uint", "count": 4},)")).report;
    EXPECT_FALSE(refused.clean());
    EXPECT_EQ(refused.coverage.at(0).state, Covered::Unsupported);

    write("k.comp", simulatedGlsl("data[i] = i;"));
    const SimResult& cancelled =
        simulate(lessonOf(passOf("k.comp")), {}, [](const SimProgress&) { return false; });
    EXPECT_TRUE(cancelled.cancelled);
    EXPECT_FALSE(cancelled.report.clean());
}

// The worker counts as hung when its activity has not been renewed for too long.
TEST_F(Simulated, EachReportOfProgressRenewsTheActivity) {
    bool renewed = false;
    const auto before = devices().onActivity;
    const ScopeExit restore([&] { devices().onActivity = before; });
    devices().onActivity = [&](const std::string& what, const Location&) {
        renewed = what == "simulating pass 'k'";
    };
    write("k.comp", simulatedGlsl("for (uint k = 0u; k < 5000u; ++k) tile[t] = k;"));
    int reports = 0;
    const auto listener = [&](const SimProgress&) {
        EXPECT_TRUE(std::exchange(renewed, false));
        return ++reports < 4;
    };
    EXPECT_TRUE(simulate(lessonOf(R"({"compute": "k.comp", "groups": 65535})"), {}, listener).cancelled);
}

TEST_F(Simulated, AGroupBudgetTakesInTheLastGroup) {
    write("k.comp", simulatedGlsl("if (i == 399u) data[0] = 1u / zero;"));
    const sim::SanitizerReport& found =
        simulate(lessonOf(R"({"compute": "k.comp", "groups": 100})"), {.mostGroups = 5}).report;
    EXPECT_EQ(found.findings.at(0).acts[0].by.groupIndex, 99U);
    EXPECT_EQ(found.coverage.at(0).groupsRun, 5U);
}

TEST_F(Simulated, TheLastWriterIsFollowedThroughSwapsAndThenInspected) {
    // In iteration k, thread 7 - e writes element e, for e >= k only.
    write("k.comp",
          "uniform int iteration;" +
              simulatedGlsl("uint e = 7u - i;\nif (e >= uint(iteration)) data[e] = 100u + uint(iteration);"));
    const std::string keys = lessonOf(
        R"({"name": "loop", "repeat": 3, "passes": [{"compute": "k.comp", "threads": 8}, {"swap": ["data", "other"]}]})",
        R"("other": {"buffer": "uint", "count": 8},)");
    const auto runOfWriter = [&](const Probe& probe, std::size_t element) {
        const SimResult& found =
            simulate(keys, {.goal = SimGoal::FindWriter, .probe = probe, .element = element});
        return found.writer ? found.dispatch.id.run : -1;
    };
    EXPECT_EQ(runOfWriter({"data"}, 0), -1);
    EXPECT_THAT(simulation->result().note, HasSubstr("No thread"));
    EXPECT_EQ(runOfWriter({"data"}, 2), 1);
    EXPECT_EQ(runOfWriter({"data", "k", 0}, 2), 0);
    EXPECT_EQ(runOfWriter({"other"}, 1), 0);
    EXPECT_EQ(runOfWriter({"other"}, 2), 2);
    const SimResult found = simulation->result();
    EXPECT_EQ(toString(found.writer->act.by), "thread 1 of group 1");
    EXPECT_EQ(found.writer->act.where.line, 4);

    const SimResult& traced =
        simulate(keys, {.goal = SimGoal::Inspect, .dispatch = found.dispatch.id, .groupIndex = 1, .lane = 1});
    ASSERT_TRUE(traced.inspection);
    Names events;
    for (const sim::Trace::Step& step : traced.inspection->trace.steps)
        events.insert(events.end(), step.events.begin(), step.events.end());
    EXPECT_THAT(events, testing::Contains("writes data[2] = 102"));
    EXPECT_THAT(errorOf([&] { runOfWriter({"data"}, 8); }), HasSubstr("element 8"));
}

TEST_F(Simulated, AnotherRuntimeCanStartFromTheSameState) {
    writeKernel("k.comp", "buffer T { uint total; }; void main() { total += 1u; }");
    runtime.setRewindable(true);
    run(lessonOf(R"({"compute": "k.comp", "threads": 1})",
                 R"("total": {"buffer": "uint", "count": 1, "persist": true},)"));
    EXPECT_TRUE(runtime.startState().empty());
    runtime.advance({.frame = 1});
    runtime.advance({.frame = 2});

    Runtime other(devices());
    other.setSimulation(&simulation.emplace(SimRequest{}, devices()));
    ASSERT_EQ(other.load(request).fault, Fault::None);
    other.setStartState(runtime.startState());
    other.advance({.frame = 2});
    EXPECT_EQ(numbersOf(*other.read({"total"})), Numbers{3});
}

} // namespace
} // namespace gpulab::test
