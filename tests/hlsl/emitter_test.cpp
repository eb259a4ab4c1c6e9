#include "compiler/hlsl/module.h"
#include "emitter_fixture.h"

namespace gpulab::test {
namespace {

using testing::ElementsAre;
using testing::Not;

class Emitter : public EmitterFixture {
protected:
    hlsl::Module compile(const std::string& text) {
        Sources sources;
        return {folder.write("g.hlsl", text), sources, {}};
    }
};

TEST_F(Emitter, WordsThatGlslReservesAreOrdinaryNames) {
    EXPECT_THAT(reported(R"(
        struct vec3 { int input; int length; int gl_x; };
        static int gpulab_step = 4, hlsl_mod = 5, a__b = 6, a_b = 7, GL_core_profile = 8;
        int mix(int output) { return output + one; }
        int barrier(int ivec2, int texelFetch) { return ivec2 * texelFetch; }
        [numthreads(1, 1, 1)] void main() {
            vec3 common = {1, 2, 3};
            int fract = mix(8), fract_ = 10, t1 = 11, self = 12;
            put(common.input); put(common.length); put(common.gl_x);
            put(gpulab_step); put(hlsl_mod); put(a__b); put(a_b); put(GL_core_profile);
            put(fract); put(fract_); put(t1); put(self); put(barrier(13, one)); put(frac(one * 0.5) * 28);
        })"),
                ElementsAre(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14));
}

TEST_F(Emitter, NamespacesOverloadsAndShadowsStayApart) {
    EXPECT_THAT(reported(R"(
        namespace a { static int x = 1; int f(int) { return 2; } }
        namespace b { static int x = 3; int f(int) { return 4; } int f(uint) { return 5; } }
        template <int N> int g() { return N * one; }
        [numthreads(1, 1, 1)] void main() {
            int x = 8 * one;
            put(a::x); put(a::f(0)); put(b::x); put(b::f(0)); put(b::f(0u)); put(g<6>()); put(g<7>()); put(x);
            { int x = 9; put(x); }
            put(x);
        })"),
                ElementsAre(1, 2, 3, 4, 5, 6, 7, 8, 9, 8));
}

TEST_F(Emitter, StaticsStartInTheOrderOfTheirDeclarations) {
    EXPECT_THAT(reported(R"(
        static int counter;
        int next() { return ++counter; }
        static int first = next();
        static int second = next() * 10 + first;
        static const float far = 1.#INF;
        struct Empty { int get() { return 7; } };
        [numthreads(1, 1, 1)] void main() { Empty e; put(second); put(first); put(far > one); put(e.get()); })"),
                ElementsAre(21, 1, 1, 7));
}

TEST_F(Emitter, SystemValuesTakeAnyWidth) {
    EXPECT_THAT(reported(R"(
        struct Ids { uint2 local : SV_GroupThreadID; int flat : SV_GroupIndex; };
        [numthreads(4, 3, 2)] void main(Ids ids, uint x : SV_DispatchThreadID, int3 group : SV_GroupID) {
            if (ids.flat == 21) { put(ids.local.x); put(ids.local.y); put(x); put(group.z); }
        })"),
                ElementsAre(1, 2, 1, 0));
}

TEST_F(Emitter, SwitchFallsThroughAndSharesItsVariables) {
    EXPECT_THAT(reported(R"(
        void choose(uint n) {
            switch (n) {
                put(-1);
            case 0: int kept = 5;
            case 1: kept = 6; put(kept);
            default: put(7); break;
            case 3: put(8);
            case 4: ;
            }
        }
        [numthreads(1, 1, 1)] void main() { for (int i = 0; i < 5 * one; ++i) choose(i); })"),
                ElementsAre(6, 7, 6, 7, 7, 8));
}

TEST_F(Emitter, OutArgumentsConvertAndKeepTheirPlace) {
    EXPECT_THAT(reported(R"(
        void halve(inout float v) { v /= 2; }
        int both(out int a, inout int i) { a = 9; return ++i; }
        void swap(inout float2 v) { v = v.yx; }
        [numthreads(1, 1, 1)] void main() {
            int n = 7 * one; halve(n); put(n);
            int list[3] = {0, 0, 0}; int i = one;
            put(both(list[i], i)); put(list[1]); put(list[2]);
            float4 v = float4(1, 2, 3, 4) * one; swap(v.xw); put(v.x); put(v.w);
            int whole; put(modf(2.5 * one, whole)); put(whole);
        })"),
                ElementsAre(3, 2, 9, 0, 4, 1, 0.5, 2));
}

TEST_F(Emitter, OperandsAreEvaluatedOnce) {
    EXPECT_THAT(reported(R"(
        RWStructuredBuffer<int> list;
        static int calls;
        int next() { return calls++; }
        [numthreads(1, 1, 1)] void main() {
            list[next()] += 5; list[next()] %= 4; put(list[next()]++); put(--list[next()]); list[next()] *= 1.5;
            put(calls);
            for (int i = 0; i < 5; ++i) put(list[i]);
            put(next().xxx.z); list[100] = next(); put(calls);
            float2x2 m = (float2x2)next(); put(m._22);
        })",
                         R"("list": {"buffer": "int", "data": [10, -11, 12, 13, 14]})"),
                ElementsAre(12, 12, 5, 15, -3, 13, 12, 21, 5, 7, 7));
}

TEST_F(Emitter, EffectsHappenOnlyWhereControlReaches) {
    EXPECT_THAT(reported(R"(
        RWStructuredBuffer<int> list;
        bool take(inout float v) { v += 1; return v < 3; }
        [numthreads(8, 1, 1)] void main(uint thread : SV_GroupIndex) {
            if (thread > 0) return;
            bool no = one == 0;
            put(no && take(list[0])); put(!no || take(list[0])); put(no ? list[0]++ : list[1]++);
            no ? put(-1) : put(4);
            int rounds = 0;
            while (take(list[2])) { ++rounds; continue; }
            do ++rounds; while (list[3]++ < 2);
            for (; list[4] < 3; list[4]++, ++rounds) if (no) break; else continue;
            if (no) put(-1); else if (take(list[0])) put(rounds); else put(-2);
            for (int i = 0; i < 5; ++i) put(list[i]);
        })",
                         R"("list": {"buffer": "int", "count": 5})"),
                ElementsAre(0, 1, 0, 4, 8, 1, 1, 3, 3, 3));
}

TEST_F(Emitter, LongRunsOfBranchesAllCount) {
    std::string returns, spaced, ladder, returningLadder, cases;
    for (int i = 0; i < 120; ++i) {
        const std::string test = fmt::format("if (n == {}) ", i);
        returns += test + fmt::format("return {};", i * 2);
        spaced += fmt::format("int v{0} = ++steps; if (n == {0}) return v{0};", i);
        ladder += test + fmt::format("steps += {}; else ", i * 3);
        returningLadder += test + fmt::format("return {}; else ", i * 4);
        cases += fmt::format("case {}: return {};", i, i * 5);
    }
    EXPECT_THAT(reported("static int steps; int a(int n) {" + returns + "return -1; } int b(int n) {" +
                         spaced + "return -v119; } void c(int n) {" + ladder +
                         "steps = -2; } int d(int n) {" + returningLadder +
                         "return -3; } int e(int n) { switch (n) { default: return -4;" + cases +
                         R"(} return -5; }
        [numthreads(1, 1, 1)] void main() {
            for (int n = 115 * one; n < 130 * one; n += 10) {
                steps = 0;
                put(a(n)); put(b(n)); c(n); put(steps); put(d(n)); put(e(n));
            }
        })"),
                ElementsAre(230, 116, 116 + 345, 460, 575, -1, -120, -2, -3, -4));
}

TEST_F(Emitter, AggregatesConvertNumberByNumber) {
    EXPECT_THAT(reported(R"(
        struct Inner { int a; float2 b; };
        struct Outer { Inner inner; uint list[2]; };
        [numthreads(1, 1, 1)] void main() {
            Outer filled = (Outer)(2.5 * one); put(filled.inner.a); put(filled.inner.b.y); put(filled.list[1]);
            float3 v = float3(1.5, 2.5, 3.5) * one;
            Outer listed = {v, v.yz}; put(listed.inner.a); put(listed.inner.b.x); put(listed.list[1]);
            float flat[3] = (float[3])listed.inner; put(flat[2]);
            float2x2 m = float2x2(v, 9); put(m[1][0]); put(m[1][1]);
        })"),
                ElementsAre(2, 2.5, 2, 1, 2.5, 3, 3.5, 3.5, 9));
}

TEST_F(Emitter, MatrixSwizzlesReadAndWrite) {
    EXPECT_THAT(reported(R"(
        [numthreads(1, 1, 1)] void main() {
            int2x3 m = int2x3(1, 2, 3, 4, 5, 6 * one);
            m._11_23 = m._23_11; m._m01_m10 += int2(10, 20); m[one].y++;
            int2x3 pair[2] = {m, m}; pair[one]++;
            for (int i = 0; i < 6; ++i) put(pair[one][i / 3][i % 3]);
            float3x1 column = float3x1(7, 8, 9 * one); put(column._31); put(column[one][0]);
        })"),
                ElementsAre(7, 13, 4, 25, 7, 2, 9, 8));
}

constexpr const char* producer = R"(
[Shader("node")] [NodeLaunch("thread")]
void First([MaxRecords(1)] NodeOutput<Item> Second) {
    ThreadNodeOutputRecords<Item> made = Second.GetThreadNodeOutputRecords(1);
    made.Get().value = twice(scale);
    made.OutputComplete();
})";

TEST_F(Emitter, AnEditElsewhereLeavesANodeUnchanged) {
    const std::string shared = "struct Item { int value; }; int twice(int v) { return 2 * v; }\n";
    const std::string head =
        R"([Shader("node")] [NodeLaunch("thread")] void Second(ThreadNodeInputRecord<Item> r))";
    const hlsl::Module before = compile("cbuffer C { int scale; };" + shared + head + "{}" + producer);
    const hlsl::Module after = compile(
        "cbuffer C { int scale; };\nRWStructuredBuffer<int> made; float twice(float v) { return v; }\n" +
        shared + head + "{\n\n made[0] = twice(1.0) + r.Get().value; }" + producer);
    const hlsl::Translation first = after.translateNode(1, {});
    EXPECT_EQ(before.translateNode(1, {}).code.text, first.code.text);
    EXPECT_NE(before.translateNode(0, {}).code.text, after.translateNode(0, {}).code.text);
    EXPECT_THAT(first.code.text, Not(HasSubstr("float")));
}

TEST_F(Emitter, LinesAndSitesPointIntoTheHlsl) {
    const hlsl::Translation node =
        compile("int scale;\nstruct Item { int value; };\nint twice(int v) { return 2 * v; }" +
                std::string(producer))
            .translateNode(0, {});
    EXPECT_EQ(node.code.origins.size() + 1, split(node.code.text, '\n').size());
    EXPECT_EQ(node.code.locateName("scale").line, 1);
    EXPECT_EQ(node.code.locateName("twice").line, 3);
    EXPECT_EQ(node.code.locateName("gpulab_complete").line, 8);
    std::vector<int> lines(node.sites.size());
    std::transform(node.sites.begin(), node.sites.end(), lines.begin(),
                   [](const Location& at) { return at.line; });
    EXPECT_THAT(lines, ElementsAre(6, 7, 8));
}

TEST_F(Emitter, DeepCallsAreRefusedByName) {
    std::string text = "int f0() { return one; }";
    for (int i = 1; i <= 100; ++i)
        text += fmt::format("int f{}() {{ return f{}(); }}", i, i - 1);
    EXPECT_THAT(refused(text + "[numthreads(1, 1, 1)] void main() { put(f100()); }"),
                AllOf(StartsWith("k.hlsl:1:"), HasSubstr("deep")));
}

} // namespace
} // namespace gpulab::test
