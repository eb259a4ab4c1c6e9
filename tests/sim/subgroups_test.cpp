// Each subgroup operation, with all lanes and under divergence, against a model of the specification.
#include "virtual_fixture.h"

#include <bit>
#include <functional>

namespace gpulab::test {
namespace {

using Word = std::uint32_t;
constexpr Word threads = 80; // The last subgroup is half empty.

Word valueOf(Word thread) {
    return thread * 2654435761U >> 20;
}

/// One lane's view of its subgroup.
struct Wave {
    Word first;
    Word active;
    Word lane;

    Word at(Word other) const { return valueOf(first + other); }
    Word below() const { return (1U << lane) - 1; }
    template <class Combine>
    Word fold(Word among, Word total, Combine combine) const {
        for (Word bits = active & among; bits != 0; bits &= bits - 1)
            total = combine(total, at(std::countr_zero(bits)));
        return total;
    }
    Word odd() const {
        Word bits = 0;
        for (Word other = 0; other < 32; ++other)
            bits |= (at(other) & 1) << other;
        return bits & active;
    }
};

struct WaveCase {
    const char* expression;
    std::function<Word(const Wave&)> expected;
};

const auto least = [](Word a, Word b) { return std::min(a, b); };
const auto most = [](Word a, Word b) { return std::max(a, b); };

// Lanes are switched off in whole quads, so that each of these reads an active one.
const std::vector<WaveCase> cases{
    {"subgroupAdd(x)", [](auto w) { return w.fold(~0U, 0, std::plus{}); }},
    {"subgroupMin(x)", [](auto w) { return w.fold(~0U, ~0U, least); }},
    {"subgroupMax(x)", [](auto w) { return w.fold(~0U, 0, most); }},
    {"subgroupAnd(x | 0xf00u)", [](auto w) { return w.fold(~0U, ~0U, std::bit_and{}) | 0xf00; }},
    {"subgroupOr(x)", [](auto w) { return w.fold(~0U, 0, std::bit_or{}); }},
    {"subgroupXor(x)", [](auto w) { return w.fold(~0U, 0, std::bit_xor{}); }},
    {"subgroupMul(x)", [](auto w) { return w.fold(~0U, 1, std::multiplies{}); }},
    {"uint(subgroupAdd(float(x)))", [](auto w) { return w.fold(~0U, 0, std::plus{}); }},
    {"uint(subgroupMax(double(x)))", [](auto w) { return w.fold(~0U, 0, most); }},
    {"uint(-subgroupMin(-int(x)))", [](auto w) { return w.fold(~0U, 0, most); }},
    {"subgroupInclusiveAdd(x)", [](auto w) { return w.fold(w.below() * 2 + 1, 0, std::plus{}); }},
    {"subgroupExclusiveAdd(x)", [](auto w) { return w.fold(w.below(), 0, std::plus{}); }},
    {"subgroupExclusiveMul(x)", [](auto w) { return w.fold(w.below(), 1, std::multiplies{}); }},
    {"subgroupExclusiveMin(x)", [](auto w) { return w.fold(w.below(), ~0U, least); }},
    {"subgroupInclusiveXor(x)", [](auto w) { return w.fold(w.below() * 2 + 1, 0, std::bit_xor{}); }},
    {"subgroupClusteredAdd(x, 8)", [](auto w) { return w.fold(0xffU << (w.lane & 24), 0, std::plus{}); }},
    {"uint(subgroupElect())", [](auto w) { return (w.active & w.below()) == 0; }},
    {"uint(subgroupAll(x > 100u))", [](auto w) { return w.fold(~0U, ~0U, least) > 100; }},
    {"uint(subgroupAny(x > 4000u))", [](auto w) { return w.fold(~0U, 0, most) > 4000; }},
    {"uint(subgroupAllEqual(t / 32u)) + 2u * uint(subgroupAllEqual(x))", [](auto) { return 1; }},
    {"subgroupBallot(true).x", [](auto w) { return w.active; }},
    {"subgroupBallot(odd).x", [](auto w) { return w.odd(); }},
    {"subgroupBallotBitCount(subgroupBallot(odd))", [](auto w) { return std::popcount(w.odd()); }},
    {"subgroupBallotExclusiveBitCount(subgroupBallot(odd))",
     [](auto w) { return std::popcount(w.odd() & w.below()); }},
    {"subgroupBallotInclusiveBitCount(subgroupBallot(odd))",
     [](auto w) { return std::popcount(w.odd() & (w.below() * 2 + 1)); }},
    {"subgroupBallotFindLSB(subgroupBallot(true))", [](auto w) { return std::countr_zero(w.active); }},
    {"subgroupBallotFindMSB(subgroupBallot(true))", [](auto w) { return 31 - std::countl_zero(w.active); }},
    {"uint(subgroupInverseBallot(subgroupBallot(odd)))", [](auto w) { return w.at(w.lane) & 1; }},
    {"uint(subgroupBallotBitExtract(subgroupBallot(odd), 5u))", [](auto w) { return w.odd() >> 5 & 1; }},
    {"subgroupBroadcastFirst(x)", [](auto w) { return w.at(std::countr_zero(w.active)); }},
    {"subgroupShuffle(x, subgroupBallotFindMSB(subgroupBallot(true)))",
     [](auto w) { return w.at(31 - std::countl_zero(w.active)); }},
    {"subgroupShuffleXor(x, 3u)", [](auto w) { return w.at(w.lane ^ 3); }},
    {"subgroupShuffleUp(x, 1u) * uint(t % 4u > 0u)",
     [](auto w) { return w.lane % 4 > 0 ? w.at(w.lane - 1) : 0; }},
    {"subgroupShuffleDown(x, 2u) * uint(t % 4u < 2u)",
     [](auto w) { return w.lane % 4 < 2 ? w.at(w.lane + 2) : 0; }},
    {"subgroupQuadBroadcast(x, 2u)", [](auto w) { return w.at((w.lane & ~3U) + 2); }},
    {"subgroupQuadSwapHorizontal(x)", [](auto w) { return w.at(w.lane ^ 1); }},
    {"subgroupQuadSwapVertical(x)", [](auto w) { return w.at(w.lane ^ 2); }},
    {"subgroupQuadSwapDiagonal(x)", [](auto w) { return w.at(w.lane ^ 3); }},
    {"gl_SubgroupLtMask.x + gl_SubgroupID + gl_NumSubgroups",
     [](auto w) { return w.below() + w.first / 32 + 3; }},
};

/// Control flow around `#`, and for each thread a number that is the same in all that get there together.
struct Flow {
    const char* code;
    std::function<Word(Word thread)> company;
};

const std::vector<Flow> flows{
    {"#", [](Word) { return 0; }},
    {"if (t / 4u % 3u == 1u) { # } else { # }", [](Word t) { return t / 4 % 3 == 1; }},
    {"if (t / 4u % 3u == 1u) v[t] = 5u; #", [](Word) { return 0; }},
    {"for (uint i = 0u; i < 4u; ++i) { if (i == t / 4u % 3u) { # } }", [](Word t) { return t / 4 % 3; }},
    {"for (uint i = 0u; i < t / 4u; ++i) v[t] += i; #", [](Word) { return 0; }},
    {"if (t / 8u % 2u == 0u) { # return; } #", [](Word t) { return t / 8 % 2; }},
};

class Subgroups : public VirtualFixture, public testing::WithParamInterface<bool> {};

TEST_P(Subgroups, AgreeWithTheModel) {
    if (const bool onDriver = GetParam();
        onDriver && (deviceInfo().subgroupSize != 32 || deviceInfo().isVirtual))
        GTEST_SKIP() << "no driver here has subgroups of 32";
    else if (onDriver)
        request.whyVirtual = "";
    std::string stores;
    for (std::size_t k = 0; k < cases.size(); ++k)
        stores += fmt::format("v[{}u + t] = {};\n", k * threads, cases[k].expression);
    for (const Flow& flow : flows) {
        const Numbers results = runKernel(threads, 1, cases.size() * threads, "",
                                          "uint x = t * 2654435761u >> 20; bool odd = (x & 1u) != 0u;" +
                                              replaceAll(flow.code, "#", stores));
        for (std::size_t k = 0; k < cases.size(); ++k) {
            Numbers expected;
            for (Word t = 0; t < threads; ++t) {
                Wave wave{t / 32 * 32, 0, t % 32};
                for (Word other = wave.first; other < std::min(wave.first + 32, threads); ++other)
                    wave.active |= Word{flow.company(other) == flow.company(t)} << other % 32;
                expected.push_back(cases[k].expected(wave));
            }
            const double* first = &results[k * threads];
            EXPECT_EQ(Numbers(first, first + threads), expected)
                << cases[k].expression << " in " << flow.code;
        }
    }
}

INSTANTIATE_TEST_SUITE_P(, Subgroups, testing::Bool(),
                         [](const auto& each) { return each.param ? "Driver" : "Virtual"; });

} // namespace
} // namespace gpulab::test
