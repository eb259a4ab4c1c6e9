#pragma once

#include "fixture/runtime_fixture.h"
#include "support/expect_error.h"

namespace gpulab::test {

/// Runs HLSL as a graph pass, with a buffer `result` of zeros, the record `R`, and short forms of attributes.
class GraphFixture : public RuntimeFixture {
protected:
    /// Gives the lesson's keys. `pass` holds more keys of the pass, each after a comma.
    std::string writeGraph(const std::string& hlsl, const std::string& pass = "", std::size_t results = 64) {
        write("short.h", R"(
            RWStructuredBuffer<uint> result;
            struct R { uint v; };
            #define THREAD [Shader("node")] [NodeLaunch("thread")]
            #define COALESCING(threads) [Shader("node")] [NodeLaunch("coalescing")] [NumThreads(threads, 1, 1)]
            #define BROADCASTING(threads) [Shader("node")] [NumThreads(threads, 1, 1)]
            #define SEND(to, n, value) { ThreadNodeOutputRecords<R> sent = to.GetThreadNodeOutputRecords(n); \
                if (n) sent.Get().v = value; sent.OutputComplete(); }
            )");
        write("g.hlsl", "#include \"short.h\"\n" + hlsl);
        const std::size_t mark = hlsl.find("// here");
        here = fmt::format("g.hlsl:{}", 2 + std::ranges::count(hlsl.substr(0, mark), '\n'));
        return fmt::format(R"("resources": {{"result": {{"buffer": "uint", "count": {}}}}},
                              "passes": [{{"name": "graph", "graph": "g.hlsl"{}}}])",
                           results, pass);
    }
    void runGraph(const std::string& hlsl, const std::string& pass = "", std::size_t results = 64) {
        run(writeGraph(hlsl, pass, results));
    }
    void rerun(const GraphControls& controls) { runtime.advance({.graph = controls}); }
    /// The error must point at the line that is marked `// here`.
    void expectRefusal(const std::string& hlsl, const std::string& cause, const std::string& pass = "") {
        const std::string message = refusal(writeGraph(hlsl, pass));
        EXPECT_THAT(split(message, '\n')[0], says(here, cause));
        EXPECT_EQ(fault, Fault::Kernel) << message;
    }

    Numbers results(std::size_t count) {
        Numbers all = numbers("result");
        all.resize(count);
        return all;
    }
    GraphReport graph() const { return runtime.loaded() ? runtime.graphs().at(0) : GraphReport{}; }
    GraphReport::Node node(const std::string& name) const {
        const GraphReport latest = graph();
        const GraphReport::Node* found = findNamed(latest.nodes, name);
        if (!found)
            throw std::out_of_range("no node " + name);
        return *found;
    }

    std::string here;
};

} // namespace gpulab::test
