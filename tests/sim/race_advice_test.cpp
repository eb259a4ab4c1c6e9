#include "observed_kernel.h"

namespace gpulab::sim {
namespace {

std::string racesIn(const std::string& body, std::uint32_t groups = 1) {
    const std::string start = "buffer D { uint total; uint data[]; }; buffer V { vec4 v[]; }; shared uint "
                              "tile[4];\nvoid main() {\n";
    std::string messages;
    for (const Finding& finding : ObservedKernel(start + body + "}", 4, groups).sanitized().findings)
        messages += finding.message + "\n";
    return messages;
}

TEST(RaceAdvice, WorksWhenFollowed) {
    const struct {
        const char* racy;
        const char* advice;
        const char* mended;
        std::uint32_t groups = 1;
    } cases[] = {
        {"tile[me] = me;\ndata[me] = tile[3u - me];", "Put barrier() between",
         "tile[me] = me; barrier(); data[me] = tile[3u - me];"},
        {"data[me] = me;\nv[me].x = float(data[3u - me]);", "Put memoryBarrierBuffer() and barrier() between",
         "data[me] = me; memoryBarrierBuffer(); barrier(); v[me].x = float(data[3u - me]);"},
        {"data[id] = data[id + 1u] + 1u;", "between groups too", "v[id].x = float(data[id + 1u] + 1u);", 2},
        {"total += 1u;", "atomicAdd", "atomicAdd(total, 1u);"},
        {"if (me == 0u) total += 1u;", "atomicAdd", "if (me == 0u) atomicAdd(total, 1u);", 2},
        {"tile[me] = me; barrier();\ntile[me] += tile[3u - me];", "Read into a variable first",
         "tile[me] = me; barrier(); uint x = tile[3u - me]; barrier(); tile[me] += x; barrier();"},
        {"data[id] = data[(id + 4u) % 8u] + 1u;", "Write to another buffer",
         "v[id].x = float(data[(id + 4u) % 8u] + 1u);", 2},
        {"atomicAdd(total, 1u);\ndata[id] = total;", "barrier()",
         "atomicAdd(total, 1u); memoryBarrierBuffer(); barrier(); data[id] = total;"},
    };
    for (const auto& each : cases) {
        EXPECT_THAT(racesIn(each.racy, each.groups), testing::HasSubstr(each.advice)) << each.racy;
        EXPECT_EQ(racesIn(each.mended, each.groups), "") << each.mended;
    }
}

TEST(RaceAdvice, ComponentsOfAVectorAreApart) {
    const std::string writesW = "v[me].w = 1.0;\n";
    EXPECT_EQ(racesIn(writesW + "vec4 other = v[3u - me]; data[me] = uint(length(other.xyz));"), "");
    EXPECT_NE(racesIn(writesW + "vec4 other = v[3u - me]; data[me] = uint(length(other));"), "");
    EXPECT_EQ(racesIn("v[0][me] += 1.0;"), "");
}

TEST(RaceAdvice, AReadThatSeedsASwapLoopIsNoFinding) {
    EXPECT_EQ(racesIn("uint seen = total, want;\ndo { want = seen; seen = atomicCompSwap(total, want, want + "
                      "3u); } while (seen != want);",
                      2),
              "");
    EXPECT_EQ(racesIn("uint old;\ndo old = total;\nwhile (atomicCompSwap(total, old, old + 3u) != old);", 2),
              "");
    EXPECT_NE(racesIn("uint slot = total, old = slot, seen;\nwhile ((seen = atomicCompSwap(total, old, old + "
                      "1u)) != old) old = seen;\ndata[id] = slot;",
                      2),
              "");
    EXPECT_EQ(racesIn("uint old = total, seen;\nwhile ((seen = atomicCompSwap(total, old, old + 1u)) != old) "
                      "old = seen;\ndata[id] = old;",
                      2),
              "");
    EXPECT_NE(
        racesIn("uint old = total;\nfor (int i = 0; i < 1; ++i) atomicCompSwap(total, old, old + 1u);", 2),
        "");
    EXPECT_NE(racesIn("uint old = total;\natomicCompSwap(total, old, old + 3u);", 2), "");
    EXPECT_NE(
        racesIn("data[id] = total;\nfor (uint i = 0u; i < 2u; ++i) atomicCompSwap(total, i, i + 1u);", 2),
        "");
}

} // namespace
} // namespace gpulab::sim
