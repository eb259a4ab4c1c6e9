#include "fixture/runtime_fixture.h"
#include "runtime/debug/simulation.h"
#include "runtime/devices.h"

namespace gpulab::test {
namespace {

class OpenClSanitizer : public RuntimeFixture {
protected:
    /// Two groups of four, unless told otherwise. `body` starts on line 3.
    const sim::SanitizerReport& check(const std::string& body, const SimRequest& asked = {},
                                      int threads = 8) {
        write("k.cl", "kernel void k(global uint* data) {\n"
                      "local uint tile[4]; uint i = get_global_id(0), t = get_local_id(0);\n" +
                          body + "\n}\n");
        runtime.setSimulation(&simulation.emplace(asked, devices()));
        run(fmt::format(R"("resources": {{"data": {{"buffer": "uint", "count": {0}, "fill": "iota"}}}},
                           "passes": [{{"compute": "k.cl", "threads": {0}, "group": [4]}}])",
                        threads));
        return simulation->result().report;
    }

    std::optional<Simulation> simulation;
};

TEST_F(OpenClSanitizer, FindsNothingInACorrectKernelWhichRunsOnce) {
    EXPECT_TRUE(check("tile[t] = data[i];\nbarrier(CLK_LOCAL_MEM_FENCE);\ndata[i] = tile[3 - t];").clean());
    EXPECT_EQ(numbers("data"), (Numbers{3, 2, 1, 0, 7, 6, 5, 4}));
}

TEST_F(OpenClSanitizer, NamesAnIndexOutOfBounds) {
    const sim::SanitizerReport& found = check("if (i == 6)\ndata[i + 3] = 1;");
    ASSERT_EQ(found.findings.size(), 1U);
    EXPECT_EQ(found.findings[0].message,
              "out of bounds: thread 2 of group 1 writes data[9] here, but data has 8 elements, 0 to 7");
    EXPECT_EQ(found.findings[0].where().line, 4);
}

TEST_F(OpenClSanitizer, SeesTheElementJustPastABufferOfAnySize) {
    write("k.cl", "kernel void k(global uint* data) { data[0] = data[5]; }");
    runtime.setSimulation(&simulation.emplace(SimRequest{}, devices()));
    run(R"("resources": {"data": {"buffer": "uint", "count": 5}}, "passes": [{"compute": "k.cl", "threads": 1}])");
    EXPECT_EQ(simulation->result().report.findings.at(0).element, "data[5]");
}

TEST_F(OpenClSanitizer, FindsARaceWhereTheDriverChoosesTheGroups) {
    write("k.cl",
          "kernel void k(global uint* data) { local uint s[1024]; uint t = get_local_id(0); s[t] = t;\n"
          "data[get_global_id(0)] = s[get_local_size(0) - 1 - t]; }");
    runtime.setSimulation(&simulation.emplace(SimRequest{}, devices()));
    run(R"("resources": {"data": {"buffer": "uint", "count": 100}}, "passes": [{"compute": "k.cl", "threads": 100}])");
    EXPECT_EQ(simulation->result().report.findings.at(0).kind, sim::FindingKind::Race);
    EXPECT_EQ(simulation->result().report.coverage.at(0).groupsRun, 2U);
}

TEST_F(OpenClSanitizer, CountsAnIndexPastALocalArrayOnce) {
    EXPECT_EQ(check("if (t == 3) tile[t + 2] = 1;").findings.at(0).count, 2U);
}

TEST_F(OpenClSanitizer, NamesBothSidesOfARace) {
    const sim::SanitizerReport& found = check("if (i == 0) tile[2] = 5;\nif (i == 3) data[0] = tile[2];");
    ASSERT_EQ(found.findings.size(), 1U);
    const sim::Finding& race = found.findings[0];
    EXPECT_EQ(race.kind, sim::FindingKind::Race);
    EXPECT_EQ(race.element, "tile[2]");
    Names acts;
    for (const sim::Act& act : race.acts)
        acts.push_back(fmt::format("{} {} at {}", act.by.lane, act.verb, act.where.line));
    EXPECT_THAT(acts, testing::UnorderedElementsAre("0 writes at 3", "3 reads at 4"));
}

TEST_F(OpenClSanitizer, AcceptsADeclaredRace) {
    const sim::SanitizerReport& found = check("data[0] = i; // gpulab: race");
    EXPECT_TRUE(found.clean());
    EXPECT_FALSE(found.intendedRaces.empty());
}

TEST_F(OpenClSanitizer, AReadThatOnlySeedsASwapLoopIsNoFinding) {
    const std::string loop = "uint first = data[0];\nuint old = first, seen;\nwhile ((seen = "
                             "atomic_cmpxchg(data, old, old + 1)) != old) old = seen;\n";
    EXPECT_TRUE(check(loop, {}, 1024).clean());
    EXPECT_FALSE(check(loop + "tile[t] = first;").findings.empty());
}

TEST_F(OpenClSanitizer, FindsABarrierThatSomeThreadsMiss) {
    const sim::SanitizerReport& found = check("if (t < 2)\nbarrier(CLK_LOCAL_MEM_FENCE);");
    ASSERT_EQ(found.findings.size(), 1U);
    EXPECT_EQ(found.findings[0].kind, sim::FindingKind::DivergentBarrier);
    EXPECT_EQ(found.findings[0].where().line, 4);
}

TEST_F(OpenClSanitizer, SaysWhenItRanOnlySomeGroups) {
    const sim::SanitizerReport& found = check("data[i] = 1;", {.mostGroups = 3}, 40);
    EXPECT_FALSE(found.clean());
    EXPECT_EQ(toString(found.coverage.at(0)), "checked 3 of 10 groups");
    EXPECT_EQ(numbers("data"), Numbers(40, 1));
}

TEST_F(OpenClSanitizer, FindsWhatNothingHasSet) {
    for (const char* body : {"uint sum;\ndata[i] = sum + 1;",
                             "if (t < 3) tile[t] = 1; barrier(CLK_LOCAL_MEM_FENCE);\ndata[i] = tile[t];"}) {
        const sim::Finding found = check(body).findings.at(0);
        EXPECT_EQ(found.kind, sim::FindingKind::Unwritten);
        EXPECT_EQ(found.where().line, 4);
    }
}

TEST_F(OpenClSanitizer, FindsTheFirstNanOnRequest) {
    const std::string body = "data[i] = as_uint(sqrt(i - 1.0f));";
    EXPECT_TRUE(check(body).clean());
    EXPECT_EQ(check(body, {.firstNan = true}).findings.at(0).kind, sim::FindingKind::Nan);
}

TEST_F(OpenClSanitizer, AnAtomicAfterAFenceHandsDataOver) {
    const auto handOver = [](const std::string& fence) {
        return "if (t == 0) { data[2 + get_group_id(0)] = 50;\n" + fence +
               "\nif (atomic_inc(data) == 1) data[1] = data[2] + data[3]; }";
    };
    EXPECT_TRUE(check(handOver("mem_fence(CLK_GLOBAL_MEM_FENCE);")).clean());
    EXPECT_EQ(numbers("data")[1], 100);
    EXPECT_EQ(check(handOver("")).findings.at(0).kind, sim::FindingKind::Race);
}

} // namespace
} // namespace gpulab::test
