#include "fixture/runtime_fixture.h"

namespace gpulab::test {
namespace {

/// `pattern` once for each number from `first` up to `end`, which stands for `#`, a line each.
std::string linesOf(const std::string& pattern, int end, int first = 0) {
    std::string text;
    for (int i = first; i < end; ++i)
        text += replaceAll(pattern, "#", std::to_string(i)) + "\n";
    return text;
}

/// Each thread asks `f` for its own number. The answer is 3n below some count, and -1 from there on.
class DeepConditions : public RuntimeFixture {
protected:
    static constexpr int threads = 128;

    static std::string lessonFor(const std::string& file) {
        return fmt::format(
            R"("resources": {{"r": {{"buffer": "int", "count": {0}}}}}, "passes": [{{"compute": "{1}", "threads": {0}}}])",
            threads, file);
    }

    void writeGlsl(const std::string& functions) const {
        write("k.comp", functions + "\nlayout(local_size_x = 32) in; buffer R { int r[]; };\n"
                                    "void main() { int n = int(gl_GlobalInvocationID.x); r[n] = f(n); }");
    }

    /// Gives why it ran on the virtual GPU, if it did.
    std::string runRight(const std::string& file, int count) {
        const Timings timings = run(lessonFor(file));
        Numbers expected(threads, -1);
        for (int n = 0; n < count; ++n)
            expected[n] = 3 * n;
        EXPECT_EQ(numbers("r"), expected);
        return timings.passes[0].whyVirtual;
    }

    void expectRight(const std::string& file, int count) { EXPECT_EQ(runRight(file, count), ""); }

    void expectRightElsewhere(const std::string& file, int count, int line) {
        if (!deviceInfo().llvmpipe)
            return expectRight(file, count);
        EXPECT_THAT(runRight(file, count), HasSubstr(fmt::format("nested 80 deep at {}:{},", file, line)));
    }
};

TEST_F(DeepConditions, EveryKindRunsUpToTheLimitAndOnTheVirtualGpuFromThere) {
    const std::array<std::string, 3> kinds[] = {
        {"", "if (n == #) v = 3 * #; else", "{}"},
        {"", "if (n == #) return 3 * #;", ""},
        {"do {", "if (n == #) { v = 3 * #; break; }", "} while (false);"},
    };
    for (const auto& [before, step, after] : kinds) {
        SCOPED_TRACE(step);
        const auto function = [&, &before = before, &step = step, &after = after](int count) {
            return "int f(int n) { int v = -1; " + before + linesOf(step, count) + after + "return v; }";
        };
        writeGlsl(function(79));
        expectRight("k.comp", 79);
        writeGlsl(function(100));
        expectRightElsewhere("k.comp", 100, 80);
    }
}

TEST_F(DeepConditions, EachCaseThatEndsCounts) {
    const auto function = [](int count) {
        return "int f(int n) { int v = -1; switch (n) {" + linesOf("case #: v = 3 * #; break;", count) +
               "} return v; }";
    };
    writeGlsl(function(79));
    expectRight("k.comp", 79);
    writeGlsl(function(100));
    expectRightElsewhere("k.comp", 100, 79);
}

TEST_F(DeepConditions, CallsAddUp) {
    const std::string step = "if (n == #) return 3 * #;";
    writeGlsl("int g(int n) {" + linesOf(step, 100, 50) + "return -1; } int f(int n) {" + linesOf(step, 50) +
              "return g(n); }");
    expectRightElsewhere("k.comp", 100, 30);
}

TEST_F(DeepConditions, JumpsInRealLoopsAndConstantConditionsDoNot) {
    for (const std::string jump : {"break", "return v"}) {
        writeGlsl("int f(int n) { int v = -1; for (int k = 0; k <= n % 2; ++k) {" +
                  linesOf("if (n == #) { v = 3 * #; " + jump + "; }", 100) + "} return v; }");
        expectRight("k.comp", 100);
    }
    writeGlsl("const int mode = 99; int f(int n) {" +
              linesOf("if (mode == #) return n < # ? 3 * n : -1;", 100) + "return 0; }");
    expectRight("k.comp", 99);
}

TEST_F(DeepConditions, EachContinueCounts) {
    writeGlsl("int f(int n) { int v = -1; for (int k = 0; k <= n % 2; ++k) {" +
              linesOf("if (n == #) { v = 3 * #; continue; }", 100) + "} return v; }");
    expectRightElsewhere("k.comp", 100, 80);
}

TEST_F(DeepConditions, InAVertexStageTheyAreAnError) {
    if (!deviceInfo().llvmpipe)
        GTEST_SKIP() << "only llvmpipe ignores them";
    write("k.vert", "int f(int n) {" + linesOf("if (n == #) return 3 * #;", 100) +
                        "return -1; } void main() { gl_Position = vec4(f(gl_VertexID)); }");
    EXPECT_THAT(refusal(R"("resources": {"v": {"buffer": "vec4", "count": 3}},
        "passes": [{"vertex": "k.vert", "capture": "v", "draw": {"count": 3}}])"),
                StartsWith("k.vert:80: error: conditions are nested 80 deep here"));
}

TEST_F(DeepConditions, HlslThatCannotBeFlattenedIsNamedByItsOwnLine) {
    write("k.hlsl", "int f(int n) { int v = -1; do {" + linesOf("if (n == #) { v = 3 * #; break; }", 100) +
                        "} while (false); return v; } RWStructuredBuffer<int> r;\n"
                        "[numthreads(32, 1, 1)] void main(uint n : SV_DispatchThreadID) { r[n] = f(n); }");
    expectRightElsewhere("k.hlsl", 100, 79); // The test of the buffer's bounds is one more level.
}

} // namespace
} // namespace gpulab::test
