#include "graph_fixture.h"

#include <random>

namespace gpulab::test {
namespace {

using hlsl::Launch;

/// Every thread mixes its record's value with its place, adds that to its node's sum, and sends records
/// that depend on it alone. So sums and counts are the same for every order and every batching.
struct RandomNode {
    struct Output {
        unsigned first = 0; ///< The target.
        unsigned size = 1;  ///< More for an array.
        bool perGroup = false;
    };
    Launch launch = Launch::Thread;
    unsigned threads = 1;
    unsigned grid = 1;
    bool gridFromRecord = false;
    unsigned recursion = 0;
    std::vector<Output> outputs;
};
using RandomGraph = std::vector<RandomNode>;

std::uint32_t mix(std::uint32_t a, std::uint32_t b) {
    const std::uint32_t x = (a + b * 0x9e3779b9U) * 0x85ebca6bU;
    return x ^ x >> 15;
}

/// Nodes 3 and 4 form an array. Each node but the entry has an earlier producer.
RandomGraph makeGraph(unsigned seed) {
    std::mt19937 random(seed);
    const auto below = [&](unsigned n) { return static_cast<unsigned>(random() % n); };
    RandomGraph graph(6);
    for (unsigned i = 0; i < graph.size(); ++i) {
        RandomNode& node = graph[i];
        node.launch = i == 4 ? graph[3].launch : static_cast<Launch>(below(3));
        node.gridFromRecord =
            i == 4 ? graph[3].gridFromRecord : node.launch == Launch::Broadcasting && below(2) == 0;
        node.threads =
            node.launch == Launch::Thread ? 1 : 1 + below(node.launch == Launch::Coalescing ? 40 : 4);
        node.grid = node.launch == Launch::Broadcasting ? 1 + below(3) : 1;
        node.recursion = below(3) == 0 && node.launch != Launch::Broadcasting ? 1 + below(3) : 0;
        if (node.recursion > 0)
            node.outputs.push_back({i});
        for (unsigned links = i == 0 || i == 4 ? 0 : 1 + below(2); links > 0; --links) {
            RandomNode& from = graph[below(i)];
            from.outputs.push_back(
                {i, i == 3 ? 2U : 1U, from.launch == Launch::Broadcasting && below(2) == 0});
        }
    }
    for (RandomNode& node : graph)
        node.outputs.resize(
            std::min<std::size_t>(node.outputs.size(), node.launch == Launch::Thread ? 4 : 3));
    return graph;
}

std::string idOf(unsigned node) {
    return node == 4 ? "\"N3\", 1" : fmt::format("\"N{}\"", node);
}

std::string toHlsl(const RandomNode& node, unsigned index) {
    std::string head = fmt::format("[NodeID({})] ", idOf(index));
    if (node.recursion > 0)
        head += fmt::format("[NodeMaxRecursionDepth({})] ", node.recursion);
    std::string parameters = "ThreadNodeInputRecord<V> r";
    std::string body = "const bool live = true; const uint t = 0, g = 0, v = r.Get().v;\n";
    if (node.launch == Launch::Thread) {
        head += "THREAD";
    } else if (node.launch == Launch::Coalescing) {
        head += fmt::format("COALESCING({})", node.threads);
        parameters =
            fmt::format("[MaxRecords({})] GroupNodeInputRecords<V> r, uint i : SV_GroupIndex", node.threads);
        body = "const bool live = i < r.Count(); const uint t = 0, g = 0, v = r[live ? i : 0].v;\n";
    } else {
        head += fmt::format("BROADCASTING({}) [Node{}DispatchGrid({}, 1, 1)]", node.threads,
                            node.gridFromRecord ? "Max" : "", node.gridFromRecord ? 3 : node.grid);
        parameters = "DispatchNodeInputRecord<V> r, uint t : SV_GroupIndex, uint g : SV_GroupID";
        body = "const bool live = true; const uint v = r.Get().v;\n";
    }
    body += fmt::format("if (live) InterlockedAdd(result[{}], Mix(Mix(v, g), t));\n", index);
    for (std::size_t i = 0; i < node.outputs.size(); ++i) {
        const RandomNode::Output& output = node.outputs[i];
        parameters +=
            fmt::format(", [MaxRecords({})] [NodeID({})] {}<V> o{}", 2 * node.threads, idOf(output.first),
                        output.size > 1 ? "[NodeArraySize(2)] NodeOutputArray" : "NodeOutput", i);
        body += fmt::format(R"({{
            const uint h = Mix(Mix(Mix(v, g), {0}), {1});
            const uint n = live && o{1}{2}.IsValid() ? h % 3 : 0;
            {3}NodeOutputRecords<V> sent = o{1}{2}.Get{3}NodeOutputRecords(n);
            for (uint k = 0; k < n; k++) {{ sent[k].v = Mix(h, k); sent[k].grid = Mix(h, k) % 4; }}
            sent.OutputComplete();
            }})",
                            output.perGroup ? "0" : "t", i, output.size > 1 ? "[h / 3 % 2]" : "",
                            output.perGroup ? "Group" : "Thread");
    }
    return fmt::format("{} void F{}({}) {{\n{}\n}}\n", head, index, parameters, body);
}

struct Model {
    const RandomGraph& graph;
    std::array<std::uint32_t, 6> sums{};
    std::array<std::uint64_t, 6> records{};

    void run(unsigned index, std::uint32_t v, unsigned depth = 0) {
        const RandomNode& node = graph[index];
        ++records[index];
        for (unsigned g = 0; g < (node.gridFromRecord ? v % 4 : node.grid); ++g)
            for (unsigned t = 0; t < (node.launch == Launch::Broadcasting ? node.threads : 1); ++t) {
                sums[index] += mix(mix(v, g), t);
                for (unsigned i = 0; i < node.outputs.size(); ++i) {
                    const RandomNode::Output& output = node.outputs[i];
                    const bool self = output.first == index;
                    if ((output.perGroup && t > 0) || (self && depth == node.recursion))
                        continue;
                    const std::uint32_t h = mix(mix(mix(v, g), t), i);
                    for (unsigned k = 0; k < h % 3; ++k)
                        run(output.first + h / 3 % output.size, mix(h, k), self ? depth + 1 : 0);
                }
            }
    }
};

class RandomGraphs : public GraphFixture, public testing::WithParamInterface<unsigned> {};

TEST_P(RandomGraphs, AgreeWithACpuModel) {
    const RandomGraph nodes = makeGraph(GetParam());
    std::string source =
        "struct V { uint v; uint grid : SV_DispatchGrid; };\n"
        "uint Mix(uint a, uint b) { uint x = (a + b * 0x9e3779b9u) * 0x85ebca6bu; return x ^ x >> 15; }\n";
    for (unsigned i = 0; i < nodes.size(); ++i)
        source += toHlsl(nodes[i], i);
    Model model{nodes};
    Names records;
    // Odd seeds stay near the size up to which inputs are sorted, and even ones pass it.
    for (unsigned v = 0; v < (GetParam() % 2 == 1 ? 40 : 1100); ++v) {
        records.push_back(fmt::format(R"({{"v": {}, "grid": {}}})", v, v % 4));
        model.run(0, v);
    }
    SCOPED_TRACE(source);
    runGraph(source, fmt::format(R"(, "entry": "N0", "records": [{}])", join(records, ",")));
    for (const std::uint32_t shuffle : {0U, GetParam()}) {
        rerun({.shuffle = shuffle});
        EXPECT_EQ(results(6), Numbers(model.sums.begin(), model.sums.end()));
        std::array<std::uint64_t, 6> received{records.size()};
        for (const GraphReport::Edge& edge : graph().edges)
            received.at(edge.to) += edge.records;
        EXPECT_EQ(received, model.records);
        for (std::size_t i = 0; i < nodes.size(); ++i)
            EXPECT_EQ(graph().nodes[i].records, model.records[i]) << i;
    }
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomGraphs, testing::Range(1U, 9U));

} // namespace
} // namespace gpulab::test
