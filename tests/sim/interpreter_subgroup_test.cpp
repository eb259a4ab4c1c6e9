#include "interpreter_support.h"

#include <numeric>

namespace gpulab::test {
namespace {

TEST(InterpreterSubgroups, OperationsFollowTheModel) {
    using U = std::uint32_t;
    using Words = std::vector<U>;
    struct View {
        Words lanes; ///< The active ones of the subgroup, counted from its start.
        U own;
        U base;
        U x(U lane) const { return (base + lane) * 2654435761U >> 8; }
        U sum(U first, U end) const {
            return std::accumulate(lanes.begin(), lanes.end(), 0U, [&](U total, U lane) {
                return total + (lane >= first && lane < end ? x(lane) : 0);
            });
        }
        U odd(U end) const {
            return std::ranges::count_if(lanes, [&](U lane) { return lane < end && x(lane) % 2; });
        }
        U from(U lane) const { return contains(lanes, lane) ? x(lane) : 0; }
    };
    const std::vector<std::pair<std::string, U (*)(const View&)>> cases{
        {"subgroupAdd(x)", [](const View& s) { return s.sum(0, 128); }},
        {"subgroupInclusiveAdd(x)", [](const View& s) { return s.sum(0, s.own + 1); }},
        {"subgroupExclusiveAdd(dvec2(x)).y", [](const View& s) { return s.sum(0, s.own); }},
        {"subgroupClusteredAdd(x, 4)", [](const View& s) { return s.sum(s.own & ~3U, (s.own | 3) + 1); }},
        {"subgroupMin(-int(t))", [](const View& s) { return -(s.base + s.lanes.back()); }},
        {"subgroupExclusiveMin(t)",
         [](const View& s) { return s.own == s.lanes[0] ? ~0U : s.base + s.lanes[0]; }},
        {"subgroupXor(x % 2u == 1u)", [](const View& s) { return s.odd(128) % 2; }},
        {"subgroupElect()", [](const View& s) -> U { return s.own == s.lanes[0]; }},
        {"subgroupAll(x % 2u == 1u)", [](const View& s) -> U { return s.odd(128) == s.lanes.size(); }},
        {"anyInvocationARB(x % 2u == 1u)", [](const View& s) -> U { return s.odd(128) > 0; }},
        {"subgroupAllEqual(t / 8u)", [](const View& s) -> U { return s.lanes[0] / 8 == s.lanes.back() / 8; }},
        {"subgroupBroadcastFirst(x)", [](const View& s) { return s.x(s.lanes[0]); }},
        {"readInvocationARB(x, 2u)", [](const View& s) { return s.from(2); }},
        {"subgroupShuffleXor(x, 3u)", [](const View& s) { return s.from(s.own ^ 3); }},
        {"subgroupShuffleUp(x, 1u)", [](const View& s) { return s.from(s.own - 1); }},
        {"subgroupShuffleDown(x, 2u)", [](const View& s) { return s.from(s.own + 2); }},
        {"subgroupQuadSwapVertical(x)", [](const View& s) { return s.from(s.own ^ 2); }},
        {"subgroupBallotBitCount(odd)", [](const View& s) { return s.odd(128); }},
        {"subgroupBallotExclusiveBitCount(odd)", [](const View& s) { return s.odd(s.own); }},
        {"subgroupInverseBallot(odd)", [](const View& s) { return s.x(s.own) % 2; }},
        {"subgroupBallotFindLSB(subgroupBallot(true))", [](const View& s) { return s.lanes[0]; }},
        {"subgroupBallotFindMSB(subgroupBallot(true))", [](const View& s) { return s.lanes.back(); }},
        {"bitCount(uint(ballotARB(x % 2u == 1u)))", [](const View& s) { return s.odd(32); }},
        {"gl_SubgroupID * gl_SubgroupSize", [](const View& s) { return s.base; }}};

    constexpr U threads = 150;
    std::string text =
        "#extension GL_ARB_shader_ballot : require\n#extension GL_ARB_shader_group_vote : require\n"
        "#extension GL_ARB_gpu_shader_int64 : require\n";
    for (const char* part :
         {"vote", "arithmetic", "ballot", "shuffle", "shuffle_relative", "clustered", "quad"})
        text += fmt::format("#extension GL_KHR_shader_subgroup_{} : require\n", part);
    std::string body =
        "if (t % 5u == 0u) return; uint x = t * 2654435761u >> 8; uvec4 odd = subgroupBallot(x % 2u == 1u);";
    for (std::size_t i = 0; i < cases.size(); ++i)
        body += fmt::format("v[{} + t] = uint({});\n", i * threads, cases[i].first);
    for (const U size : {4, 32, 128}) {
        const Words got = simulated(text + kernelAround(threads, "", body), Words(cases.size() * threads),
                                    {.subgroupSize = size});
        for (U t = 0; t < threads; ++t) {
            View view{{}, t % size, t - t % size};
            for (U lane = 0; lane < size && view.base + lane < threads; ++lane)
                if ((view.base + lane) % 5 != 0)
                    view.lanes.push_back(lane);
            for (std::size_t i = 0; i < cases.size() && t % 5 != 0; ++i)
                ASSERT_EQ(got[i * threads + t], cases[i].second(view))
                    << cases[i].first << " in " << t << " of " << size;
        }
    }
}

} // namespace
} // namespace gpulab::test
