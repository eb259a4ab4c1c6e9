#pragma once

#include "base/json.h"
#include "sim/cost/tally.h"

#include <optional>
#include <span>

namespace gpulab::sim {

/// What a launch can spend its time on.
enum class Limit {
    Launch,
    GroupStarts,
    Arithmetic,
    SharedMemory,
    L1,
    Textures,
    Barriers,
    L2,
    Bandwidth,
    Pages,
    Atomics,
    Latency
};
using LimitTally = Tally<Limit, Limit::Latency>;
const char* nameOf(Limit limit);

enum class Count {
    Launches,
    Groups,
    Warps,
    Instructions, ///< Of warps.
    LaneInstructions,
    Flops,
    IntegerOperations,
    SpecialInstructions,
    ReadSectors,
    ReadBytes, ///< Those that are used.
    WrittenSectors,
    WrittenBytes,
    L1Hits, ///< In sectors.
    L2Bytes,
    MemoryBytes,
    SharedRounds,
    BankConflicts,
    Atomics,     ///< Of lanes.
    AtomicTurns, ///< Those that the busiest cache line takes one after another.
    Barriers,    ///< Of warps.
    Occupancy,   ///< Times `Warps`.
    WaitMs,      ///< Of the latency, the part that is for loads.
};
using Counts = Tally<Count, Count::WaitMs>;

/// A figure that users see, and that a check can bound.
struct Counter {
    const char* name;
    double (*of)(const Counts&);
};
std::span<const Counter> counters();

/// A prediction for a pass: its time by cause and by line.
struct Profile {
    struct Line {
        Location where;
        LimitTally ms;
        Counts counts;
        double calledMs = 0; ///< In the functions that it calls, whose lines have it too.
    };

    LimitTally ms;
    Counts counts;
    std::vector<Line> lines;
    std::string whyUnknown; ///< If not empty, the model cannot judge the pass, and the rest is of no use.

    void add(const Profile& more);
    bool isKnown() const { return whyUnknown.empty(); }
    Limit limit() const { return ms.largest(); }
    /// The line that has the most of a limit's time. Null if no line has any.
    const Line* worstLine(Limit cause) const;
    /// Those with any time, the most first.
    std::vector<Line> costliestLines() const;
    /// On floats; or on integers, if it has next to none on floats.
    double operations() const;
};

/// One cause, as a sentence without its line: "Each read uses 4 of the 32 bytes that it
/// fetches".
std::string explain(const Profile& profile, Limit cause);
/// The main cause and its line, or else why there is no prediction.
std::string explainWithLine(const Profile& profile);
/// Adds its members to an object.
void addJson(const Profile& profile, Json& json);

} // namespace gpulab::sim
