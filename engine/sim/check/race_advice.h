#pragma once

#include "sim/check/ordering.h"

namespace gpulab::sim {

/// What decides how a race can be mended.
struct RaceShape {
    /// What lies between the two threads. A `WeakBarrier` does not order the memory in question.
    enum class Gap { NoBarrier, WeakBarrier, Groups, Nodes };

    Language language = Language::Glsl;
    Gap gap = Gap::NoBarrier;
    MemoryClass memory = MemoryClass::Buffer;
    AccessKind earlier = AccessKind::Load;
    AccessKind later = AccessKind::Load;
    bool sameLine = false;
    bool bothWrite = false;        ///< Also where the race was first seen between a read and a write.
    bool alsoAcrossGroups = false; ///< The same lines race between groups too, so no barrier will do.
    bool alsoAcrossWarps = true;
};

/// The end of a race's message: why nothing orders the two accesses, and what would.
std::string causeAndRemedy(const RaceShape& race);

} // namespace gpulab::sim
