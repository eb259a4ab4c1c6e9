#pragma once

#include "base/data.h"
#include "device/device.h"
#include "graph/graph_report.h"
#include "graph/queue_sizing.h"

#include <functional>
#include <memory>

namespace gpulab::graph {

/// The records that the host gives the entry node.
struct EntryRecords {
    std::uint32_t count = 1;
    std::string bytes; ///< `count` records in the layout of the node's input; nothing for empty records.
};

/// The name under which every node reads the scheduler's buffer.
constexpr const char* settledBlock = "gpulab_Settled";
/// Where a queue's records lie in the scheduler's buffer.
struct RecordQueue {
    std::size_t offset = 0;
    std::size_t capacity = 0;
    const Layout* record = nullptr; ///< Null for empty records.
};

/// One node's dispatch at one level.
struct StepLaunch {
    std::size_t index = 0;
    std::size_t node = 0;
    int level = 0;
    Memory& arena;
    std::size_t groupsOffset = 0; ///< Of the planner's three counts, in the arena.
    const arena::StepFacts& facts;

    /// Adds what the scheduler's part of the node needs.
    void addTo(Bindings& bindings) const;
};

struct Hooks {
    /// Dispatches the node.
    std::function<void(const StepLaunch&)> run;
    /// The work since the last call was this node's, or without a node the scheduler's own.
    std::function<void(std::optional<std::size_t> node)> lap;
};

/// Runs a work graph on the device, level by level. docs/work-graphs.md explains the method.
class Scheduler {
public:
    /// `sites` go with `topology.nodes`, from their Translations. Give a pass the same `sizes` after a
    /// reload, so that its queues need not grow again.
    Scheduler(Topology topology, std::vector<std::vector<Location>> sites, const DeviceInfo& compiledFor,
              std::shared_ptr<QueueSizes> sizes);
    ~Scheduler();

    const Topology& topology() const;

    /// Sets the records for the runs to come, and makes room for them. Call it before `mayOverflow` and
    /// `launch`, off the clock. It costs little if nothing changed.
    void prepare(const EntryRecords& entry, Device& device);
    /// False if the nodes' declarations prove that every queue is large enough.
    bool mayOverflow() const;
    /// After `prepare`. The first holds the entry records.
    std::vector<RecordQueue> queues() const;
    /// Indices into those.
    std::vector<std::size_t> writtenQueues(const StepLaunch& launch) const;
    /// Submits the whole graph without waiting. `planner` is the built `plannerKernel`.
    void launch(const GraphControls& controls, const Pipeline& planner, const Hooks& hooks);
    /// Waits for the run. False if a queue overflowed: it has grown, and the caller must bring the resources
    /// back to their starting state and run again. Throws for a node's mistake, or if queues would pass their
    /// cap, so repeating until it gives true always ends.
    [[nodiscard]] bool finish();

    /// Of the latest finished run; before one, with counts of 0. The caller fills in `pass` and the times.
    /// An edge's `probe` is `Producer.output->Consumer`; the caller may put the pass's name before it.
    const GraphReport& report() const;
    /// The first records that went along `report().edges[edge]` in the latest finished run; a few are in
    /// emission order. Only this call reads them back. For empty records, Data without elements.
    Data records(std::size_t edge, std::size_t most = 4096) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace gpulab::graph
