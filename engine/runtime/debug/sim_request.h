#pragma once

#include "base/data.h"
#include "lesson/view_spec.h"
#include "runtime/request.h"
#include "sim/inspect/inspection.h"

namespace gpulab {

/// One launch of a kernel within a frame.
struct DispatchId {
    std::string pass;
    int run = 0;      ///< Of the pass in the frame, from 0.
    std::string node; ///< In a graph pass, with its level.
    int level = 0;
    bool operator==(const DispatchId&) const = default;
};

struct DispatchInfo {
    DispatchId id;
    std::array<std::uint32_t, 3> groups{};
    std::array<std::uint32_t, 3> groupSize{};
};

/// What persistent resources held when a frame began, by name.
using StartState = std::map<std::string, Data>;

/// What to ask of the simulator.
struct SimRequest {
    enum class Goal { Sanitize, FindWriter, Inspect };
    Goal goal = Goal::Sanitize;

    /// Simulate this one frame, rather than all of the job's.
    std::optional<FrameInput> input;
    /// With `input`. Without it, the driver first runs the earlier frames of a lesson that keeps state.
    std::optional<StartState> start;

    // Sanitize:
    bool firstNan = false;
    std::uint64_t mostGroups = 0; ///< Of each dispatch; 0 for all.

    // FindWriter:
    Probe probe;
    std::size_t element = 0;     ///< A texel's is `(layer * height + y) * width + x`.
    std::size_t fieldOffset = 0; ///< The bytes within the element; a size of 0 means all.
    std::size_t fieldSize = 0;

    // Inspect:
    DispatchId dispatch;
    std::uint64_t groupIndex = 0;
    std::uint32_t lane = 0;

    // For a run that nobody asked for:
    bool endsAtBadAccess = false; ///< After the first dispatch that goes out of bounds.
    bool impatient = false; ///< Gives up on a long loop after a moment, and leaves it to the loop guard.
    std::uint64_t mostThreads = 0; ///< Like `mostGroups`.

    /// Of each dispatch; 0 for all.
    std::uint64_t groupsToCheck(std::uint64_t groupThreads) const {
        return mostThreads > 0 ? std::max<std::uint64_t>(mostThreads / groupThreads, 4) : mostGroups;
    }
};

struct SimResult {
    sim::SanitizerReport report;
    /// For each of the report's findings, the dispatch that its threads belong to.
    std::vector<DispatchId> foundIn;

    std::optional<sim::Writer> writer;
    std::optional<sim::Inspection> inspection;
    DispatchInfo dispatch; ///< The writer's, or the inspected one.
    std::string note;      ///< Why there is no writer or no inspection, as a sentence.

    std::vector<DispatchInfo> dispatches; ///< The first thousand that the frame reached.
    bool cancelled = false;
};

struct SimProgress {
    DispatchId dispatch;
    std::uint64_t groupsDone = 0; ///< Of this dispatch.
    std::uint64_t groups = 0;
    /// Now and then, what is known so far, so that a crash of the driver cannot lose it.
    std::optional<SimResult> soFar;
};

} // namespace gpulab
