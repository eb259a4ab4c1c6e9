#include "fixture/runtime_fixture.h"
#include "runtime/build/kernel_library.h"

namespace gpulab::test {
namespace {

/// Entry sends `first`, `first + 1`, ... to Add, which sums them.
constexpr const char* summing = R"(RWStructuredBuffer<uint> total;
struct Range { uint first; uint count; };
struct Order { float2 unused; Range range; };
struct Item { uint value; };
[Shader("node")] [NodeLaunch("thread")] [NodeIsProgramEntry]
void Entry(ThreadNodeInputRecord<Order> order, [MaxRecords(4)] [NodeId("Add")] NodeOutput<Item> items) {
    const Range range = order.Get().range;
    ThreadNodeOutputRecords<Item> sent = items.GetThreadNodeOutputRecords(range.count);
    for (uint i = 0; i < range.count; ++i) sent[i].value = range.first + i;
    sent.OutputComplete();
    InterlockedAdd(total[1], 1);
}
[Shader("node")] [NodeLaunch("thread")]
void Add(ThreadNodeInputRecord<Item> item) {
    InterlockedAdd(total[0], item.Get().value);
}
)";
constexpr const char* edge = "Entry.items->Add";

std::string lessonWith(const std::string& records) {
    return R"("params": {"n": {"type": "uint", "value": 3}}, "resources": {"total": {"buffer": "uint", "count": 2}},
        "passes": [{"graph": "g.hlsl", "records": )" +
           records + "}]";
}

class GraphPassTest : public RuntimeFixture {
protected:
    GraphPassTest() { write("g.hlsl", summing); }
    const std::string twoRecords =
        lessonWith(R"([{"range": {"first": "10 + frame", "count": "n"}}, {"range.count": 2}])");
};

TEST_F(GraphPassTest, TakesEntryRecordsByFieldAndReportsCounts) {
    const Timings timings = run(twoRecords);
    EXPECT_EQ(numbers("total"), (Numbers{10 + 11 + 12 + 0 + 1, 2}));
    EXPECT_THAT(numbers(edge), testing::UnorderedElementsAre(10, 11, 12, 0, 1));
    const GraphReport graph = runtime.graphs().at(0);
    EXPECT_EQ(graph.pass, "g");
    EXPECT_EQ(graph.edges.at(0).probe, edge);
    EXPECT_EQ(graph.nodes.at(1).records, 5U);

    ASSERT_EQ(namesOf(timings.passes), (Names{"g", "Entry", "Add"}));
    EXPECT_TRUE(timings.passes[2].isNode && timings.passes[2].depth == 1);
    EXPECT_EQ(graph.nodes[1].ms, timings.passes[2].ms);
    EXPECT_GE(timings.passes[0].ms, timings.passes[1].ms + timings.passes[2].ms);

    runtime.advance({.frame = 1});
    EXPECT_EQ(numbers("total"), (Numbers{11 + 12 + 13 + 0 + 1, 2}));
    runtime.repeat({.frame = 1, .graph = {.levels = 1}});
    EXPECT_EQ(numbers("total"), (Numbers{0, 2}));
    EXPECT_EQ(runtime.graphs().at(0).nodes[1].waiting, 5U);
}

TEST_F(GraphPassTest, RefusesRecordsThatDoNotFit) {
    EXPECT_THAT(
        refusal(lessonWith(R"([{"range": {"frist": 1}}])")),
        AllOf(StartsWith("lesson.json:2"), HasSubstr("Range has no field 'frist'"), HasSubstr("first")));
    EXPECT_THAT(refusal(lessonWith(R"([{"unused": [1, 2, 3]}])")), HasSubstr("takes 2 number(s)"));
    EXPECT_THAT(refusal(lessonWith(R"([{}], "entry": "Entri")")),
                AllOf(StartsWith("lesson.json:2"), HasSubstr("Entri")));
    EXPECT_EQ(fault, Fault::Input);
}

TEST_F(GraphPassTest, ResultsCanBeReadAfterANodesMistake) {
    EXPECT_THAT(refusal(lessonWith(R"([{"range.count": 5}, {"range": {"first": 7, "count": 1}}])")),
                AllOf(StartsWith("g.hlsl:8"), HasSubstr("Entry")));
    EXPECT_EQ(fault, Fault::Kernel);
    ASSERT_TRUE(runtime.frameIsComplete());
    EXPECT_EQ(numbers("total").at(1), 2);
    EXPECT_EQ(runtime.graphs().at(0).nodes[0].records, 2U);
}

TEST_F(GraphPassTest, AnEditCompilesOnlyItsNodeAndMovesThePlacesOfTheRest) {
    const std::string endless = replaceAll(summing, "InterlockedAdd(total[0], item.Get().value);",
                                           "while (item.Get().value > 0) InterlockedAdd(total[0], 1);");
    write("g.hlsl", endless);
    EXPECT_THAT(refusal(twoRecords), AllOf(StartsWith("g.hlsl:15"), HasSubstr("did not end")));

    const std::size_t before = kernels().compilations();
    write("g.hlsl", "// Two\n// lines\n" + endless);
    EXPECT_THAT(refusal(twoRecords), AllOf(StartsWith("g.hlsl:17"), HasSubstr("did not end")));
    EXPECT_EQ(kernels().compilations(), before);

    write("g.hlsl",
          replaceAll(endless, "InterlockedAdd(total[1], 1);", "\nInterlockedAdd(total[1], 12345);"));
    EXPECT_THAT(refusal(twoRecords), StartsWith("g.hlsl:16"));
    // Where the driver caps loops, the node is built again for the virtual GPU.
    EXPECT_EQ(kernels().compilations(), before + (deviceInfo().cappedLoops ? 2 : 1));
}

TEST_F(GraphPassTest, AFrameThatOutgrowsItsQueuesCountsOnce) {
    write("g.hlsl", R"(RWStructuredBuffer<uint> kept, fresh;
struct Grid { uint groups : SV_DispatchGrid; };
struct Item { uint value; };
[Shader("node")] [NodeMaxDispatchGrid(65535, 1, 1)] [numthreads(64, 1, 1)] [NodeIsProgramEntry]
void Entry(DispatchNodeInputRecord<Grid> grid, [MaxRecords(256)] NodeOutput<Item> Add) {
    ThreadNodeOutputRecords<Item> sent = Add.GetThreadNodeOutputRecords(4);
    for (uint i = 0; i < 4; ++i) sent[i].value = 1;
    sent.OutputComplete();
}
[Shader("node")] [NodeLaunch("thread")]
void Add(ThreadNodeInputRecord<Item> item) {
    InterlockedAdd(kept[0], item.Get().value);
    InterlockedAdd(fresh[0], 1);
})");
    writeKernel("seed.comp", "buffer Kept { uint kept[]; }; void main() { kept[0] += 5; }");
    run(R"("resources": {"kept": {"buffer": "uint", "count": 1, "persist": true}, "fresh": {"buffer": "uint", "count": 1}},
        "passes": [{"compute": "seed.comp", "threads": 1, "once": true},
                   {"graph": "g.hlsl", "records": [{"groups": "frame == 0 ? 1500 : 6000"}]}])");
    EXPECT_EQ(numbers("kept"), Numbers{5 + 1500 * 256});
    const std::uint64_t queueBytes = runtime.graphs().at(0).queueBytes;
    runtime.advance({.frame = 1});
    EXPECT_GT(runtime.graphs().at(0).queueBytes, queueBytes);
    EXPECT_EQ(numbers("kept"), Numbers{5 + 7500 * 256});
    EXPECT_EQ(numbers("fresh"), Numbers{6000 * 256});
}

TEST_F(GraphPassTest, ABareGraphGetsThePlaygroundsResourcesThatItUses) {
    const std::string graph = R"(#include "Common.h"
[Shader("node")] [NodeLaunch("thread")]
void Entry() {
    uint before;
    ScratchBuffer.InterlockedAdd(409596, 1, before);
    RenderTarget[uint2(1, 0)] = float4(before, FROM_THE_PARENT, 0, 1);
#ifdef COUNT
    PersistentScratchBuffer.InterlockedAdd(0, 1, before);
    ScratchBuffer.Store(0, before);
    ScratchBuffer.Store(4, uint(text::Font[32] == 0 && text::Font[65] != 0));
#endif
})";
    write("Common.h", R"(#define FROM_THE_PARENT 1
RWTexture2D<float4> RenderTarget : register(u0);
RWByteAddressBuffer ScratchBuffer : register(u1);
RWByteAddressBuffer PersistentScratchBuffer : register(u2);
namespace text { StructuredBuffer<uint64_t> Font : register(t0); })");
    request.render = {2, 1};
    LessonInfo info = runBare("one/g.hlsl", graph);
    runtime.advance({.frame = 1});
    EXPECT_EQ(namesOf(info.resources), (Names{"RenderTarget", "ScratchBuffer"}));
    EXPECT_EQ(numbers("RenderTarget"), (Numbers{1, 1, 1, 1, 0, 1, 0, 1}));
    EXPECT_EQ(numbers("ScratchBuffer").back(), 1);
    EXPECT_FALSE(info.continuous);

    info = runBare("one/g.hlsl", "#define COUNT\n" + graph);
    runtime.advance({.frame = 1});
    runtime.advance({.frame = 2});
    EXPECT_EQ(numbers("ScratchBuffer").at(0), 2);
    EXPECT_EQ(numbers("ScratchBuffer").at(1), 1);
    const std::uint64_t bytes = std::min<std::uint64_t>(419'430'400, deviceInfo().maxStorageBlockBytes);
    const ResourceInfo* persistent = findNamed(info.resources, "PersistentScratchBuffer");
    ASSERT_NE(persistent, nullptr);
    EXPECT_EQ(persistent->shape.count, bytes / 4);
    EXPECT_EQ(contains(messages(), '\n'), bytes < 419'430'400) << messages();
    EXPECT_EQ(info.views.size(), 2U);
}

} // namespace
} // namespace gpulab::test
