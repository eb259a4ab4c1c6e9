#pragma once

#include "graph/arena_layout.h"

#include <map>

namespace gpulab::graph {

/// What runs have learnt: how many records each queue should hold, by a name that survives a reload.
using QueueSizes = std::map<std::string, std::uint64_t>;

/// Decides how many records each queue holds. Needs no GPU.
class QueueSizing {
public:
    /// All must outlive it.
    QueueSizing(const Topology& graph, const Schedule& schedule, const DeviceInfo& device,
                QueueSizes& learnt);

    /// Starts from what was learnt, or else from a guess. `deviceBytes` is the device's largest buffer.
    void start(std::uint64_t entryRecords, std::uint64_t deviceBytes);
    /// Makes room for a run that sent this much. Throws past the cap; CannotRun if only the device's is
    /// passed.
    void grow(const Counts& sent);

    const Counts& capacities() const { return capacities_; }
    /// The first queue that cannot hold its count.
    std::optional<std::size_t> firstOverflow(const Counts& counts) const;
    bool mayOverflow() const { return firstOverflow(worstCase_).has_value(); }

private:
    std::uint64_t bytesFor(const Counts& capacities) const;
    /// Takes these capacities if they are within the cap.
    bool adopt(Counts capacities);
    [[noreturn]] void failOverCap(const Counts& needed) const;

    const Topology& graph_;
    const Schedule& schedule_;
    const DeviceInfo& device_;
    QueueSizes& learnt_;
    std::uint64_t capBytes_ = 0; ///< Of all queues together.
    Counts worstCase_;
    Counts capacities_;
};

} // namespace gpulab::graph
