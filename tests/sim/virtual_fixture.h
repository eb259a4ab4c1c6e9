#pragma once

#include "fixture/runtime_fixture.h"

#include <fmt/format.h>

#include <utility>

namespace gpulab::test {

/// Runs lessons on the virtual GPU, and on the process's own device to compare.
class VirtualFixture : public RuntimeFixture {
protected:
    VirtualFixture() {
        request.whyVirtual = "the test asks for it";
        request.loopLimit.seconds = 60;
    }

    static std::string withWords(std::size_t count, const std::string& passes) {
        return fmt::format(R"("resources": {{"v": {{"buffer": "uint", "count": {}}}}}, "passes": [{}])",
                           count, passes);
    }

    /// The kernel has the coherent buffer `v`, the thread index `t` and the group index `g`. Gives `v`.
    Numbers runKernel(int threads, int groups, std::size_t words, const std::string& declarations,
                      const std::string& body) {
        std::string text;
        for (const char* part :
             {"basic", "vote", "arithmetic", "ballot", "shuffle", "shuffle_relative", "clustered", "quad"})
            text += fmt::format("#extension GL_KHR_shader_subgroup_{} : enable\n", part);
        write("k.comp",
              text +
                  fmt::format("{}\nlayout(local_size_x = {}) in; coherent buffer B {{ uint v[]; }};\n"
                              "void main() {{ uint t = gl_LocalInvocationIndex, g = gl_WorkGroupID.x;\n{} }}",
                              declarations, threads, body));
        run(withWords(words, fmt::format(R"({{"compute": "k.comp", "groups": {}}})", groups)));
        return numbers("v");
    }

    /// Runs the lesson on both, and expects the same numbers in each of those resources.
    void expectAgreement(const std::string& keys, const Names& resources, double tolerance = 0) {
        const std::string why = std::exchange(request.whyVirtual, "");
        run(keys);
        std::vector<Numbers> expected;
        for (const std::string& name : resources)
            expected.push_back(numbers(name));
        request.whyVirtual = why;
        run(keys);
        for (std::size_t i = 0; i < resources.size(); ++i)
            EXPECT_THAT(numbers(resources[i]),
                        testing::Pointwise(testing::DoubleNear(tolerance), expected[i]))
                << resources[i];
    }
};

} // namespace gpulab::test
