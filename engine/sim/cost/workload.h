#pragma once

#include "sim/cost/card.h"
#include "sim/cost/machine_code.h"
#include "sim/dispatch.h"

#include <memory>

namespace gpulab::sim {

/// What the warps' requests at one AccessSite came to. Memory moves in blocks of two sectors.
enum class Traffic {
    Requests,
    Lanes,
    Rounds,      ///< Of the banks, in shared memory or L1.
    IdealRounds, ///< Without conflicts.
    Sectors,
    UsefulBytes,
    FarSectors, ///< Those that a group's share of L1 does not hold; for atomics, their turns.
    FarLines,
    PartSectors, ///< Those that are not used whole.
    Pages,       ///< Of the far lines, if they lie at random.
    NewBlocks,   ///< Those that the group has not touched before.
};
using TrafficTally = Tally<Traffic, Traffic::NewBlocks>;
constexpr double memoryBlockBytes = 64;

/// What the warps of one group did, in order.
struct GroupTrace {
    struct Run {
        Pc first = 0, end = 0;
        std::uint32_t warps = 0; ///< A bit for each.
    };
    /// One warp's access.
    struct Fetch {
        enum class From : std::uint8_t { L1, L2, Anywhere } from = From::L1;
        std::uint8_t rounds = 0;
    };
    std::vector<Run> runs;
    std::vector<Fetch> fetches;
    double instructions = 0;
    double weight = 0; ///< How many groups it stands for.
};

/// One launch, scaled up from a sample of its groups.
struct Workload {
    struct Line {
        Work work;
        double laneInstructions = 0;
        double flops = 0, integerOperations = 0;
    };
    struct Object {
        double span = 0;      ///< The bytes within which its accesses lie.
        double sharing = 0;   ///< How much of what a group touches, those that run beside it touch too.
        double hotTurns = 0;  ///< Of atomics, in the cache line that has the most.
        double footprint = 0; ///< The distinct bytes that are touched.
        double distance = 0;  ///< The bytes that have gone through L2 since its last use.
        double lastFootprint = 0;
        double ownBytes = 0; ///< Of a thread's own array, up to the last that is used.
    };

    std::shared_ptr<const MachineCode> code;
    double groups = 0;
    bool indirect = false;
    std::vector<Line> lines;            ///< As in the code,
    std::vector<TrafficTally> accesses; ///< and so are these,
    std::vector<Object> objects;        ///< and these as in its kernel.
    std::vector<GroupTrace> traces;     ///< A few typical ones, and last the longest.
    double steps = 0;                   ///< What the interpreter would need for all of it.
    std::string whyUnknown;             ///< If not empty, the rest is of no use.
};

/// How many groups a multiprocessor holds at once.
double residentGroups(const MachineCode& code, const Card& card);

/// Runs some of the groups, and then puts the memory back as it was. The same input gives the same sample.
/// An `effort` below 1 takes fewer.
Workload sampleWorkload(const std::shared_ptr<const MachineCode>& code, const Dispatch& dispatch,
                        const Card& card, double effort);

} // namespace gpulab::sim
