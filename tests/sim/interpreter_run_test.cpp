#include "interpreter_support.h"

#include <numeric>

namespace gpulab::test {
namespace {

using namespace sim;
using testing::ElementsAre;
using testing::HasSubstr;
using Words = std::vector<std::uint32_t>;

/// Runs a kernel, and writes down what it hears as `line: what, lanes`.
struct Diary : Observer {
    explicit Diary(sim::Kernel ofKernel) : kernel(std::move(ofKernel)) {}
    explicit Diary(const std::string& text) : Diary(compileKernel(text)) {}

    Outcome run(Dispatch dispatch = {}) {
        dispatch.buffers["B"] = bytesOf(values);
        return simulate(kernel, dispatch, *this);
    }
    void note(Names& list, SiteId site, const std::string& what, Lanes lanes) const {
        list.push_back(fmt::format("{}: {},", kernel.sites[site].where.line, what));
        for (const Lane lane : lanes)
            list.back() += fmt::format(" {}", lane);
    }
    void beginGroup(const Group& running) override { group = &running; }
    void access(const MemoryAccess& event) override {
        const Lane last = event.lanes.back();
        note(accesses, event.site,
             fmt::format("{} {} {}>{}{}", "LSA"[static_cast<int>(event.kind)],
                         describe(kernel.objects[event.object], event.offsets[last], event.size),
                         event.before(last), event.after(last), event.coherent ? " coherent" : ""),
             event.lanes);
    }
    void outOfBounds(const OutOfBounds& event) override {
        note(faults, event.site, fmt::format("{} of {}", event.element(event.lanes[0]), event.length[0]),
             event.lanes);
    }
    void barrier(const Barrier& event) override {
        note(faults, event.site,
             fmt::format("{} {} {:d}{:d}{:d}", event.waits ? "wait" : "order",
                         std::array{"subgroup", "group", "device"}[static_cast<int>(event.scope)],
                         event.shared, event.buffers, event.images),
             event.lanes);
    }
    void divisionByZero(SiteId site, Lanes lanes) override { note(faults, site, "by zero", lanes); }
    bool wantsNans() const override { return true; }
    void madeNan(SiteId site, Lanes lanes, std::string_view what) override {
        note(faults, site, std::string(what), lanes);
    }
    std::optional<Lane> tracedLane() const override { return traced; }
    void line(SiteId site) override {
        lines.push_back(std::to_string(kernel.sites[site].where.line));
        for (const Variable& variable : group->variables(traced.value_or(0)))
            if (!variable.global)
                lines.back() += fmt::format(" {}={}", variable.name, loadAs<int>(variable.bytes.data()));
    }

    sim::Kernel kernel;
    Words values = Words(4);
    const Group* group = nullptr;
    std::optional<Lane> traced;
    Names accesses, faults, lines;
};

TEST(InterpreterRun, ThreadsPartAndMeetAgain) {
    const Words got = simulated(kernelAround(40, R"(
        uint calls = 0u;
        uint collatz(uint n, out uint peak) {
            ++calls;
            peak = n;
            for (uint steps = 0u;; ++steps) {
                if (n == 1u) return steps;
                if (n % 2u == 0u) { n /= 2u; continue; }
                peak = max(peak, n = 3u * n + 1u);
            }
        })",
                                             R"(
        uint peak = 0u, sum = 0u;
        switch (t % 4u) { case 1u: sum += 1u; default: sum += 10u; break; case 2u: return; case 0u: sum = 5u; }
        if (t > 9u && collatz(t, peak) > 15u) sum += 100u;
        do sum *= 2u; while (sum < t);
        v[t] = sum + 1000u * calls + 10000u * peak;)"),
                                Words(40));
    for (std::uint32_t t = 0; t < 40; ++t) {
        std::uint32_t sum = std::array{5, 11, 0, 10}[t % 4], peak = 0, steps = 0;
        for (std::uint32_t n = t; t > 9 && n != 1; n = n % 2 ? 3 * n + 1 : n / 2, ++steps)
            peak = std::max(peak, n);
        sum = 2 * (sum + (steps > 15 ? 100 : 0));
        while (sum > 0 && sum < t)
            sum *= 2;
        EXPECT_EQ(got[t], t % 4 == 2 ? 0 : sum + 1000 * (t > 9) + 10000 * peak) << t;
    }
}

TEST(InterpreterRun, RunsTheChosenGroupsWithTheirIds) {
    const Words got = simulated(R"(layout(local_size_x = 2, local_size_y = 2) in; buffer B { uint v[]; };
        void main() {
            uvec3 p = gl_GlobalInvocationID;
            if (gl_LocalInvocationIndex == 3u) v[v[0]++ + 1u] = p.x + 10u * p.y + 100u * p.z + 1000u * gl_NumWorkGroups.x;
        })",
                                Words(4), {.groups = {3, 2, 2}, .onlyGroups = {11, 1}});
    EXPECT_THAT(got, ElementsAre(2, 3135, 3013, 0));
}

TEST(InterpreterRun, BlocksKeepTheirLayouts) {
    Words in(32), out(12);
    std::iota(in.begin(), in.end(), 0);
    std::vector<float> matrices{0, 1, 2, 3, 4, 5, 6, 7};
    const sim::Kernel kernel = compileKernel(R"(layout(local_size_x = 1) in;
        struct S { uint a; uvec3 b; uint c[2]; };
        layout(std140) uniform U { uint pad; S s; } u;
        layout(row_major) buffer M { mat2x3 m; };
        buffer B { uint count; uvec2 column; uint spare; } b;
        buffer O { S copies[]; };
        void main() { copies[0] = u.s; b.count = copies.length(); b.column = uvec2(m[1].yz); })");
    Words head(6);
    const Outcome outcome = simulate(
        kernel,
        {.buffers = {
             {"U", bytesOf(in)}, {"M", bytesOf(matrices)}, {"B", bytesOf(head)}, {"O", bytesOf(out)}}});
    EXPECT_EQ(outcome.ending, Ending::Finished);
    EXPECT_THAT(out, ElementsAre(4, 0, 0, 0, 8, 9, 10, 12, 16, 0, 0, 0));
    EXPECT_THAT(head, ElementsAre(1, 0, 3, 5, 0, 0));
    EXPECT_EQ(describe(*findNamed(kernel.objects, "O"), 48 + 20), "copies[1].b.y");
    EXPECT_EQ(describe(*findNamed(kernel.objects, "U"), 32, 12), "u.s.b");
    EXPECT_EQ(describe(*findNamed(kernel.objects, "M"), 20), "m[1].z");
}

TEST(InterpreterRun, UniformsAreGivenOrInitialised) {
    const auto bytes = [](Words words) { return std::string(bytesOf(words).data(), words.size() * 4); };
    EXPECT_THAT(simulated(kernelAround(1,
                                       "struct L { uint a; uvec2 b; }; uniform L l[2]; uniform bool on; "
                                       "uniform uint w[3] = uint[](4u, 5u, 6u);",
                                       "v[0] = l[1].b.y; v[1] = uint(!on); v[2] = w[t]; v[3] = w[t + 2u];"),
                          Words(4, 9),
                          {.uniforms = {{"l[1].b", bytes({7, 8})},
                                        {"on", bytes({2})},
                                        {"w[1]", bytes({1, 2, 3})},
                                        {"w[9]", bytes({1})}}}),
                ElementsAre(8, 0, 4, 2));
}

TEST(InterpreterRun, AtomicsGoInLaneOrder) {
    EXPECT_THAT(simulated(kernelAround(4, "shared int low;", R"(
        atomicAdd(v[0], t); atomicMax(v[1], t * 3u); atomicAnd(v[2], ~(1u << t)); atomicOr(v[3], 16u << t);
        atomicXor(v[4], t + 1u); atomicCompSwap(v[5], 7u, t + 20u); v[7] = atomicExchange(v[6], t);
        atomicMin(low, 1 - int(t)); barrier(); v[8] = uint(-low);)"),
                          Words(9, 7)),
                ElementsAre(13, 9, 0, 247, 3, 20, 3, 2, 2));
}

TEST(InterpreterRun, ReportsAccesses) {
    Diary diary(kernelAround(3, "shared uint tile[4][20];",
                             "\nif (t != 1u) tile[t + 1u][17] = t + 5u;\natomicAdd(v[1], tile[3][17]);"));
    diary.run();
    EXPECT_THAT(diary.accesses,
                ElementsAre("2: S tile[3][17] 0>7 coherent, 0 2", "3: L tile[3][17] 7>7 coherent, 0 1 2",
                            "3: A v[1] 14>21, 0 1 2"));
}

TEST(InterpreterRun, ASwizzleReadsOnlyItsComponents) {
    Diary diary(kernelAround(1, "shared uvec4 s;",
                             "s.yw = uvec2(3, 4); uvec2 both = s.wy; v[0] = both.x * 10u + both.y;"));
    diary.run();
    EXPECT_THAT(diary.accesses,
                ElementsAre("1: S s.y 0>3 coherent, 0", "1: S s.w 0>4 coherent, 0",
                            "1: L s.y 3>3 coherent, 0", "1: L s.w 4>4 coherent, 0", "1: S v[0] 0>43, 0"));
}

TEST(InterpreterRun, BadIndicesReadZeroAndWriteNothing) {
    Diary diary(kernelAround(3, "shared uint tile[2][2];", R"(uint own[2] = uint[](5u, 6u), next = 8u;
        tile[t / 2u][t + 1u] = 1u;
        own[int(t) - 1] += 1u;
        v[t + 2u] = own[t] + next + tile[1][0];
        v[0] = uvec2(t)[t];)"));
    diary.run();
    EXPECT_THAT(diary.faults,
                ElementsAre("2: tile[0][2] of 2, 1 2", "3: own[-1] of 2, 0", "3: own[-1] of 2, 0",
                            "4: own[2] of 2, 2", "4: v[4] of 4, 2", "5: vector[2] of 2, 2"));
    EXPECT_THAT(diary.values, ElementsAre(0, 0, 13, 14));

    Diary tooShort("layout(local_size_x = 1) in; buffer B { uint a[4]; uint b; }; void main() { b = 1u; }");
    tooShort.run();
    EXPECT_THAT(tooShort.faults, ElementsAre("1: b of 16, 0"));
}

TEST(InterpreterRun, ImagesHaveLayersBoundsAndHalfPrecision) {
    Diary diary(kernelAround(3, "layout(r16f) uniform image2DArray layers; uniform sampler2DArray same;", R"(
        imageStore(layers, ivec3(1, 0, t), vec4(2049.5 + 4 * t));
        v[t] = uint(textureLod(same, vec3(0.75, 0.5, t), 0).x) + imageSize(layers).z;)"));
    std::vector<float> texels(4);
    const Image image{bytesOf(texels), findTextureFormat("r16f"), 2, 1, 2};
    diary.run({.images = {{"layers", image}, {"same", image}}});
    EXPECT_THAT(texels, ElementsAre(0, 2050, 0, 2054));
    EXPECT_THAT(diary.values, ElementsAre(2052, 2056, 2056, 0));
    EXPECT_THAT(diary.faults, ElementsAre("2: layers[1, 0, 2] of 2, 2"));
}

TEST(InterpreterRun, ReportsBarriersDivisionsAndNans) {
    Diary diary("#extension GL_KHR_shader_subgroup_basic : require\n" + kernelAround(3, "", R"(
        if (t > 0u) barrier();
        memoryBarrierBuffer(); subgroupBarrier();
        v[t] = 7u % t;
        v[3] = uint(sqrt(1.0 - t) * 2.0 + normalize(vec2(t)).x);)"));
    EXPECT_EQ(diary.run().ending, Ending::Finished);
    EXPECT_THAT(diary.faults, ElementsAre("3: wait group 100, 1 2", "4: order device 010, 0 1 2",
                                          "4: wait subgroup 111, 0 1 2", "5: by zero, 0", "6: sqrt, 2",
                                          "6: normalize, 0", "6: normalize, 0"));
    EXPECT_EQ(diary.values[0], ~0U);
}

TEST(InterpreterRun, GeneratedCodeIsChargedToItsCaller) {
    MappedSource code{.file = "k.hlsl"};
    code.append("layout(local_size_x = 1) in; buffer B { uint v[]; };\nvoid put() { v[1] = 1u; }");
    code.append("void own() {\nput();\n}", {"k.hlsl", 40});
    code.append("void main() {\nv[0] = 2u;\nown();\n}");
    Diary diary(compileKernel(code));
    diary.run();
    EXPECT_THAT(diary.accesses, ElementsAre("0: S v[0] 0>2, 0", "41: S v[1] 0>1, 0"));
}

TEST(InterpreterRun, TracesOneThreadWithTheVariablesInScope) {
    Diary diary(R"(layout(local_size_x = 4) in; buffer B { int v[]; };
        int twice(int x) {
            return 2 * x; }
        void main() {
            int t = int(gl_LocalInvocationIndex);
            for (int i = 1; i < t; ++i)
                v[t] = twice(i);
            if (t == 0)
                v[0] = 1;
            while (t < 4) ++t;
            v[1] = t;
        })");
    diary.traced = 2;
    diary.run();
    EXPECT_THAT(diary.lines, ElementsAre("5", "6 t=2", "7 t=2 i=1", "3 x=1", "7 t=2 i=1", "6 t=2 i=1",
                                         "8 t=2", "10 t=2", "10 t=3", "10 t=4", "11 t=4"));
}

TEST(InterpreterRun, GivesUpOnTheEndlessLoop) {
    for (const char* body :
         {"\nwhile (t == 0u && atomicOr(v[0], 0u) == 0u) {}\nv[1] = 1u;",
          "for (int i = 0; i < 9; ++i)\nwhile (t < 9u)\nfor (int j = 0; j < 50; ++j) v[t]++;"}) {
        const Outcome outcome = Diary(kernelAround(2, "", body)).run({.stepBudget = 1'000'000});
        EXPECT_EQ(outcome.ending, Ending::GaveUp);
        EXPECT_EQ(outcome.where, (Location{"k.comp", 2}));
    }
}

TEST(InterpreterRun, CancelsBetweenGroupsAndWithinOne) {
    Diary counting(kernelAround(1, "", "v[0]++;"));
    const auto firstThree = [](std::uint64_t done, std::uint64_t total) { return done < 3 && total == 9; };
    EXPECT_EQ(counting.run({.groups = {9, 1, 1}, .progress = firstThree}).ending, Ending::Cancelled);
    EXPECT_EQ(counting.values[0], 3);
    EXPECT_EQ(Diary(kernelAround(1, "", "while (t == 0u) v[0]++;")).run({.progress = firstThree}).ending,
              Ending::Cancelled);
}

TEST(InterpreterRun, NamesWhatItCannotDo) {
    const auto refusal = [](const std::string& declarations, const std::string& body) {
        const Outcome outcome = Diary(kernelAround(1, declarations, "\n" + body)).run();
        EXPECT_EQ(outcome.ending, Ending::Unsupported);
        return fmt::format("{}: {}", outcome.where.line, outcome.message);
    };
    EXPECT_THAT(refusal("uniform sampler2DMS s;", "v[0] = textureSize(s).x;"),
                HasSubstr("2: the simulator cannot run 's'"));
    EXPECT_THAT(refusal("buffer C { uint c; };", "c = 1u;"), HasSubstr("bound to 'C'"));
    EXPECT_THAT(refusal("", "uint big[100000000]; big[t] = 1u;"), HasSubstr("so many local variables"));
    EXPECT_TRUE(decodeKernel({}, {}).unsupported);
}

} // namespace
} // namespace gpulab::test
