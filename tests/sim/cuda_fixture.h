#pragma once

#include "fixture/runtime_fixture.h"
#include "runtime/debug/simulation.h"

namespace gpulab::test {

/// Runs CUDA kernels: on an NVIDIA card if the process's device is one, otherwise on the virtual GPU.
class Cuda : public RuntimeFixture {
protected:
    Cuda() { request.loopLimit.seconds = 60; }

    /// The kernel has `int* v` with 64 zeros, and the thread index `t`. Its body starts on line 3.
    std::string lessonWith(const std::string& body, const std::string& declarations = "",
                           int threads = 32) const {
        write("before.cuh", declarations);
        write("k.cu",
              "#include \"before.cuh\"\n__global__ void k(int* v) { int t = threadIdx.x;\n" + body + "\n}\n");
        return fmt::format(R"("resources": {{"v": {{"buffer": "int", "count": 64}}}},
                              "passes": [{{"compute": "k.cu", "entry": "k", "groups": 1, "group": {}}}])",
                           threads);
    }

    /// Expects `v[t]` to be `expected(t)` for each thread.
    void expectEach(const std::string& body, const std::function<int(int)>& expected,
                    const std::string& declarations = "", int threads = 32) {
        run(lessonWith(body, declarations, threads));
        Numbers all(64);
        for (int t = 0; t < threads; ++t)
            all[t] = expected(t);
        EXPECT_EQ(numbers("v"), all) << body;
    }

    const sim::SanitizerReport& check(const std::string& body, const std::string& declarations = "",
                                      int threads = 32) {
        runtime.setSimulation(&simulation.emplace(SimRequest{}, devices()));
        run(lessonWith(body, declarations, threads));
        return simulation->result().report;
    }

    std::optional<Simulation> simulation;
};

} // namespace gpulab::test
