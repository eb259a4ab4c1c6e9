#include "fixture/runtime_fixture.h"

namespace gpulab::test {
namespace {

/// `spin()` is true for ever where llvmpipe's cap ends the loop anyway. On a GPU it turns false after
/// several seconds of dependent arithmetic, so that a broken guard fails the test and does not hang the card.
constexpr const char* spinSource = R"(uint state = 1u, turns = 0u;
#define STIR state = (state ^ state >> 7) * 2654435761u + turns;
bool spin() { STIR STIR STIR STIR STIR STIR STIR STIR return ENDLESS || ++turns < 1u << 26; })";

constexpr const char* computeLesson = R"("resources": {"v": {"buffer": "uint", "count": 64}},
    "passes": [{"clear": "v"}, {"name": "work", "compute": "k.comp", "threads": 64}])";

class LoopGuard : public RuntimeFixture {
protected:
    LoopGuard() {
        write("spin.glsl", replaceAll(spinSource, "ENDLESS", deviceInfo().cappedLoops ? "true" : "false"));
    }

    /// `globals` starts on line 2, and `body` on the line after it.
    void writeMain(const std::string& body, const std::string& globals = "") const {
        write("k.comp", "#include \"spin.glsl\"\n" + globals +
                            "\nlayout(local_size_x = 32) in; buffer B { uint v[]; }; "
                            "void main() { uint id = gl_GlobalInvocationID.x; " +
                            body + "\nv[id] = state; }");
    }

    std::string stopped(const std::string& body, const std::string& globals = "") {
        writeMain(body, globals);
        return refusal(computeLesson);
    }
};

auto blames(const std::string& place) {
    return AllOf(StartsWith(place + ":"), HasSubstr("this loop did not end in pass 'work'"));
}

TEST_F(LoopGuard, IdleLanesOfASmallGroupAreNotEndless) {
    runBare("k.comp", R"(layout(local_size_x = 3, local_size_y = 3) in;
        buffer Turns { uint turns; };
        void main() { while (atomicAdd(turns, 1u) < 2u) {} })");
    EXPECT_EQ(numbers("turns"), Numbers{2 + 9});
}

TEST_F(LoopGuard, IdleLanesOnAnAxisOfOneAreNotEndless) {
    for (const char* size : {"local_size_x = 1", "local_size_x = 1, local_size_y = 8", "local_size_x = 9"}) {
        runBare("k.comp", fmt::format("layout({}) in; coherent buffer A {{ uint a; }};", size) +
                              "void main() { while (a < 3u) atomicMax(a, 3u); }");
        EXPECT_EQ(numbers("a"), Numbers{3}) << size;
    }
    runBare("k.comp",
            "layout(local_size_x = 1) in; buffer A { uint a; }; void main() { while (a < 3u) ++a; }");
    EXPECT_EQ(numbers("a"), Numbers{3});
}

TEST_F(LoopGuard, IdleLanesOfADrawAreNotEndless) {
    const std::string wait =
        "buffer B { uint v[]; }; void wait(int i) { while (atomicAdd(v[i], 1u) < 2u) {} }\n";
    write("v.vert", wait + "void main() { wait(0); gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 1.0; }");
    write(
        "g.geom",
        wait +
            "layout(points) in; layout(points, max_vertices = 1) out;"
            "void main() { wait(1); gl_Position = gl_in[0].gl_Position; gl_PointSize = 1.0; EmitVertex(); }");
    write("f.frag", wait + "out float c; void main() { wait(2); c = 1.0; }");
    EXPECT_TRUE(
        run(R"("resources": {"v": {"buffer": "uint", "count": 3}, "t": {"texture": "r32f", "size": [1, 1]}},
        "passes": [{"vertex": "v.vert", "geometry": "g.geom", "fragment": "f.frag", "target": "t",
                    "draw": {"mode": "points", "count": 1}}])")
            .guarded);
    EXPECT_EQ(numbers("v"), Numbers(3, 3));
}

TEST_F(LoopGuard, StopsAGeometryShader) {
    write("v.vert", "void main() { gl_Position = vec4(0, 0, 0, 1); }");
    write("g.geom", "#include \"spin.glsl\"\nlayout(points) in; layout(points, max_vertices = 1) out;\n"
                    "void main() { while (spin()) {} gl_Position = vec4(state); EmitVertex(); }");
    write("f.frag", "out float c; void main() { c = 1.0; }");
    EXPECT_THAT(
        refusal(R"("resources": {"t": {"texture": "r32f", "size": [1, 1]}}, "passes": [{"name": "work",
        "vertex": "v.vert", "geometry": "g.geom", "fragment": "f.frag", "target": "t",
        "draw": {"mode": "points", "count": 1}}])"),
        blames("g.geom:3"));
}

TEST_F(LoopGuard, StopsEveryKindOfLoop) {
    EXPECT_THAT(stopped("\nwhile (spin()) {}"), blames("k.comp:4"));
    EXPECT_THAT(stopped("\n\nfor (;;) if (!spin()) break;"), blames("k.comp:5"));
    EXPECT_THAT(stopped("\ndo {\nstate++;\n} while (spin());"), blames("k.comp:4"));
    EXPECT_THAT(stopped("\nwhile (bool more = spin()) continue;"), blames("k.comp:4"));
    EXPECT_EQ(fault, Fault::Kernel);
}

TEST_F(LoopGuard, FindsLoopsInMacrosAndIncludes) {
    EXPECT_THAT(stopped("FOREVER { state++; }", "#define FOREVER while (spin())"), blames("k.comp:3"));
    write("wait.glsl", "void wait() {\n\nwhile (spin()) {}\n}");
    EXPECT_THAT(stopped("wait();", "#include \"wait.glsl\""), blames("wait.glsl:3"));
}

TEST_F(LoopGuard, BlamesTheEndlessLoopAmongOthers) {
    EXPECT_THAT(stopped("for (uint i = 0u; i < 5u + id; ++i)\nwhile (spin()) {}"), blames("k.comp:4"));
    EXPECT_THAT(stopped("\nwhile (spin())\nfor (uint i = 0u; i < 2u + (id & 1u); ++i) state++;"),
                blames("k.comp:4"));
    EXPECT_THAT(stopped("for (uint i = 0u; i < 100u + id; ++i) state++;\nif (id == 37u) while (spin()) {}\n"
                        "for (uint i = 0u; i < 100u + id; ++i) state++;"),
                blames("k.comp:4"));
}

TEST_F(LoopGuard, StopsLoopsAroundBarriers) {
    EXPECT_THAT(stopped("\nwhile (spin()) { s[id & 31u] = state; sync(); state += s[0]; sync(); }",
                        "shared uint s[32]; void sync() { barrier(); }"),
                blames("k.comp:4"));
    EXPECT_THAT(stopped("for (int i = 0; i < 4; ++i) {\nif (id == 3u) while (spin()) {}\nbarrier(); }"),
                blames("k.comp:4"));
}

TEST_F(LoopGuard, StopsFragmentAndVertexShaders) {
    const char* lesson =
        R"("resources": {"t": {"texture": "r32f", "size": [4, 4]}}, "passes": [{"name": "work",
        "vertex": "v.vert", "fragment": "f.frag", "target": "t", "draw": {"count": 3}}])";
    const auto stoppedIn = [&](const std::string& vertex, const std::string& fragment) {
        write("v.vert", "#include \"spin.glsl\"\nvoid main() {\n" + vertex +
                            "gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, "
                            "float(state & 1u) / 2.0, 1); }");
        write("f.frag",
              "#include \"spin.glsl\"\nout float c; void main() {\n\n" + fragment + "c = float(state); }");
        return refusal(lesson);
    };
    const char* finite = "for (int i = 0; i < 3; ++i) state++;";
    EXPECT_THAT(stoppedIn(finite, "while (spin()) {}"), blames("f.frag:4"));
    EXPECT_THAT(stoppedIn(finite, "while (spin()) {} if (state != 12345u) discard;"), blames("f.frag:4"));
    EXPECT_THAT(stoppedIn("while (spin()) {}", finite), blames("v.vert:3"));
}

TEST_F(LoopGuard, TheNextKernelRunsInFull) {
    ASSERT_THAT(stopped("while (spin()) {}"), blames("k.comp:3"));
    writeMain("for (uint i = 0u; i < 9000u + id; ++i) state++;");
    EXPECT_EQ(run(computeLesson).guarded, !deviceInfo().isVirtual);
    EXPECT_EQ(numbers("v")[63], 9064);
}

TEST_F(LoopGuard, IgnoresTheUsersOwnMacros) {
    write("k.comp", "#define start 3\n#define loop 4\n#define condition 5\n#include \"spin.glsl\"\n"
                    "layout(local_size_x = 1) in; buffer B { uint v[]; };\n"
                    "void main() { while (spin()) {} v[0] = state; }");
    EXPECT_THAT(refusal(computeLesson), blames("k.comp:6"));
}

TEST_F(LoopGuard, LeavesFiniteLoopsAlone) {
    writeMain(R"(uint i = 0u;
        if (id < 5u) for (; i < id; ++i) state += 10u; else state += 1000u;
        do state += 2u; while (false);
        for (i = 0u; state++, i < 9u; ++i) { if (i == 2u) continue; if (i == 4u) break; }
        TIMES(a, 3) TIMES(b, 4) ONCE(state++);
        i = 2u; do do state++; while (false); while (--i > 0u);
        for (i = 0u; i < 5000u; ++i) { s[id & 31u] = i; barrier(); state += s[31u - (id & 31u)] & 1u; barrier(); }
        switch (id) { case 0u: while (i > 4990u) { --i; state++; } break; default: break; }
        state += firstAbove(6u);)",
              "shared uint s[32]; uint firstAbove(uint n) { for (uint k = 0u;; ++k) if (k > n) return k; }\n"
              "#define TIMES(k, n) for (int k = 0; k < n; ++k)\n#define ONCE(x) do { x; } while (false)");
    Numbers expected(64);
    for (int id = 0; id < 64; ++id)
        expected[id] = 1 + (id < 5 ? 10 * id : 1000) + 2 + 5 + 12 + 2 + 2500 + (id == 0 ? 10 : 0) + 7;
    for (const bool guard : {true, false}) {
        request.guard = guard;
        EXPECT_EQ(run(computeLesson).guarded, guard && !deviceInfo().isVirtual);
        EXPECT_EQ(numbers("v"), expected);
        EXPECT_EQ(messages(), "");
    }
}

TEST_F(LoopGuard, LoopsPastLlvmpipesCapGoToTheVirtualGpu) {
    if (!deviceInfo().cappedLoops)
        GTEST_SKIP() << "only llvmpipe caps loops";
    const auto counted = [&](const std::string& turns) {
        return "for (uint i = 0u; i < " + turns + " + v[id]; ++i) state++;";
    };
    const auto expectRun = [&](const std::string& body, bool moved, double steps) {
        for (const bool guard : {true, false}) {
            request.guard = guard;
            writeMain(body);
            EXPECT_EQ(run(computeLesson).passes[1].whyVirtual.find("65,535") != std::string::npos, moved);
            EXPECT_EQ(numbers("v"), Numbers(64, 1 + steps));
        }
    };
    request.loopLimit.seconds = 60;
    expectRun(counted("65000u"), false, 65000);
    expectRun(counted("200000u") + counted("100u"), true, 200100);
    // No thread comes near the cap, but eight that take turns do.
    std::string branches = "\n";
    for (int lane = 0; lane < 8; ++lane)
        branches += fmt::format("if (id % 8u == {}u) {} ", lane, counted("10000u"));
    expectRun(branches, true, 10000);
}

} // namespace
} // namespace gpulab::test
