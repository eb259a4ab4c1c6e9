#include "graph_fixture.h"

#include <numeric>

namespace gpulab::test {
namespace {

using testing::ElementsAre;
using Running = GraphFixture;
using Mistakes = GraphFixture;

Numbers upTo(std::size_t count) {
    Numbers list(count);
    std::iota(list.begin(), list.end(), 0);
    return list;
}

TEST_F(Running, GivesEachRecordItsGridAndEachThreadItsIds) {
    runGraph(
        R"(
        struct G { uint at; uint3 grid : SV_DispatchGrid; };
        [Shader("node")] [NodeMaxDispatchGrid(4, 4, 4)] [NumThreads(2, 3, 1)]
        void Entry(DispatchNodeInputRecord<G> g, uint3 group : SV_GroupID, uint3 id : SV_DispatchThreadID) {
            InterlockedAdd(result[g.Get().at], 1);
            InterlockedMax(result[g.Get().at + 1], group.x * 100 + group.y * 10 + group.z);
            InterlockedAdd(result[g.Get().at + 2], id.y);
        })",
        R"(, "records": [{"at": 0, "grid": [2, 3, 4]}, {"at": 3, "grid": [3, 0, 1]}, {"at": 6, "grid": [4, 1, 2]}])");
    EXPECT_THAT(results(9), ElementsAre(24 * 6, 123, 16 * 36, 0, 0, 0, 8 * 6, 301, 16 * 3));
    EXPECT_EQ(node("Entry").records, 3);
    EXPECT_EQ(node("Entry").groups, 32);
}

TEST_F(Running, HasQueuesPastTheDriversLargestBlock) {
    runGraph(R"(
        struct Big { uint v[4096]; };
        BROADCASTING(1) [NodeDispatchGrid(9000, 1, 1)]
        void Entry(uint id : SV_GroupID, [MaxRecords(1)] NodeOutput<Big> Take) {
            ThreadNodeOutputRecords<Big> big = Take.GetThreadNodeOutputRecords(1);
            big.Get().v[4095] = id;
            big.OutputComplete();
        }
        COALESCING(1) void Take(GroupNodeInputRecords<Big> big) { InterlockedAdd(result[0], big[0].v[4095]); })",
             "", 1);
    EXPECT_EQ(numbers("result"), Numbers{9000 * 8999 / 2.0});
    EXPECT_GT(graph().queueBytes, 128U << 20);
}

TEST_F(Running, GrowsQueuesAndRunsMoreGroupsThanOneAxisHolds) {
    constexpr unsigned count = 2400 * 64;
    const std::string source = R"(
        struct G { uint grid : SV_DispatchGrid; uint id; uint4 ballast[4]; };
        BROADCASTING(64) [NodeDispatchGrid(2400, 1, 1)]
        void Entry(uint id : SV_DispatchThreadID, [MaxRecords(64)] NodeOutput<G> Spread) {
            InterlockedAdd(result[0], 1);
            ThreadNodeOutputRecords<G> g = Spread.GetThreadNodeOutputRecords(1);
            g.Get().grid = id % 4 == 1 ? 2 : id % 4 == 2;
            g.Get().id = id;
            g.OutputComplete();
        }
        BROADCASTING(1) [NodeMaxDispatchGrid(2, 1, 1)]
        void Spread(DispatchNodeInputRecord<G> g, uint group : SV_GroupID) {
            InterlockedAdd(result[1 + g.Get().id], 1 + group);
        })";
    runGraph(source, "", count + 1);
    Numbers expected{count};
    for (unsigned id = 0; id < count; ++id)
        expected.push_back(std::array{0, 3, 1, 0}[id % 4]);
    EXPECT_TRUE(numbers("result") == expected);
    EXPECT_EQ(node("Spread").groups, count / 4 * 3);
    EXPECT_GT(graph().queueBytes, count * 72);
    rerun({.shuffle = 7});
    EXPECT_TRUE(numbers("result") == expected);

    // A run that sends nothing would never grow a queue.
    load();
    rerun({.levels = 0});
    EXPECT_GT(graph().queueBytes, count * 72);
}

TEST_F(Running, CountsEmptyRecords) {
    runGraph(R"(
        BROADCASTING(40) [NodeDispatchGrid(3, 1, 1)]
        void Entry(uint i : SV_GroupIndex, [MaxRecords(100)] EmptyNodeOutput Batch, [MaxRecords(5)] EmptyNodeOutput Each) {
            Batch.ThreadIncrementOutputCount(i % 2 * 2);
            Batch.GroupIncrementOutputCount(3);
            Each.GroupIncrementOutputCount(5);
        }
        COALESCING(1) void Batch([MaxRecords(10)] EmptyNodeInput batch) {
            InterlockedAdd(result[0], batch.Count());
            InterlockedMax(result[1], batch.Count());
        }
        BROADCASTING(2) [NodeDispatchGrid(2, 2, 1)] void Each() { InterlockedAdd(result[2], 1); }
        THREAD void Untargeted() { result[3] = 1; })");
    EXPECT_THAT(results(4), ElementsAre(3 * 43, 10, 15 * 8, 0));
    EXPECT_EQ(node("Batch").groups, 13);
    EXPECT_EQ(node("Untargeted").level, -1);
}

TEST_F(Running, FindsSparseTargetsAndIgnoresTheTargetOfNoRecords) {
    runGraph(R"(
        BROADCASTING(8) [NodeDispatchGrid(1, 1, 1)]
        void Entry(uint i : SV_GroupIndex,
                   [MaxRecords(8)] [NodeID("S", 2)] [UnboundedSparseNodes] NodeOutputArray<R> some,
                   [MaxRecords(1)] [AllowSparseNodes] NodeOutput<R> Absent) {
            const uint target = i * i * i * i * i * i;
            const bool valid = some[target].IsValid();
            result[i] = valid + 2 * Absent.IsValid();
            SEND(some[target], valid, i + 10)
        }
        THREAD [NodeID("S", 1)] void Before(ThreadNodeInputRecord<R> r) { result[8] = r.Get().v; }
        THREAD [NodeID("S", 3)] void Near(ThreadNodeInputRecord<R> r) { result[9] = r.Get().v; }
        THREAD [NodeID("S", 66)] void Mid(ThreadNodeInputRecord<R> r) { result[10] = r.Get().v; }
        THREAD [NodeID("S", 46658)] void Far(ThreadNodeInputRecord<R> r) { result[11] = r.Get().v; })");
    EXPECT_THAT(results(12), ElementsAre(0, 1, 1, 0, 0, 0, 1, 0, 0, 11, 12, 16));
}

const std::string recursion = R"(
    THREAD void Entry([MaxRecords(1)] NodeOutput<R> Split) SEND(Split, 1, 0)
    THREAD [NodeMaxRecursionDepth(3)]
    void Split(ThreadNodeInputRecord<R> r, [MaxRecords(2)] [NodeID("Split")] NodeOutput<R> self,
               [MaxRecordsSharedWith(self)] NodeOutput<R> Leaf) {
        InterlockedAdd(result[GetRemainingRecursionLevels()], 1);
        const bool deeper = self.IsValid();
        SEND(self, deeper, r.Get().v * 2)
        SEND(self, deeper, r.Get().v * 2 + 1)
        SEND(Leaf, !deeper, r.Get().v)
    }
    THREAD void Leaf(ThreadNodeInputRecord<R> r) { InterlockedOr(result[4], 1u << r.Get().v); })";

TEST_F(Running, RecursesAndStopsAtAnyLevel) {
    runGraph(recursion);
    EXPECT_THAT(results(5), ElementsAre(8, 4, 2, 1, 0xff));
    EXPECT_EQ(graph().levels, 6);
    EXPECT_EQ(node("Split").records, 15);
    EXPECT_EQ(graph().edges[1].records, 14);
    EXPECT_THAT(numbers(graph().edges[1].probe), ElementsAre(0, 1, 0, 1, 2, 3, 0, 1, 2, 3, 4, 5, 6, 7));

    rerun({.levels = 3});
    EXPECT_THAT(results(5), ElementsAre(0, 0, 2, 1, 0));
    EXPECT_EQ(graph().levelsRun, 3);
    EXPECT_EQ(node("Split").records, 3);
    EXPECT_EQ(node("Split").waiting, 4);
    rerun({.levels = 0});
    EXPECT_EQ(node("Entry").waiting, 1);
}

TEST_F(Running, SharesAnInputBetweenLaunchModes) {
    runGraph(R"(
        BROADCASTING(5) [NodeDispatchGrid(1, 1, 1)]
        void Entry(uint i : SV_GroupIndex, [MaxRecords(5)] NodeOutput<R> Owner) SEND(Owner, 1, i + 1)
        THREAD void Owner(ThreadNodeInputRecord<R> r) { InterlockedAdd(result[0], r.Get().v); }
        BROADCASTING(2) [NodeDispatchGrid(3, 1, 1)] [NodeShareInputOf("Owner")]
        void Sharer(DispatchNodeInputRecord<R> r) { InterlockedAdd(result[1], r.Get().v); })");
    EXPECT_THAT(results(2), ElementsAre(15, 90));
    ASSERT_EQ(graph().edges.size(), 2);
    EXPECT_THAT(numbers(graph().edges[1].probe), ElementsAre(1, 2, 3, 4, 5));
}

TEST_F(Running, LetsTheLastGroupFinishEachSharedRecord) {
    runGraph(R"(
        struct [NodeTrackRWInputSharing] S { uint grid : SV_DispatchGrid; uint sum; int least; };
        BROADCASTING(50) [NodeDispatchGrid(30, 1, 1)]
        void Entry(uint id : SV_DispatchThreadID, [MaxRecords(50)] NodeOutput<S> Sum) {
            ThreadNodeOutputRecords<S> s = Sum.GetThreadNodeOutputRecords(1);
            s.Get().grid = 1 + id % 3;
            s.Get().sum = 0;
            s.Get().least = 5;
            s.OutputComplete();
        }
        BROADCASTING(10) [NodeMaxDispatchGrid(3, 1, 1)]
        void Sum(globallycoherent RWDispatchNodeInputRecord<S> s, uint id : SV_DispatchThreadID) {
            InterlockedAdd(s.Get().sum, 1);
            InterlockedMin(s.Get().least, -int(id));
            Barrier(NODE_INPUT_MEMORY, DEVICE_SCOPE | GROUP_SYNC);
            if (s.FinishedCrossGroupSharing())
                InterlockedAdd(result[s.Get().sum - s.Get().least], 1);
        })");
    Numbers expected(64);
    expected[19] = expected[39] = expected[59] = 500 * 10;
    EXPECT_EQ(results(64), expected);
    rerun({});
    EXPECT_EQ(results(64), expected);
}

TEST_F(Running, StartsEachRunFromTheLessonsRecords) {
    runGraph("THREAD void Entry(RWThreadNodeInputRecord<R> r) { r.Get().v += 1; result[0] = r.Get().v; }",
             R"(, "records": [{"v": 4}])");
    rerun({});
    EXPECT_EQ(results(1)[0], 5);
}

// Two producers, of which the first has many groups and makes two calls.
const std::string ordered = R"(
    THREAD void Entry([MaxRecords(1)] EmptyNodeOutput Many, [MaxRecords(1)] EmptyNodeOutput Late) {
        Late.ThreadIncrementOutputCount(1);
        Many.ThreadIncrementOutputCount(1);
    }
    BROADCASTING(50) [NodeDispatchGrid(10, 1, 1)]
    void Many(uint id : SV_DispatchThreadID, [MaxRecords(100)] NodeOutput<R> Gather) {
        SEND(Gather, 1, 2 * id)
        SEND(Gather, 1, 2 * id + 1)
    }
    BROADCASTING(24) [NodeDispatchGrid(1, 1, 1)]
    void Late(uint i : SV_GroupIndex, [MaxRecords(24)] NodeOutput<R> Gather) {
        GroupNodeOutputRecords<R> all = Gather.GetGroupNodeOutputRecords(24);
        all[i].v = 1000 + i;
        all.OutputComplete();
    }
    COALESCING(4) void Gather([MaxRecords(4)] GroupNodeInputRecords<R> batch, uint i : SV_GroupIndex) {
        if (i < batch.Count())
            InterlockedAdd(result[batch[i].v], batch[0].v + i + 10000 * batch.Count());
    })";

TEST_F(Running, KeepsEmissionOrderUnlessShuffled) {
    runGraph(ordered, "", 1024);
    Numbers inOrder = upTo(1024);
    for (double& each : inOrder)
        each += 40000;
    EXPECT_EQ(numbers("result"), inOrder);
    EXPECT_EQ(numbers(graph().edges[2].probe), upTo(1000));

    rerun({.shuffle = 1});
    const Numbers shuffled = numbers("result");
    std::array<int, 5> inBatchesOf{};
    int inPlace = 0;
    for (std::size_t i = 0; i < shuffled.size(); ++i) {
        ++inBatchesOf.at(static_cast<std::size_t>(shuffled[i]) / 10000);
        inPlace += static_cast<std::size_t>(shuffled[i]) % 10000 == i;
    }
    EXPECT_EQ(inBatchesOf[0], 0);
    EXPECT_EQ(inBatchesOf[4], 512);
    EXPECT_EQ(node("Gather").groups,
              inBatchesOf[1] + inBatchesOf[2] / 2 + inBatchesOf[3] / 3 + inBatchesOf[4] / 4);
    EXPECT_LT(inPlace, 500);
    rerun({.shuffle = 1});
    EXPECT_EQ(numbers("result"), shuffled);
    rerun({.shuffle = 2});
    EXPECT_NE(numbers("result"), shuffled);
}

TEST_F(Running, KeepsTheRecordsOfThreadsThatOthersLeftBehind) {
    runGraph(R"(
        BROADCASTING(64) [NodeDispatchGrid(2, 1, 1)]
        void Entry(uint i : SV_GroupIndex, [MaxRecords(64)] NodeOutput<R> Sum) {
            if (i < 60)
                return;
            SEND(Sum, 1, i)
        }
        THREAD void Sum(ThreadNodeInputRecord<R> r) { InterlockedAdd(result[0], r.Get().v); })");
    EXPECT_EQ(results(1)[0], 2 * (60 + 61 + 62 + 63));
}

TEST_F(Running, GivesEachOfAFewThreadsALoopBudgetOfItsOwn) {
    request.loopLimit.seconds = 60;
    runGraph(R"(
        BROADCASTING(8) [NodeDispatchGrid(1, 1, 1)]
        void Entry(uint i : SV_GroupIndex, [MaxRecords(8)] NodeOutput<R> Draw) SEND(Draw, 1, i)
        THREAD void Draw(ThreadNodeInputRecord<R> r) {
            for (uint turn = 0; turn < 8; turn++)
                for (uint i = 0; i < (turn == r.Get().v ? 20000 : 0); i++)
                    InterlockedAdd(result[turn], 1);
        })");
    EXPECT_EQ(results(8), Numbers(8, 20000));
}

const std::string sink = "\nTHREAD void Sink(ThreadNodeInputRecord<R> r) { result[0] = r.Get().v; }";

TEST_F(Mistakes, TooManyRecords) {
    expectRefusal(R"(
        THREAD void Entry([MaxRecords(2)] NodeOutput<R> Sink) {
            Sink.GetThreadNodeOutputRecords(result[0] + 4000000000u).OutputComplete(); // here
        })" + sink,
                  "node Entry asks for 4,000,000,000 records in one thread from 'Sink', but MaxRecords is 2");
    expectRefusal(R"(
        BROADCASTING(64) [NodeDispatchGrid(1, 1, 1)]
        void Entry(uint i : SV_GroupIndex, [MaxRecords(64)] NodeOutput<R> Sink,
                   [MaxRecordsSharedWith(Sink)] [NodeID("Sink")] NodeOutput<R> other) {
            SEND(Sink, 1, 0)
            SEND(other, i == 9, 0) // here
        })" + sink,
                  "at least 65 records in one group from 'other' and the outputs that share its budget");
}

TEST_F(Mistakes, AGridOverItsMaximum) {
    expectRefusal(
        R"(
        struct G { uint2 grid : SV_DispatchGrid; };
        THREAD void Entry([MaxRecords(1)] NodeOutput<G> Fill) {
            ThreadNodeOutputRecords<G> g = Fill.GetThreadNodeOutputRecords(1);
            g.Get().grid = uint2(2, 9);
            g.OutputComplete();
        }
        BROADCASTING(1) [NodeMaxDispatchGrid(8, 8, 1)] void Fill(DispatchNodeInputRecord<G> g) {} // here)",
        "node Fill gets a record from Entry that asks for 2 x 9 x 1 groups, but its NodeMaxDispatchGrid is "
        "8 x 8 x 1");
}

TEST_F(Mistakes, RecursionTooDeep) {
    expectRefusal(R"(
        THREAD [NodeMaxRecursionDepth(2)] void Entry([MaxRecords(1)] EmptyNodeOutput Entry) {
            Entry.ThreadIncrementOutputCount(1); // here
        })",
                  "node Entry recurses deeper than its NodeMaxRecursionDepth of 2");
    EXPECT_EQ(node("Entry").records, 3);
}

TEST_F(Mistakes, AMissingTarget) {
    const std::string source = R"(
        THREAD void Entry(ThreadNodeInputRecord<R> r,
                          [MaxRecords(1)] [NodeArraySize(3)] [AllowSparseNodes] NodeOutputArray<R> Sink) {
            SEND(Sink[r.Get().v], 1, 0) // here
        })" + sink;
    expectRefusal(source, "to Sink[2], but there is no such node", R"(, "records": [{"v": 2}])");
    expectRefusal(source, "to Sink[3], but that array's size is 3", R"(, "records": [{"v": 3}])");
}

TEST_F(Mistakes, MisusedOutputRecords) {
    const auto with = [](const std::string& body) {
        return "THREAD void Entry([MaxRecords(4)] NodeOutput<R> Sink) {\n"
               "ThreadNodeOutputRecords<R> a = Sink.GetThreadNodeOutputRecords(2);\n" +
               body + "\n}" + sink;
    };
    expectRefusal(with("ThreadNodeOutputRecords<R> b = Sink.GetThreadNodeOutputRecords(0); // here\n"
                       "SEND(Sink, 1, 0) a.OutputComplete();"),
                  "node Entry ends without calling OutputComplete()");
    expectRefusal(with("a[result[0] + 2].v = 1; // here\na.OutputComplete();"),
                  "uses output record 2, but asked for 2 records");
    expectRefusal(with("a.OutputComplete();\na[0].v = 1; // here"), "after OutputComplete()");
    expectRefusal(with("ThreadNodeOutputRecords<R> b = a; a.OutputComplete(); a.OutputComplete();\n"
                       "b.OutputComplete(); // here"),
                  "already complete");
}

TEST_F(Mistakes, MisusedInputRecords) {
    expectRefusal(R"(
        COALESCING(1) void Entry([MaxRecords(4)] GroupNodeInputRecords<R> batch) {
            result[0] = batch[2].v; // here
        })",
                  "uses input record 2, but this group got 2 records",
                  R"(, "records": [{"v": 1}, {"v": 2}])");
    expectRefusal(R"(
        struct [NodeTrackRWInputSharing] S { uint v; };
        THREAD void Entry([MaxRecords(1)] NodeOutput<S> Share) { Share.GetThreadNodeOutputRecords(1).OutputComplete(); }
        BROADCASTING(4) [NodeDispatchGrid(2, 1, 1)] void Share(RWDispatchNodeInputRecord<S> s) {
            s.FinishedCrossGroupSharing();
            s.FinishedCrossGroupSharing(); // here
        })",
                  "node Share calls FinishedCrossGroupSharing() a second time");
}

TEST_F(Mistakes, MoreThanTheCapsAllow) {
    expectRefusal(R"(
        struct Big { uint v[4096]; };
        BROADCASTING(1) [NodeDispatchGrid(400, 400, 1)]
        void Entry([MaxRecords(1)] NodeOutput<Big> Take) { // here
            Take.GetThreadNodeOutputRecords(1).OutputComplete();
        }
        COALESCING(1) void Take(GroupNodeInputRecords<Big> big) {})",
                  "node Entry sends 160,000 records of 16384 bytes to Take");
    expectRefusal(R"(
        COALESCING(1) void Entry([MaxRecords(256)] EmptyNodeOutput Huge) { Huge.GroupIncrementOutputCount(256); }
        BROADCASTING(1) [NodeDispatchGrid(4096, 4095, 1)] void Huge() {} // here)",
                  "node Huge would run on more than 2,147,483,647 groups");
}

} // namespace
} // namespace gpulab::test
