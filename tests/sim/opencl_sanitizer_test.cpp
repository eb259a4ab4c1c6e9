#include "fixture/runtime_fixture.h"
#include "runtime/debug/simulation.h"
#include "runtime/devices.h"

namespace gpulab::test {
namespace {

class Oclgrind : public RuntimeFixture {
protected:
    void SetUp() override {
        // Asked once: a later context would make the sanitizer's log file again, and leave it behind.
        static const bool installed = [] {
            const auto queue = openOpenCl("Oclgrind");
            return queue && queue->info().name.starts_with("Oclgrind");
        }();
        if (!installed)
            GTEST_SKIP() << "Oclgrind is not installed";
    }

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

TEST_F(Oclgrind, FindsNothingInACorrectKernelWhichRunsOnce) {
    EXPECT_TRUE(check("tile[t] = data[i];\nbarrier(CLK_LOCAL_MEM_FENCE);\ndata[i] = tile[3 - t];").clean());
    EXPECT_EQ(numbers("data"), (Numbers{3, 2, 1, 0, 7, 6, 5, 4}));
}

TEST_F(Oclgrind, DoesNotUseUpTheLoopGuardsTime) {
    constexpr std::uint32_t turns = 1'500'000;
    std::uint32_t expected = 0;
    for (std::uint32_t k = 0; k < turns; ++k)
        expected = expected * 3 + k;
    const std::string body = fmt::format("if (i == 0 && get_num_groups(0) == 1)\n"
                                         "for (uint k = 0; k < {}; k++) data[0] = data[0] * 3 + k;",
                                         turns);
    // Two groups skip the loop, so that PoCL's compiling is done before the guard matters.
    EXPECT_TRUE(check(body).clean());
    EXPECT_TRUE(check(body, {}, 4).clean());
    EXPECT_EQ(numbers("data")[0], expected);
}

TEST_F(Oclgrind, NamesAnIndexOutOfBounds) {
    const sim::SanitizerReport& found = check("if (i == 6)\ndata[i + 3] = 1;");
    ASSERT_EQ(found.findings.size(), 1U);
    EXPECT_EQ(found.findings[0].message, "thread 2 of group 1 writes data[9], which is out of bounds");
    EXPECT_EQ(found.findings[0].where().line, 4);
}

TEST_F(Oclgrind, SeesTheElementJustPastABufferOfAnySize) {
    write("k.cl", "kernel void k(global uint* data) { data[0] = data[5]; }");
    runtime.setSimulation(&simulation.emplace(SimRequest{}, devices()));
    run(R"("resources": {"data": {"buffer": "uint", "count": 5}}, "passes": [{"compute": "k.cl", "threads": 1}])");
    EXPECT_EQ(simulation->result().report.findings.at(0).element, "data[5]");
}

TEST_F(Oclgrind, FindsARaceWhereTheDriverChoosesTheGroups) {
    write("k.cl",
          "kernel void k(global uint* data) { local uint s[1024]; uint t = get_local_id(0); s[t] = t;\n"
          "data[get_global_id(0)] = s[get_local_size(0) - 1 - t]; }");
    runtime.setSimulation(&simulation.emplace(SimRequest{}, devices()));
    run(R"("resources": {"data": {"buffer": "uint", "count": 100}}, "passes": [{"compute": "k.cl", "threads": 100}])");
    EXPECT_EQ(simulation->result().report.findings.at(0).kind, sim::FindingKind::Race);
    EXPECT_EQ(simulation->result().report.coverage.at(0).groupsRun, 2U);
}

TEST_F(Oclgrind, CountsAnIndexPastALocalArrayOnce) {
    EXPECT_EQ(check("if (t == 3) tile[t + 2] = 1;").findings.at(0).count, 2U);
}

TEST_F(Oclgrind, NamesBothSidesOfARace) {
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

TEST_F(Oclgrind, AcceptsADeclaredRace) {
    const sim::SanitizerReport& found = check("data[0] = i; // gpulab: race");
    EXPECT_TRUE(found.clean());
    EXPECT_FALSE(found.intendedRaces.empty());
}

TEST_F(Oclgrind, AReadThatOnlySeedsASwapLoopIsNoFinding) {
    const std::string loop = "uint first = data[0];\nuint old = first, seen;\nwhile ((seen = "
                             "atomic_cmpxchg(data, old, old + 1)) != old) old = seen;\n";
    EXPECT_TRUE(check(loop, {}, 1024).clean());
    EXPECT_FALSE(check(loop + "tile[t] = first;").findings.empty());
}

TEST_F(Oclgrind, FindsABarrierThatSomeThreadsMiss) {
    const sim::SanitizerReport& found = check("if (t < 2)\nbarrier(CLK_LOCAL_MEM_FENCE);");
    ASSERT_EQ(found.findings.size(), 1U);
    EXPECT_EQ(found.findings[0].kind, sim::FindingKind::DivergentBarrier);
    EXPECT_EQ(found.findings[0].where().line, 4);
}

TEST_F(Oclgrind, SaysWhenItRanOnlySomeGroups) {
    const sim::SanitizerReport& found = check("data[i] = 1;", {.mostGroups = 3}, 40);
    EXPECT_FALSE(found.clean());
    EXPECT_EQ(toString(found.coverage.at(0)), "checked 2 of 10 groups");
    EXPECT_EQ(numbers("data"), Numbers(40, 1));
}

TEST_F(Oclgrind, StillReportsAfterAFloodOfMessages) {
    EXPECT_FALSE(check("data[i + 4096] = 1;", {}, 2400).findings.empty());
    EXPECT_EQ(check("if (i == 0) data[8] = 1;").findings.size(), 1U);
}

} // namespace
} // namespace gpulab::test
