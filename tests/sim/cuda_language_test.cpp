// Expected values follow the CUDA C++ Programming Guide, or come from the host's own arithmetic.
#include "compiler/clang/ir/module.h"
#include "cuda_fixture.h"

#include <bit>
#include <cmath>

namespace gpulab::test {
namespace {

TEST_F(Cuda, RunsClassesTemplatesAndLambdas) {
    expectEach(
        "Ring<int, 3> ring; for (int i = 0; i <= t; i++) ring.push(i);\n"
        "v[t] = apply(ring, [=](int x) { return x + t; });",
        [](int t) { return 3 * t + t + std::max(t - 1, 0) + std::max(t - 2, 0); },
        R"(template <class T, int N> struct Ring {
                      T items[N] = {}; int at = 0;
                      __device__ void push(const T& x) { items[at++ % N] = x; }
                  };
                  template <class R, class F> __device__ int apply(const R& ring, F f) {
                      int sum = 0;
                      for (auto x : ring.items) sum += f(x);
                      return sum;
                  })");
}

TEST_F(Cuda, FollowsPointersIntoAnyMemory) {
    expectEach("__shared__ int s[32]; int own = -1; s[t] = 100 + t; v[t] = 7;\n"
               "int* p = t % 3 == 0 ? &own : t % 3 == 1 ? s + t : v + t; *p += 1; v[t] = *p;",
               [](int t) { return t % 3 == 0   ? 0
                                  : t % 3 == 1 ? 101 + t
                                               : 8; });
    expectEach(
        "const int* p = &table[2]; v[t] = p[t % 2] + counter;", [](int t) { return t % 2 ? 49 : 39; },
        "__constant__ int table[4] = {10, 20, 30, 40}; __device__ int counter = 9;");
}

TEST_F(Cuda, KeepsNarrowAndWideIntegersApart) {
    expectEach("v[t] = (signed char)(t * 9) + (unsigned short)(t * 5000) + (int)((t * 3000000000LL) >> 33) + "
               "(t - 16) % 5;",
               [](int t) {
                   return static_cast<std::int8_t>(t * 9) + static_cast<std::uint16_t>(t * 5000) +
                          static_cast<int>((t * 3'000'000'000LL) >> 33) + (t - 16) % 5;
               });
    expectEach("uchar4 c = make_uchar4(t, 1, 2, 3); ((uchar4*)v)[t] = c; ((char*)v)[4 * t + 1] = 4;",
               [](int t) { return 0x03020400 + t; });
}

TEST_F(Cuda, RoundsToHalfAsIeeeDoes) {
    // From 2048 on, a half holds only even numbers, and ties go to the even mantissa.
    expectEach(
        "half2 h(__float2half(2048.0f), __float2half(t)); v[t] = (int)__half2float(h.x + h.y);",
        [](int t) { return 2048 + 2 * static_cast<int>(std::nearbyint(t / 2.0)); }, "#include <cuda_fp16.h>");
}

TEST_F(Cuda, ShufflesWithinTheirWidth) {
    expectEach("v[t] = __shfl_sync(~0u, t, 3, 8);", [](int t) { return t / 8 * 8 + 3; });
    expectEach("v[t] = __shfl_up_sync(~0u, t, 2, 16);", [](int t) { return t % 16 < 2 ? t : t - 2; });
    expectEach("v[t] = __shfl_down_sync(~0u, t + 0.5, 5);", [](int t) { return t + 5 < 32 ? t + 5 : t; });
    expectEach(
        "v[t] = __shfl_xor_sync(~0u, t, 6);", [](int t) { return t ^ 6; }, "", 64);
}

TEST_F(Cuda, VotesAndMatchesHeedTheirMasks) {
    expectEach("if (t < 8) v[t] = __ballot_sync(0xff, t % 2);", [](int t) { return t < 8 ? 0xaa : 0; });
    expectEach("v[t] = __match_any_sync(~0u, t / 4);",
               [](int t) { return static_cast<int>(0xfU << t / 4 * 4); });
    expectEach(
        "v[t] = __any_sync(~0u, t == 5) + 2 * __all_sync(~0u, t < 31) + 4 * __syncthreads_count(t % 3 == 0);",
        [](int) { return 1 + 4 * 11; });
}

TEST_F(Cuda, HasAtomicsOfEveryKind) {
    run(lessonWith(
        "atomicAdd(v, t); atomicMax(v + 1, t); atomicMin(v + 2, -t); atomicOr(v + 3, 1 << t % 8);\n"
        "atomicInc((unsigned*)v + 4, 9); atomicAdd((float*)v + 5, 0.5f); atomicCAS(v + 6, 0, 77);\n"
        "atomicAdd((unsigned long long*)v + 4, 1ull << 28);"));
    Numbers found = numbers("v");
    found.resize(10);
    EXPECT_EQ(found, (Numbers{496, 31, -31, 255, 32 % 10, std::bit_cast<int>(16.0F), 77, 0, 0, 2}));
}

TEST_F(Cuda, HasBlocksAndTilesOfCooperativeGroups) {
    expectEach(
        "auto tile = cg::tiled_partition<8>(cg::this_thread_block());\n"
        "v[t] = 1000 * tile.meta_group_rank() + cg::reduce(tile, t % 8, cg::plus<int>()) + tile.shfl(t, 0);",
        [](int t) { return 1000 * (t / 8) + 28 + t / 8 * 8; },
        "#include <cooperative_groups.h>\nnamespace cg = cooperative_groups;", 64);
}

TEST_F(Cuda, TakesArgumentsByNameAndDynamicSharedMemory) {
    write("k.cu", "template <class T> __global__ void turn(T* v, int2 add) { extern __shared__ int room[];\n"
                  "room[threadIdx.x] = v[threadIdx.x]; __syncthreads(); v[threadIdx.x] = room[3 - "
                  "threadIdx.x] + add.y; }");
    run(R"("resources": {"data": {"buffer": "int", "count": 6, "fill": "iota"}},
           "passes": [{"compute": "k.cu", "entry": "turn<int>", "threads": 4, "group": 4, "bind": {"v": "data"},
                       "offset": {"v": 8}, "local": {"room": 16}, "set": {"add": [0, 10]}}])");
    EXPECT_EQ(numbers("data"), (Numbers{0, 1, 15, 14, 13, 12}));
}

TEST_F(Cuda, MathsAgreesWithTheHostsLibrary) {
    struct Function {
        const char* name;
        long double (*exact)(long double);
        double from, to;
    };
    const Function functions[] = {
        {"sin", sinl, -100, 100},   {"cos", cosl, -1e4, 1e4},     {"tan", tanl, -1.5, 1.5},
        {"asin", asinl, -1, 1},     {"acos", acosl, -1, 1},       {"atan", atanl, -30, 30},
        {"sinh", sinhl, -9, 9},     {"cosh", coshl, -9, 9},       {"tanh", tanhl, -4, 4},
        {"asinh", asinhl, -9, 9},   {"acosh", acoshl, 1, 90},     {"atanh", atanhl, -0.99, 0.99},
        {"exp", expl, -80, 80},     {"exp2", exp2l, -99, 99},     {"expm1", expm1l, -1, 1},
        {"log", logl, 1e-3, 9},     {"log2", log2l, 1e-3, 1e6},   {"log10", log10l, 0.1, 99},
        {"log1p", log1pl, -0.9, 1}, {"cbrt", cbrtl, -99, 99},     {"erf", erfl, -4, 4},
        {"erfc", erfcl, -3, 8},     {"tgamma", tgammal, 0.1, 20}, {"sqrt", sqrtl, 0, 99}};
    constexpr int samples = 64;
    std::string body;
    for (int row = 0; const Function& each : functions)
        body += fmt::format(
            "{{ int i = {} + threadIdx.x; x[i] = {} + {} * (threadIdx.x + 0.37) / {}; y[i] = {}(x[i]); }}\n",
            samples * row++, each.from, each.to - each.from, samples, each.name);
    // The second define makes the simulator run the code that a card gets.
    for (const char* defines : {"{}", R"({"GPULAB_CARD_MATHS": 1})"})
        for (const auto& [type, ulp] : {std::pair("float", 0x1p-23), std::pair("double", 0x1p-52)}) {
            write("k.cu", fmt::format("__global__ void k({0}* x, {0}* y) {{\n{1}}}", type, body));
            run(fmt::format(
                R"("resources": {{"x": {{"buffer": "{0}", "count": {1}}}, "y": {{"buffer": "{0}", "count": {1}}}}},
                               "passes": [{{"compute": "k.cu", "groups": 1, "group": {2}, "defines": {3}}}])",
                type, samples * std::size(functions), samples, defines));
            const Numbers x = numbers("x"), y = numbers("y");
            std::map<std::string, long double> worst;
            for (std::size_t i = 0; i < x.size(); ++i) {
                const Function& each = functions[i / samples];
                const long double exact = each.exact(x[i]);
                worst[each.name] = std::max(worst[each.name], std::abs((y[i] - exact) / exact) / ulp);
            }
            for (const auto& [name, ulps] : worst)
                EXPECT_LE(ulps, name == "tgamma" ? 32 : 4) << type << " " << name << " " << defines;
        }
}

TEST(ClangsOutput, WhatTheHostMayWriteIsNoConstant) {
    const auto module =
        ir::parseModule("@factor = dso_local addrspace(4) externally_initialized constant i32 0, align 4\n"
                        "@fixed = internal addrspace(4) constant i32 7, align 4\n",
                        Language::Cuda, "k.cu");
    EXPECT_FALSE(module->globals.at("factor").isConstant);
    EXPECT_TRUE(module->globals.at("fixed").isConstant);
}

TEST_F(Cuda, RefusesWhatItLacksByNameAndLine) {
    request.whyVirtual = "the test asks for it";
    for (const auto& [body, name] : std::initializer_list<std::pair<const char*, const char*>>{
             {"v[0] = tex2D<int>(0, 1, 2);", "no textures"},
             {"nvcuda::wmma::fill_fragment(v, 0);", "no tensor cores"},
             {"asm(\"mov.u32 %0, 1;\" : \"=r\"(v[0]));", "inline PTX"},
             {"k<<<1, 1>>>(v);", "no launches from the device"},
             {"v[0] = *(int*)malloc(4);", "malloc"},
             {"v[0] = __shfl(t, 0);", "_sync"}})
        EXPECT_THAT(refusal(lessonWith(body)), AllOf(StartsWith("k.cu:3"), HasSubstr(name)));
}

TEST_F(Cuda, TheLoopGuardNamesAnEndlessLoop) {
    request.whyVirtual = "the test asks for it";
    request.loopLimit.seconds = 0.2;
    EXPECT_THAT(refusal(lessonWith("while (v[1] == 0)\nv[0]++;")),
                AllOf(StartsWith("k.cu:3"), HasSubstr("loop")));
}

TEST_F(Cuda, ALessonReadsNoFileOutsideItsFolder) {
    const TempFolder other;
    other.write("secret.h", "the secret words\n");
    const std::string path = other.path("secret.h");
    for (const std::string& line :
         {"#include \"" + path + "\"", "#include <" + path + ">",
          "#define FILE \"" + path + "\"\n#include FILE", "#import \"" + path + "\"",
          "#include_next \"" + path + "\"", "%:include \"" + path + "\"", "#inc\\\nlude \"" + path + "\""})
        EXPECT_THAT(refusal(lessonWith("", line)),
                    AllOf(StartsWith("before.cuh:"), testing::Not(HasSubstr("'the'"))))
            << line;
}

TEST_F(Cuda, TheSanitizerKnowsWarps) {
    const auto kindOf = [&](const std::string& body) { return check(body).findings.at(0).kind; };
    EXPECT_EQ(kindOf("if (t < 16) v[t] = __shfl_sync(~0u, t, 0);\n__syncthreads();"),
              sim::FindingKind::WrongMask);
    EXPECT_EQ(kindOf("v[t] = __ballot_sync(0xffff, 1);"), sim::FindingKind::WrongMask);
    const auto swap = [](const std::string& between) {
        return "volatile __shared__ int s[32]; s[t] = t;\n" + between + "\nv[t] = s[t ^ 1];";
    };
    EXPECT_THAT(check(swap("")).findings.at(0).message, HasSubstr("__syncwarp()"));
    EXPECT_TRUE(check(swap("__syncwarp();")).clean());
}

TEST_F(Cuda, TheSanitizerNamesLineAndElement) {
    const sim::Finding outside = check("int own[4] = {};\nv[t] = own[t / 7];").findings.at(0);
    EXPECT_EQ(std::tuple(outside.kind, outside.element, outside.where().line),
              std::tuple(sim::FindingKind::OutOfBounds, "own[4]", 4));
    EXPECT_EQ(check("assert(t != 9);", "#include <assert.h>").findings.at(0).acts.at(0).by.lane, 9U);
    EXPECT_EQ(check("if (t < 32) __syncthreads();\nv[t] = 1; __syncthreads();", "", 64).findings.at(0).kind,
              sim::FindingKind::DivergentBarrier);
}

} // namespace
} // namespace gpulab::test
