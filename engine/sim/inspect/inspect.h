#pragma once

#include "sim/check/subject.h"
#include "sim/inspect/inspection.h"

namespace gpulab::sim {

/// Simulates the dispatch, and replaces `writer` if it writes any of `watched`: bytes within one of the
/// dispatch's own buffers or images. So one `writer` can be carried through a frame's dispatches.
Outcome findLastWriter(const Subject& subject, std::span<const char> watched, std::optional<Writer>& writer);

struct TraceLimits {
    std::size_t steps = 20'000;
    std::size_t bytes = std::size_t{24} << 20;
    std::size_t otherValues = 4'000'000; ///< How many values of other threads' variables are looked at.
};

/// Simulates the dispatch up to the end of one group, tracing one of its threads and picturing its accesses.
/// The outcome is `Cancelled` if that left later groups out.
Outcome inspectThread(const Subject& subject, std::uint64_t groupIndex, std::uint32_t lane,
                      Inspection& inspection, const TraceLimits& limits = {});

} // namespace gpulab::sim
