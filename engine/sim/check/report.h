#pragma once

#include "base/diagnostic.h"

#include <array>
#include <cstdint>
#include <string_view>

namespace gpulab {
struct Json;
}

namespace gpulab::sim {

/// One thread of a dispatch. The indices are linear, with x running fastest.
struct ThreadId {
    std::array<std::uint32_t, 3> group{};
    std::array<std::uint32_t, 3> thread{}; ///< Within the group.
    std::uint64_t groupIndex = 0;
    std::uint32_t lane = 0;
    bool isPixel = false; ///< Then `thread` is the pixel, and the group its tile.
    bool operator==(const ThreadId&) const = default;
};

ThreadId threadIdOf(std::uint64_t groupIndex, std::uint32_t lane, const std::array<std::uint32_t, 3>& groups,
                    const std::array<std::uint32_t, 3>& groupSize, bool isPixel);

/// `thread 3 of group 0`, `thread (3, 1) of group (0, 2)` where y or z is not 0, or `pixel (3, 0)`.
std::string toString(const ThreadId& id);

enum class FindingKind {
    OutOfBounds,
    Race,
    Unwritten,
    DivergentBarrier,
    DivisionByZero,
    Nan,
    WrongMask,
    BadPointer,
    Assertion
};
/// `out-of-bounds`, `race`, `unwritten`, `divergent-barrier`, `division-by-zero`, `nan`, and so on.
const char* toString(FindingKind kind);

/// What one thread did at one line.
struct Act {
    Location where;
    ThreadId by;
    std::string
        verb; ///< `reads`, `writes`, `atomically updates`, `reaches`, `misses`, `divides`, `computes`.
    std::string node; ///< In a work graph.
};

/// A fault, told by its first occurrence.
struct Finding {
    FindingKind kind = FindingKind::Race;
    std::string pass;
    std::string variable; ///< `tile`; empty for barriers and arithmetic.
    std::string element;  ///< `tile[3][17]`.
    /// One, or two. A race's second is the earlier access, and a barrier's a thread that misses it.
    std::vector<Act> acts;
    std::string message; ///< Complete but for the first act's place and the count.
    std::uint64_t count = 1;
    bool intended = false; ///< A race with `gpulab: race` on one of its lines.

    const Location& where() const { return acts.front().where; }
};

/// Whether the two have the same kind, pass, variable and lines.
bool repeats(const Finding& a, const Finding& b);

/// How much of a pass was checked, over all of its dispatches.
struct Coverage {
    /// From best to worst. `Partial`: only some groups ran, or the run was cancelled.
    enum class State { Complete, Partial, GaveUp, Unsupported, NotChecked };
    std::string pass;
    State state = State::Complete;
    std::uint64_t groupsRun = 0;
    std::uint64_t groupsAsked = 0;
    Location where;
    std::string reason;   ///< For `GaveUp`, `Unsupported` and `NotChecked`, without a full stop.
    bool excused = false; ///< All that is left out is a draw, or groups that the user chose to leave out.

    bool fallsShort() const { return state != State::Complete && !excused; }
};
/// `complete`, `partial`, `gave-up`, `unsupported`, `not-checked`.
const char* toString(Coverage::State state);
/// `checked 12 of 4,096 groups`, `not checked: none of its nodes ran`.
std::string toString(const Coverage& coverage);

struct SanitizerReport {
    std::vector<Finding> findings;
    std::vector<Finding> intendedRaces; ///< Counted, but no fault.
    std::vector<Coverage> coverage;     ///< One for each pass.

    /// Folds into a finding that it repeats, if there is one.
    void add(Finding finding);
    /// Adds to the groups of the same pass, and keeps the worse state.
    void add(const Coverage& more);
    void add(const SanitizerReport& more);
    void notChecked(std::string pass, std::string reason, Location where = {});

    /// Whether every pass was checked in full.
    bool complete() const;
    /// Whether a compute pass was not, against the user's wish.
    bool fallsShort() const;
    bool clean() const { return findings.empty() && complete(); }
};

/// An error for the finding, with its count, and a note at its other line if it has one.
Diagnostics toDiagnostics(const Finding& finding);
/// Those of each finding, a note for each intended race, and a warning for each pass not checked in full.
Diagnostics toDiagnostics(const SanitizerReport& report);
/// One line: `2 findings in 3 passes; 1 pass not checked in full`.
std::string summary(const SanitizerReport& report);
Json toJson(const SanitizerReport& report);

/// Whether a line of source declares its races as intended.
bool declaresRace(std::string_view line);

} // namespace gpulab::sim
