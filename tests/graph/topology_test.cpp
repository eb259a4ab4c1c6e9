#include "graph/lockstep.h"
#include "graph/topology.h"
#include "support/expect_error.h"

namespace gpulab::test {
namespace {

using hlsl::NodeInfo;
using hlsl::OutputInfo;
using testing::ElementsAre;

hlsl::RecordInfo record(std::size_t bytes) {
    return {{.kind = Layout::Kind::Struct, .typeName = fmt::format("R{}", bytes), .size = bytes}};
}

/// Node i stands on line 10 * (i + 1), and its outputs on the lines after that.
class Linking : public testing::Test {
protected:
    Linking() { nodes.reserve(300); }

    NodeInfo& add(const std::string& name, std::uint32_t index = 0) {
        const int line = 10 * static_cast<int>(nodes.size() + 1);
        return nodes.emplace_back(NodeInfo{.id = {name, index}, .function = name, .where = {"g", line}});
    }
    static OutputInfo& send(NodeInfo& from, const std::string& to, std::uint32_t index = 0,
                            std::uint32_t arraySize = 0) {
        const int line = from.where.line + static_cast<int>(from.outputs.size()) + 1;
        return from.outputs.emplace_back(OutputInfo{.name = "out",
                                                    .where = {"g", line},
                                                    .target = {to, index},
                                                    .isArray = arraySize > 0,
                                                    .arraySize = std::max(arraySize, 1U)});
    }
    graph::Topology link(const std::string& entry = "") const {
        return graph::link(nodes, entry, {"lesson", 1});
    }
    std::string error(const std::string& entry = "") const {
        return errorOf([&] { link(entry); });
    }
    std::vector<int> levels(const std::string& entry = "") const {
        std::vector<int> list;
        for (const graph::Topology::Node& node : link(entry).nodes)
            list.push_back(node.level);
        return list;
    }

    std::vector<NodeInfo> nodes;
};

TEST_F(Linking, PutsANodeBelowAllItsProducersAndTheirRecursion) {
    NodeInfo& entry = add("Entry");
    send(entry, "Last");
    send(entry, "Loop");
    add("Last");
    NodeInfo& loop = add("Loop");
    loop.maxRecursionDepth = 3;
    send(loop, "Loop");
    send(loop, "Last");
    send(add("Idle"), "Loop");
    EXPECT_THAT(levels(), ElementsAre(0, 5, 1, -1));
    EXPECT_EQ(link().levels, 6);
    EXPECT_THAT(levels("Idle"), ElementsAre(-1, 5, 1, 0));
}

TEST_F(Linking, GivesAnArrayTheLevelOfItsDeepestMember) {
    NodeInfo& entry = add("Entry");
    send(entry, "Shade", 0, 2);
    send(entry, "Detour");
    send(add("Detour"), "Shade", 1);
    NodeInfo& first = add("Shade");
    first.maxRecursionDepth = 4;
    send(first, "Shade");
    add("Shade", 1);
    EXPECT_THAT(levels(), ElementsAre(0, 1, 2, 2));
    EXPECT_THAT(namesOf(link().nodes), ElementsAre("Entry", "Detour", "Shade[0]", "Shade[1]"));
}

TEST_F(Linking, ChoosesTheEntry) {
    send(add("A"), "B");
    add("B");
    EXPECT_EQ(link().entry, 0);
    NodeInfo& other = add("C", 2);
    EXPECT_THAT(error(), says("lesson:1", "any of A, C[2]"));
    EXPECT_EQ(link("C[2]").entry, 2);
    other.isEntry = true;
    EXPECT_EQ(link().entry, 2);
    EXPECT_THAT(error("Missing"), says("lesson:1", "no node 'Missing'"));
    EXPECT_THAT(error("B"), says("g:20", "NodeIsProgramEntry"));
    nodes.clear();
    EXPECT_THAT(error(), says("lesson:1", "no nodes"));
}

TEST_F(Linking, RefusesMissingTargetsUnlessSparse) {
    OutputInfo& output = send(add("Entry"), "Shadr", 0, 3);
    add("Shade");
    add("Shade", 2);
    EXPECT_THAT(error(), says("g:11", "no such node"));
    output.target.name = "Shade";
    EXPECT_THAT(error(), says("g:11", "targets Shade[1], but there is no such node"));
    output.sparse = true;
    output.arraySize = 0xffffffff;
    EXPECT_EQ(link().edges.size(), 2);
    add("Shade", 2);
    EXPECT_THAT(error(), says("g:40", "both have the node ID"));
}

TEST_F(Linking, RefusesRecordsThatDiffer) {
    OutputInfo& output = send(add("Entry"), "A");
    NodeInfo& a = add("A");
    a.input = record(8);
    EXPECT_THAT(error(), says("g:11", "sends empty records, but A takes R8 (8 bytes)"));
    output.record = record(12);
    EXPECT_THAT(error(), says("g:11", "sends R12 (12 bytes)"));
    output.record = hlsl::RecordInfo{record(8).layout, {}, true};
    EXPECT_THAT(error(), says("g:11", "NodeTrackRWInputSharing"));
}

TEST_F(Linking, RefusesCyclesAndUndeclaredRecursion) {
    send(add("Entry"), "A");
    send(add("A"), "B");
    send(add("B"), "C");
    OutputInfo& back = send(add("C"), "A");
    EXPECT_THAT(error(), says("g:41", "A -> B -> C -> A;"));
    back.target.name = "C";
    EXPECT_THAT(error(), says("g:41", "NodeMaxRecursionDepth"));
}

TEST_F(Linking, AllowsAChainOf32) {
    send(add("Entry"), "A");
    NodeInfo& a = add("A");
    send(a, "A");
    a.maxRecursionDepth = 30;
    EXPECT_EQ(link().levels, 32);
    a.maxRecursionDepth = 31;
    EXPECT_THAT(error(), says("g:11", "ends at A is longer than 32"));
}

TEST_F(Linking, MakesArrayMembersAgree) {
    send(add("Entry"), "S", 0, 2);
    NodeInfo& first = add("S");
    NodeInfo& second = add("S", 1);
    second.writesInput = true;
    EXPECT_THAT(error(), says("g:30", "RW"));
    second.launch = hlsl::Launch::Thread;
    EXPECT_THAT(error(), says("g:30", "launch mode"));
    second = {.id = second.id, .where = second.where};
    send(first, "S", 1);
    EXPECT_THAT(error(), says("g:21", "may not target each other"));
}

TEST_F(Linking, ChecksSharedInputs) {
    NodeInfo& entry = add("Entry");
    send(entry, "Owner");
    NodeInfo& owner = add("Owner");
    NodeInfo& sharer = add("Sharer");
    sharer.sharesInputOf = owner.id;
    EXPECT_THAT(levels(), ElementsAre(0, 1, 1));
    EXPECT_THAT(error("Sharer"), says("g:30", "cannot start there"));
    const auto errorWith = [&](const auto& change) {
        const std::vector<NodeInfo> before = nodes;
        change();
        std::string message = error();
        nodes.assign(before.begin(), before.end());
        return message;
    };
    EXPECT_THAT(errorWith([&] { owner.writesInput = true; }), says("g:30", "read-only"));
    EXPECT_THAT(errorWith([&] {
                    owner.maxRecursionDepth = 1;
                    send(owner, "Owner");
                }),
                says("g:30", "recursive"));
    EXPECT_THAT(errorWith([&] { owner.isEntry = true; }), says("g:30", "both a program entry and a target"));
    EXPECT_THAT(errorWith([&] { sharer.isEntry = true; }),
                says("g:30", "a sharer cannot be a program entry"));
    EXPECT_THAT(errorWith([&] { sharer.input = record(4); }), says("g:30", "takes R4"));
    EXPECT_THAT(errorWith([&] { sharer.sharesInputOf = {"Gone"}; }), says("g:30", "no such node"));
    EXPECT_THAT(errorWith([&] { send(entry, "Sharer"); }), says("g:12", "target that node instead"));
    EXPECT_THAT(errorWith([&] { send(sharer, "Owner"); }), says("g:31", "cycle"));
    EXPECT_THAT(errorWith([&] { add("Third").sharesInputOf = sharer.id; }),
                says("g:40", "one node that owns"));
    for (std::uint32_t i = 0; i < 255; ++i)
        add("More", i).sharesInputOf = owner.id;
    EXPECT_THAT(error(), says("g:2580", "more than 256"));
}

TEST_F(Linking, CountsNodeSlots) {
    add("Entry");
    NodeInfo& far = add("Far", 0xfffffd);
    EXPECT_EQ(error(), "no error");
    ++far.id.index;
    EXPECT_THAT(error(), says("g:20", "16,777,216 node slots"));
}

TEST(Lockstep, HoldsOnlyWhereNoThreadCanMissTheCall) {
    const auto holds = [](const std::string& glsl) {
        return graph::isCalledInLockstep(tokenize(glsl), "f", "root");
    };
    EXPECT_TRUE(
        holds("void root() { if (a) { g(); } for (i = 0; i < 2; i++) g(); x = f(a ? 1 : 0); return; }"));
    EXPECT_TRUE(
        holds("int h() { if (a) return 1; return 2; } int g() { return f(); } void root() { h(); g(); }"));
    EXPECT_TRUE(holds("void root() { { if (a) { g(); } { f(); } } f(); }"));
    for (const char* body : {"if (a) f();", "if (a) { f(); }", "if (a) g(); else f();", "if (a) return; f();",
                             "for (;;) f();", "for (; f();) {}", "x = a ? f() : 0;", "x = a && f();",
                             "switch (a) { case 0: return; } f();", "do f(); while (a);"})
        EXPECT_FALSE(holds(fmt::format("void root() {{ {} }}", body))) << body;
    EXPECT_FALSE(holds("void g() { f(); } void root() { if (a) g(); }"));
}

TEST_F(Linking, NodesOfOneNameAreAnArrayHoweverTheyAreReached) {
    NodeInfo& entry = add("Entry");
    send(entry, "A", 0);
    send(entry, "A", 1);
    add("A", 0);
    NodeInfo& second = add("A", 1);
    second.gridFromRecord = true;
    EXPECT_THAT(link().warnings.at(0).message, testing::HasSubstr("whether their grid is fixed"));
    second.launch = hlsl::Launch::Thread;
    EXPECT_THAT(error(), says("g:30", "their launch mode"));
}

TEST_F(Linking, ASharedRecordCountsOnceForEachReader) {
    OutputInfo& output = send(add("Entry"), "A");
    output.record = add("A").input = record(4);
    NodeInfo& sharer = add("B");
    sharer.input = record(4);
    sharer.sharesInputOf = {"A"};
    output.maxRecords = 128;
    EXPECT_EQ(error(), "no error");
    output.maxRecords = 129;
    EXPECT_THAT(error(), says("g:11", "258 records"));
}

} // namespace
} // namespace gpulab::test
