#include "fixture/runtime_fixture.h"
#include "runtime/build/kernel_library.h"
#include "runtime/check/check.h"
#include "runtime/check/speed_goal.h"
#include "runtime/check/submission.h"
#include "runtime/check/trial.h"
#include "support/expect_error.h"

namespace gpulab::test {
namespace {

/// `body` is line 3.
std::string kernel(const std::string& body) {
    return "layout(local_size_x = 1) in; buffer V { uint values[]; }; buffer R { uint result[]; };\n"
           "buffer T { uint total; }; void main() { uint i = gl_GlobalInvocationID.x;\n" +
           body + "\n}\n";
}

class Checks : public RuntimeFixture {
protected:
    Checks() {
        write("work.comp", kernel("result[i] = values[i];"));
        write("solution/work.comp", kernel("result[i] = 2u * values[i];"));
        write("extra.comp", "this does not compile");
    }

    /// The tasks start on line 6.
    void writeTasks(const std::string& tasks) const {
        writeLesson(
            R"("params": { "n": { "type": "uint", "value": 4, "max": 100 }, "extra": { "type": "bool" } },
"resources": { "values": { "buffer": "uint", "count": "n", "fill": "iota" },
  "result": { "buffer": "uint", "count": "n" }, "total": { "buffer": "uint", "count": 1, "persist": true } },
"passes": [{ "name": "work", "compute": "work.comp", "threads": "n" }, { "compute": "extra.comp", "threads": 1, "when": "extra" },
  { "name": "wipe", "clear": "result", "when": "time > 1" }], "requires": ["basics"], "tasks": [
)" + tasks + "]");
    }

    /// The first step that does not pass, or else the last.
    TaskResult check(const std::string& keys) {
        writeTasks(R"({ "id": "t", "title": "T", "check": {)" + keys + "} }");
        TaskResult result;
        const std::size_t steps = Submission(asked).task("t").check->steps();
        for (std::size_t step = 0; step < steps && result.verdict == Verdict::Passed; ++step)
            result = checkStep(asked, "t", step, devices());
        return result;
    }
    std::string failure(const std::string& keys) { return check(keys).message; }
    void type(const std::string& body) { asked.unsaved[folder.path("work.comp")] = kernel(body); }

    CheckRequest asked{folder.path()};
};

TEST_F(Checks, BadTasksAreRefusedWithTheirLine) {
    const auto refused = [&](const std::string& tasks) {
        writeTasks(tasks);
        return errorOf([&] { return Submission(asked).hasSolution; });
    };
    const std::string good = R"({ "id": "a", "title": "A", "check": { "compare": "result" } })";
    EXPECT_EQ(refused(good), "no error");
    EXPECT_THAT(refused(good + ",\n" + good), says("lesson.json:7", "line 6 already has the id 'a'"));
    EXPECT_THAT(refused(R"({ "id": "a", "title": "A", "hint": [] })"), says("lesson.json:6", "'hints'"));
    EXPECT_THAT(refused(R"({ "id": "a b" })"), says("lesson.json:6", "letters, digits"));
    const std::pair<std::string, const char*> cases[] = {
        {"", "nothing is compared"},
        {R"("compare": "reslut")", "'result'"},
        {R"("cases": [])", "at least one case"},
        {R"("cases": [{ "sede": 1 }])", "'seed'"},
        {R"("cases": [{ "set": { "n": 101 } }])", "maximum is 100"},
        {R"("cases": [{ "resources": { "value": {} } }])", "'values'"},
        {R"("cases": [{ "resources": { "values": { "cont": 1 } } }])", "'count'"},
        {R"("cases": [{ "mouse": [1] }])", "x, y"},
        {R"("set": { "extar": true })", "'extra'"},
        {R"("compare": { "resource": "result", "after": "wrok" })", "'work'"},
        {R"("compare": { "resource": "result", "tolerance": -1 })", "not negative"},
        {R"("compare": "result", "speed": { "within": 0 })", "above 0"}};
    for (const auto& [keys, cause] : cases)
        EXPECT_THAT(refused(R"({ "id": "a", "title": "A", "check": {)" + keys + "} }"),
                    says("lesson.json:6", cause));
}

TEST_F(Checks, PlacesFollowTheTextAndALostOneDoesNotStopTheLoad) {
    writeTasks(
        R"({ "id": "a", "title": "A", "place": { "file": "work.comp", "find": "= values" }, "check": { "compare": "result" } })");
    EXPECT_EQ(load().prerequisites, Names{"basics"});
    EXPECT_EQ(load().tasks.at(0).place, (Location{folder.path("work.comp"), 3}));
    request.unsaved[folder.path("work.comp")] = "\n\n" + kernel("result[i] = values[i];");
    EXPECT_EQ(load().tasks.at(0).place.line, 5);
    request.unsaved[folder.path("work.comp")] = kernel("");
    EXPECT_EQ(load().tasks.at(0).place.line, 0);
    EXPECT_THAT(messages(), says("lesson.json:6", "work.comp has no '= values'"));
}

TEST_F(Checks, AFailureNamesItsCaseAndCarriesBothSides) {
    const std::string keys =
        R"("compare": "result", "cases": [{ "set": { "n": 1 } }, { "set": { "n": 3 } }])";
    const TaskResult result = check(keys);
    EXPECT_EQ(result.verdict, Verdict::Failed);
    EXPECT_EQ(result.message, "with n=3: result: element 1 of 3: got 1, expected 2 (2 elements differ)");
    ASSERT_TRUE(result.evidence);
    EXPECT_EQ(numbersOf(result.evidence->yours), (Numbers{0, 1, 2}));
    EXPECT_EQ(numbersOf(result.evidence->expected), (Numbers{0, 2, 4}));

    type("result[i] = values[i] + values[i];");
    const std::size_t before = kernels().compilations();
    EXPECT_EQ(check(keys).verdict, Verdict::Passed);
    EXPECT_EQ(kernels().compilations(), before + 1);
}

TEST_F(Checks, ACommentExcusesARaceOnlyWhereTheSolutionHasOne) {
    const std::string racy = "result[i] = 2u * values[i]; total = i; // gpulab: race";
    const std::string keys = R"("compare": "result", "clean": true)";
    type(racy);
    EXPECT_THAT(failure(keys), says("work.comp:3", "A comment does not excuse it"));
    write("solution/work.comp", kernel(racy));
    EXPECT_EQ(check(keys).verdict, Verdict::Passed);
}

TEST_F(Checks, SeedsGiveBothSidesTheSameNewInput) {
    const auto keys = [](int seed) {
        return fmt::format(
            R"("compare": "result", "cases": [{{ "seed": {}, "resources": {{ "values": {{ "fill": "random", "range": [1, 99999] }} }} }}])",
            seed);
    };
    const auto input = [&](int seed) { return numbersOf(check(keys(seed)).evidence->yours); };
    EXPECT_EQ(input(1), input(1));
    EXPECT_NE(input(1), input(2));
    type("result[i] = values[i] << 1;");
    EXPECT_EQ(failure(keys(1)), "");
}

TEST_F(Checks, StatedValuesMomentsAndFreshState) {
    type("result[i] = 5u; atomicAdd(total, 1u);");
    EXPECT_EQ(
        failure(
            R"("cases": [{ "frames": 3 }, { "frames": 3 }], "compare": { "resource": "total", "values": ["3 * n"] })"),
        "");
    EXPECT_EQ(failure(R"("cases": [{ "time": 2 }], "compare": [{ "resource": "result", "values": [0] },
                         { "resource": "result", "after": "work", "values": [5, 6] }])"),
              "with time 2: result after 'work': element 1 of 2: got 5, expected 6 (1 element differs)");
}

TEST_F(Checks, EachSideGivesItsOwnCount) {
    const std::string keys = R"("compare": { "resource": "result", "count": "total[0]", "unordered": true })";
    write("solution/work.comp", kernel("if (i < 2u) result[atomicAdd(total, 1u)] = i + 7u;"));
    type("total = 2u; result[i] = 8u - i;");
    EXPECT_EQ(failure(keys), "");
    type("total = 1u; result[i] = 8u - i;");
    EXPECT_THAT(failure(keys), HasSubstr("got 1 element, expected 2; 7 is missing"));
    type("total = 9u;");
    EXPECT_THAT(failure(keys), HasSubstr("total[0] is 9, but result has room for 4"));
}

TEST_F(Checks, ErrorsAreLaidAtTheRightDoor) {
    type("result[i] = oops;");
    EXPECT_EQ(check(R"("compare": "result")").fault, Fault::Kernel);
    EXPECT_THAT(failure(R"("compare": "result")"), says("work.comp:3", "oops"));
    type("while (total < 9u) total &= 7u;");
    EXPECT_THAT(failure(R"("compare": "result")"), says("work.comp:3", "loop did not end"));

    const TaskResult broken = check(R"("compare": "result", "set": { "extra": true })");
    EXPECT_EQ(broken.verdict, Verdict::Broken);
    EXPECT_EQ(broken.fault, Fault::Input);
    EXPECT_EQ(check(R"("compare": "result", "when": "n > 50")").verdict, Verdict::NotChecked);
}

TEST_F(Checks, WithoutASolutionNothingPassesByComparingWithItself) {
    const TempFolder lone;
    lone.write(
        "lesson.json",
        R"({ "format": 1, "resources": { "a": { "buffer": "uint", "count": 1 } }, "passes": [{ "clear": "a" }],
        "tasks": [{ "id": "t", "title": "T", "check": { "compare": "a" } }] })");
    EXPECT_THAT(checkStep({lone.path()}, "t", 0, devices()).message, HasSubstr("no solution/ folder"));
}

TEST_F(Checks, SpeedGoalsArePredictedWithoutAGpuAndElseMeasured) {
    asked.solution = true;
    const TaskResult result = check(R"("compare": "result", "speed": { "pass": "work", "within": 1e9 })");
    EXPECT_EQ(result.speed.value().state, SpeedResult::State::Met);
    EXPECT_EQ(toString(*result.speed).find("predicted") != std::string::npos, deviceInfo().software);

    const Submission submission(asked);
    Trial yours(submission.yours, {.guard = false}, {}, devices());
    Trial solution(submission.solution, {.solution = true, .guard = false}, {}, devices());
    EXPECT_EQ(compareSpeed(yours, solution, "", 1e9).state, SpeedResult::State::Met);
    EXPECT_EQ(compareSpeed(yours, solution, "work", 1e-9).state, SpeedResult::State::Missed);
    EXPECT_THAT(errorOf([&] { compareSpeed(yours, solution, "wipe", 1); }), HasSubstr("does not run"));
}

TEST_F(Checks, EdgesAreComparedByTheirRecordsInAnyOrder) {
    const auto graph = [](const std::string& value) {
        return R"(struct Item { uint value; };
[Shader("node")] [NodeDispatchGrid(1, 1, 1)] [numthreads(3, 1, 1)]
void Entry(uint i : SV_GroupIndex, [MaxRecords(3)] [NodeId("Sink")] NodeOutput<Item> items) {
    ThreadNodeOutputRecords<Item> sent = items.GetThreadNodeOutputRecords(1);
    sent.Get().value = )" +
               value + R"(;
    sent.OutputComplete();
}
[Shader("node")] [NodeLaunch("thread")] void Sink(ThreadNodeInputRecord<Item> item) {})";
    };
    writeLesson(R"("resources": {}, "passes": [{ "graph": "g.hlsl" }], "tasks": [{ "id": "t", "title": "T",
        "check": { "cases": [{ "shuffle": 3 }], "compare": "Entry.items->Sink" } }])");
    write("solution/g.hlsl", graph("i"));
    write("g.hlsl", graph("2 - i"));
    EXPECT_EQ(checkStep(asked, "t", 0, devices()).message, "");
    write("g.hlsl", graph("3 - i"));
    EXPECT_THAT(checkStep(asked, "t", 0, devices()).message, HasSubstr("{value = 0} is missing"));
}

TEST_F(Checks, NodesAreComparedByTheirLaunchAndGroups) {
    const auto failureWith = [&](const std::string& attributes, const std::string& keys = R"("Entry")") {
        writeLesson(R"("resources": {}, "passes": [{ "graph": "g.hlsl" }],
            "tasks": [{ "id": "t", "title": "T", "check": { "compare": )" +
                    keys + " } }]");
        write("g.hlsl", R"([Shader("node")] )" + attributes + " void Entry() {}");
        return checkStep(asked, "t", 0, devices()).message;
    };
    const std::string six = "[NodeDispatchGrid(3, 2, 1)] [numthreads(1, 1, 1)]";
    write("solution/g.hlsl", R"([Shader("node")] )" + six + " void Entry() {}");
    EXPECT_EQ(failureWith("[NodeDispatchGrid(6, 1, 1)] [numthreads(1, 1, 1)]"), "");
    EXPECT_EQ(failureWith("[NodeDispatchGrid(4, 2, 1)] [numthreads(1, 1, 1)]"),
              "Entry: the number of groups is 8, expected 6");
    EXPECT_EQ(failureWith(R"([NodeLaunch("thread")])"),
              R"(Entry: its launch is "thread", expected "broadcasting")");
    EXPECT_THAT(failureWith(six, R"("Entyr")"), HasSubstr("'Entry'"));
    EXPECT_THAT(failureWith(six, R"({ "resource": "Entry", "values": 1 })"), HasSubstr("takes no"));
}

using PassFlags = RuntimeFixture;

TEST_F(PassFlags, OnlyAPassWithAGuardedLoopCountsAsGuarded) {
    if (deviceInfo().isVirtual)
        GTEST_SKIP() << "the virtual GPU needs no guard";
    writeKernel("loop.comp", "buffer A { uint a; }; void main() { for (uint i = a; i < 3u; ++i) ++a; }");
    writeKernel("plain.comp", "buffer A { uint a; }; void main() { ++a; }");
    const Timings timings = run(R"("resources": { "a": { "buffer": "uint", "count": 1 } }, "passes": [
        { "name": "block", "passes": [{ "name": "loop", "compute": "loop.comp", "threads": 1 }] },
        { "name": "plain", "compute": "plain.comp", "threads": 1, "when": "!paused" }])");
    EXPECT_TRUE(findNamed(timings.passes, "block")->guarded);
    EXPECT_TRUE(findNamed(timings.passes, "loop")->guarded);
    EXPECT_FALSE(findNamed(timings.passes, "plain")->guarded);
    EXPECT_EQ(numbers("a"), Numbers{4});
    runtime.advance({.frame = 1, .timeDelta = 0});
    EXPECT_EQ(numbers("a"), Numbers{3});
    EXPECT_EQ(runtime.measure({1, 1})->passes[2].whyNotRun, "only when !paused");
}

TEST_F(PassFlags, APassThatAParamLeavesOutSaysWhy) {
    writeKernel("k.comp", "buffer A { uint a; }; void main() { ++a; }");
    const Timings timings =
        run(R"("params": {"on": {"type": "bool"}}, "resources": {"a": {"buffer": "uint", "count": 1}},
        "passes": [{"name": "a", "compute": "k.comp", "threads": 1, "when": "on"},
                   {"name": "b", "compute": "k.comp", "threads": 1, "when": "!on"}])");
    EXPECT_EQ(timings.passes[0].whyNotRun, "only when on");
    EXPECT_EQ(timings.passes[1].whyNotRun, "");
}

TEST_F(PassFlags, AFrameThatHasEndedIsTimedWithoutTheGuard) {
    writeKernel("k.comp", "buffer A { uint a; }; void main() { for (uint i = 0u, n = a; i < n; ++i) ++a; }");
    write("k.cl", "kernel void k(global uint* a) { for (uint i = 0, n = *a; i < n; ++i) ++*a; }");
    for (const char* file : {"k.comp", "k.cl"}) {
        if (file == std::string("k.cl") && !devices().openCl())
            continue;
        runtime.setRewindable(true);
        run(fmt::format(R"("resources": {{"a": {{"buffer": "uint", "data": [3], "persist": true}}}},
            "passes": [{{"compute": "{}", "threads": 1}}])",
                        file));
        EXPECT_FALSE(runtime.measure({3, 3})->guarded) << file;
        EXPECT_EQ(numbers("a"), Numbers{6}) << file;
        // Without a copy to go back to, each repeat is a new frame.
        runtime.setRewindable(false);
        runtime.advance({.frame = 1});
        const bool guarded = runtime.measure({1, 1})->guarded;
        EXPECT_TRUE(guarded || deviceInfo().isVirtual || numbers("a") == Numbers{12}) << file;
        runtime.reset();
    }
}

TEST_F(PassFlags, ALoopsLaunchCostIsThatOfItsRuns) {
    writeKernel("k.comp", "buffer A { uint a; }; void main() { ++a; }");
    run(R"("resources": {"a": {"buffer": "uint", "count": 1}},
        "passes": [{"repeat": 5, "passes": [{"compute": "k.comp", "threads": 1}]}])");
    const std::vector<PassTiming> passes = runtime.measure({1, 1})->passes;
    EXPECT_DOUBLE_EQ(passes[0].launchMs,
                     std::min(5 * devices().launchCost(devices().chosen()), passes[1].ms));
    EXPECT_GT(passes[0].launchMs, 0);
    EXPECT_TRUE((PassTiming{.ms = 0.008, .launchMs = 0.005}).isMostlyLaunch());
    EXPECT_FALSE((PassTiming{.ms = 0.02, .launchMs = 0.005}).isMostlyLaunch());
}

} // namespace
} // namespace gpulab::test
