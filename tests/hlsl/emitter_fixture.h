#pragma once

#include "fixture/runtime_fixture.h"

namespace gpulab::test {

/// Runs HLSL kernels that report numbers by calling `put`. The compiler cannot know the value of `one`.
class EmitterFixture : public RuntimeFixture {
protected:
    static std::string lesson(const std::string& resources = "", const std::string& passKeys = "") {
        return R"("resources": {"results": {"buffer": "float", "count": 128})" +
               (resources.empty() ? "" : ", " + resources) +
               R"(}, "passes": [{"compute": "k.hlsl", "groups": 1)" +
               (passKeys.empty() ? "" : ", " + passKeys) + "}]";
    }

    /// The text starts on line 1.
    void writeHlsl(const std::string& text) const {
        write("k.hlsl", "RWStructuredBuffer<float> results; int one = 1; "
                        "void put(float v) { results[0] += 1; results[uint(results[0])] = v; } " +
                            text);
    }

    Numbers reported(const std::string& text, const std::string& resources = "",
                     const std::string& passKeys = "") {
        writeHlsl(text);
        run(lesson(resources, passKeys));
        const Numbers all = numbers("results");
        return {all.begin() + 1, all.begin() + 1 + static_cast<std::ptrdiff_t>(all[0])};
    }

    std::string refused(const std::string& text, const std::string& resources = "") {
        writeHlsl(text);
        return refusal(lesson(resources));
    }
};

} // namespace gpulab::test
