#include "compiler/hlsl/module.h"
#include "support/expect_error.h"

namespace gpulab::hlsl {
namespace {

using test::errorOf;
using test::says;
using Cases = std::initializer_list<std::pair<const char*, const char*>>;

/// `text` starts on line 1.
Module load(const std::string& text) {
    const std::string shared = R"(
        #define THREAD [Shader("node")] [NodeLaunch("thread")]
        #define COALESCING [Shader("node")] [NodeLaunch("coalescing")] [NumThreads(4, 1, 1)]
        #define BROADCASTING [Shader("node")] [NumThreads(4, 1, 1)]
        #define FIXED BROADCASTING [NodeDispatchGrid(1, 1, 1)]
        #define DYNAMIC BROADCASTING [NodeMaxDispatchGrid(8, 8, 1)]
        struct Small { float4 value; };
        struct Large { float values[64]; };
        struct Grid { uint2 size : SV_DispatchGrid; uint other; };
        struct [NodeTrackRWInputSharing] Tracked { uint values[32]; };
        #line 1
    )";
    Sources sources("/lesson", false, {{"/lesson/a.hlsl", shared + text}});
    return {"/lesson/a.hlsl", sources, {}};
}

void expectRefused(Cases cases) {
    for (const auto& item : cases)
        EXPECT_THAT(errorOf([&] { load(item.first); }), says("a.hlsl:1", item.second)) << item.first;
}

TEST(HlslEntryPoints, ReadsEveryAttribute) {
    const Module module = load(R"(
        static const int side = 4;
        struct Nested { uint first; double wide; Grid inner; };
        [shader("node")] [NODELAUNCH("Broadcasting")] [NodeId("Tile", side - 1)] [NodeIsProgramEntry]
        [NumThreads(side, 2, 1)] [NodeMaxDispatchGrid(side * side, 3, 2)] [NodeMaxRecursionDepth(5)]
        [NodeLocalRootArgumentsTableIndex(-1)]
        void A(RWDispatchNodeInputRecord<Nested> input, uint2 id : SV_DispatchThreadID,
               [MaxRecords(7)] NodeOutput<Small> Plain,
               [MaxRecordsSharedWith(Plain)] [NodeID("Many", 2)] [NodeArraySize(3)] NodeOutputArray<Large> many,
               [MaxRecords(1000)] [UnboundedSparseNodes] EmptyNodeOutputArray any) {}
        COALESCING [NodeShareInputOf("Tile", 1)] void B([MaxRecords(9)] EmptyNodeInput input) {}
        [numthreads(8, 8, 1)] [RootSignature("")] void main(uint index : SV_GroupIndex) {}
    )");
    ASSERT_EQ(module.nodes().size(), 2u);
    const NodeInfo& a = module.nodes()[0];
    EXPECT_EQ(a.id, (NodeId{"Tile", 3}));
    EXPECT_EQ(a.groupSize, (std::array{4u, 2u, 1u}));
    EXPECT_EQ(a.grid, (std::array{16u, 3u, 2u}));
    EXPECT_TRUE(a.isEntry && a.gridFromRecord && a.writesInput);
    EXPECT_EQ(a.maxRecursionDepth, 5u);
    const RecordInfo input = a.input.value_or(RecordInfo());
    EXPECT_EQ(input.layout.size, 32u);
    EXPECT_EQ(input.grid.value_or(Field()).offset, 16u);
    EXPECT_EQ(input.grid.value_or(Field()).components, 2);
    ASSERT_EQ(a.outputs.size(), 3u);
    EXPECT_EQ(a.outputs[0].target, (NodeId{"Plain", 0}));
    EXPECT_EQ(a.outputs[1].target, (NodeId{"Many", 2}));
    EXPECT_EQ(a.outputs[1].budget, 0u);
    EXPECT_EQ(a.outputs[1].maxRecords, 7u);
    EXPECT_EQ(a.outputs[1].arraySize, 3u);
    EXPECT_EQ(a.outputs[2].budget, 2u);
    EXPECT_EQ(a.outputs[2].arraySize, 0xffffffffu);
    EXPECT_TRUE(a.outputs[2].sparse && !a.outputs[1].sparse && !a.outputs[2].record);
    const NodeInfo& b = module.nodes()[1];
    EXPECT_EQ(b.launch, Launch::Coalescing);
    EXPECT_EQ(b.maxInputRecords, 9u);
    EXPECT_EQ(b.sharesInputOf, (NodeId{"Tile", 1}));
    EXPECT_EQ(module.kernelNames(), Names{"main"});
    EXPECT_TRUE(module.warnings().empty());
}

TEST(HlslEntryPoints, RefusesWrongFunctionAttributes) {
    expectRefused({
        {R"([Shader("node")] [NodeLaunch("mesh")] void A() {})", "mesh nodes are not supported"},
        {R"([Shader("pixel")] float4 A() : SV_Target { return 0; })", "pixel shaders are not supported"},
        {R"([Shader("node")] [NodeLaunch("thred")] void A() {})", "'thread'"},
        {R"([NodeLaunch("thread")] void A() {})", "has no [Shader(\"node\")]"},
        {R"([Shader("node")] [NodeDispatchGrid(1, 1, 1)] void A() {})", "needs [NumThreads"},
        {"BROADCASTING void A() {}", "needs [NodeDispatchGrid"},
        {"FIXED [NodeMaxDispatchGrid(1, 1, 1)] void A() {}", "only one of them"},
        {"FIXED [NumThreads(1, 1, 1)] void A() {}", "twice"},
        {"BROADCASTING [NodeDispatchGrid(1, 1)] void A() {}", "too few"},
        {"BROADCASTING [NodeDispatchGrid(65536, 1, 1)] void A() {}", "65,535"},
        {"BROADCASTING [NodeDispatchGrid(4096, 4096, 1)] void A() {}", "16,777,215"},
        {"COALESCING [NodeDispatchGrid(1, 1, 1)] void A() {}", "for broadcasting nodes"},
        {"THREAD [NumThreads(2, 1, 1)] void A() {}", "(1, 1, 1)"},
        {"THREAD [NodeID(3)] void A() {}", "in quotes"},
        {"THREAD [MaxRecords(3)] void A() {}", "not on the function"},
        {"THREAD int A() { return 0; }", "must return void"},
        {R"(THREAD [NodeShareInputOf("B")] [NodeIsProgramEntry] void A() {})", "shares another's input"},
        {"[numthreads(64, 32, 1)] void A() {}", "2,048 threads"},
        {"[numthreads(1, 1, 1)] [WaveSize(24)] void A() {}", "power of two"},
    });
}

TEST(HlslEntryPoints, RefusesWrongParameters) {
    expectRefused({
        {"THREAD void A(DispatchNodeInputRecord<Small> a) {}", "takes a ThreadNodeInputRecord"},
        {"FIXED void A(EmptyNodeInput a) {}", "takes a DispatchNodeInputRecord"},
        {"COALESCING void A(EmptyNodeInput a, EmptyNodeInput b) {}", "only one input"},
        {"THREAD void A([MaxRecords(2)] ThreadNodeInputRecord<Small> a) {}", "coalescing"},
        {"THREAD void A(uint a : SV_GroupIndex) {}", "no group"},
        {"COALESCING void A(uint a : SV_GroupID) {}", "no grid"},
        {"FIXED void A(uint2 a : SV_GroupIndex) {}", "must be a uint,"},
        {"[numthreads(1, 1, 1)] void A(uint a) {}", "nothing gives 'a' a value"},
        {"DYNAMIC void A(DispatchNodeInputRecord<Small> a) {}", "SV_DispatchGrid"},
        {"struct R { float a : SV_DispatchGrid; }; THREAD void A(NodeOutput<R> a) {}", "not float"},
        {"struct R { uint a : SV_DispatchGrid, b : SV_DispatchGrid; }; THREAD void A(NodeOutput<R> a) {}",
         "only one"},
        {"struct R {}; THREAD void A(NodeOutput<R> a) {}", "no fields"},
        {"THREAD void A(NodeOutput<uint> a) {}", "struct"},
        {"FIXED void A(DispatchNodeInputRecord<Tracked> a) {}", "RWDispatchNodeInputRecord"},
        {"THREAD void A(globallycoherent RWThreadNodeInputRecord<Small> a) {}", "globallycoherent"},
        {R"(THREAD [NodeShareInputOf("B")] void A(RWThreadNodeInputRecord<Small> a) {})", "read-only"},
        {"THREAD void A(EmptyNodeOutputArray a) {}", "needs [NodeArraySize"},
        {"THREAD void A([NodeArraySize(2)] EmptyNodeOutput a) {}", "needs a NodeOutputArray"},
        {"THREAD void A([MaxRecordsSharedWith(b)] EmptyNodeOutput a, EmptyNodeOutput b) {}",
         "earlier output"},
        {"THREAD void A(EmptyNodeOutput a, [MaxRecordsSharedWith(a)] EmptyNodeOutput b, "
         "[MaxRecordsSharedWith(b)] EmptyNodeOutput c) {}",
         "name 'a' instead"},
    });
}

TEST(HlslEntryPoints, HoldsLimitsExactly) {
    const std::tuple<const char*, int, const char*> cases[] = {
        {"THREAD void A([MaxRecords(N)] NodeOutput<Small> a) {}", 8, "9 records"},
        {"struct R { uint a[N]; }; THREAD void A(NodeOutput<R> a) {}", 32, "132 bytes"},
        {"FIXED void A([MaxRecords(200)] NodeOutput<Small> a, [MaxRecords(N)] NodeOutput<Grid> b) {}", 56,
         "257 records"},
        {"FIXED void A([MaxRecords(N)] NodeOutput<Small> a, [MaxRecordsSharedWith(a)] NodeOutput<Large> b) "
         "{}",
         128, "33,024 bytes"},
        {"FIXED void A([MaxRecords(N)] NodeOutput<Tracked> a) {}", 248, "32,868 bytes"},
        {"groupshared uint g[N]; [numthreads(1, 1, 1)] void A() { g[0] = 1; }", 8192, "32,772 bytes"},
        {"groupshared uint g[N]; FIXED void A([MaxRecords(128)] NodeOutput<Large> a) { g[0] = 1; }", 3840,
         "49,156 bytes"},
    };
    for (const auto& [text, most, cause] : cases) {
        const auto with = [text = text](int n) {
            return errorOf([&] { load(fmt::format("#define N {}\n{}", n, text)); });
        };
        EXPECT_EQ(with(most), "no error");
        EXPECT_THAT(with(most + 1), says("a.hlsl:2", cause));
    }
}

TEST(HlslEntryPoints, RefusesWhatABodyMayNotUse) {
    expectRefused({
        {"groupshared uint g; void f() { g = 1; } THREAD void A() { f(); }", "groupshared 'g'"},
        {"THREAD void A() { GroupMemoryBarrierWithGroupSync(); }", "has no group"},
        {"THREAD void A() { Barrier(UAV_MEMORY, GROUP_SYNC); }", "has no group"},
        {"THREAD void A() { Barrier(NODE_INPUT_MEMORY, 0); }", "UAV_MEMORY"},
        {"FIXED void A() { Barrier(GROUP_SHARED_MEMORY, DEVICE_SCOPE); }", "DEVICE_SCOPE needs"},
        {"FIXED void A() { Barrier(0, GROUP_SCOPE); }", "GROUP_SCOPE needs"},
        {"FIXED void A(uint i : SV_GroupIndex) { Barrier(i, GROUP_SYNC); }", "compile time"},
        {"COALESCING void A(RWGroupNodeInputRecords<Small> a) { Barrier(a, DEVICE_SCOPE); }",
         "only one group"},
        {"THREAD void A(RWThreadNodeInputRecord<Small> a) { Barrier(a, DEVICE_SCOPE); }", "only one thread"},
        {"FIXED void A(RWDispatchNodeInputRecord<Small> a) { a.FinishedCrossGroupSharing(); }",
         "NodeTrackRWInputSharing"},
        {"DYNAMIC void A(RWDispatchNodeInputRecord<Grid> a) { a.Get().size.x++; }", "cannot write"},
        {"[numthreads(1, 1, 1)] void A() { GetRemainingRecursionLevels(); }", "only a node"},
    });
    EXPECT_NO_THROW(
        load("DYNAMIC void A(RWDispatchNodeInputRecord<Grid> a) { a.Get().other = a.Get().size.x; }"
             "THREAD void B() { Barrier(ALL_MEMORY, DEVICE_SCOPE); DeviceMemoryBarrier(); }"));
}

TEST(HlslEntryPoints, OnlyWarnsOfWhatItCanRun) {
    for (const auto& [text, cause] :
         Cases{{"THREAD void A(NodeOutput<Small> a) {}", "requires [MaxRecords(n)]"},
               {"THREAD void A([MaxRecords(1)] NodeOutput<Small> a) { "
                "a.GetGroupNodeOutputRecords(0).OutputComplete(); }",
                "group of one"},
               {"[Shader(\"node\")] [NodeDispatchGrid(1, 1, 1)] [NumThreads(4, 1, 1)] void A(uint i : "
                "SV_GroupIndex, [MaxRecords(4)] NodeOutput<Small> a) {"
                "const bool idle = i > 1; if (idle) return; "
                "a.GetThreadNodeOutputRecords(1).OutputComplete(); }",
                "depends on the thread"},
               {"THREAD [NodeIsProgramEntri] void A() {}", "NodeIsProgramEntry"}}) {
        const Module module = load(text);
        ASSERT_EQ(module.warnings().size(), 1u) << text;
        EXPECT_THAT(toString(module.warnings()[0]), says("a.hlsl:1", cause));
    }
}

} // namespace
} // namespace gpulab::hlsl
