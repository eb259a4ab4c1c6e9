#include "graph/scheduler.h"

#include "graph/arena_buffer.h"
#include "graph/faults.h"
#include "graph/reporting.h"

#include <bit>
#include <utility>

namespace gpulab::graph {
namespace {

using arena::Word;

/// A graph that sends the same every time needs at most one more run for each level.
constexpr int mostOverflowsInARow = 2 * maxDepth;

void addArena(Bindings& bindings, Memory& arena) {
    for (const char* name : {"gpulab_Arena", settledBlock, "gpulab_Inputs", "gpulab_SignedInputs",
                             "gpulab_Outputs", "gpulab_SignedOutputs"})
        bindings.blocks.push_back({name, &arena});
}

} // namespace

void StepLaunch::addTo(Bindings& bindings) const {
    const auto words = std::bit_cast<std::array<Word, arena::wordsOf<arena::StepFacts>>>(facts);
    bindings.uniforms.push_back({"gpulab_step", Scalar::U32, {words.begin(), words.end()}});
    addArena(bindings, arena);
}

struct Scheduler::State {
    State(Topology topology, std::vector<std::vector<Location>> nodeSites, DeviceInfo deviceInfo,
          std::shared_ptr<QueueSizes> sizes)
        : graph(std::move(topology)), schedule(makeSchedule(graph)), sites(std::move(nodeSites)),
          compiledFor(std::move(deviceInfo)),
          learnt(sizes ? std::move(sizes) : std::make_shared<QueueSizes>()),
          sizing(graph, schedule, compiledFor, *learnt) {}

    const ArenaLayout& layout() const { return buffer->layout(); }
    void allocate();
    void plan(std::size_t first, std::size_t end, const Pipeline& planner, Word seed) const;

    Topology graph;
    Schedule schedule;
    std::vector<std::vector<Location>> sites;
    DeviceInfo compiledFor;
    std::shared_ptr<QueueSizes> learnt;
    QueueSizing sizing;

    Device* device = nullptr;
    EntryRecords entry;
    std::optional<ArenaBuffer> buffer; ///< Absent until `prepare` has succeeded.
    int overflowsInARow = 0;
    RunResults results;
    GraphReport report;
};

void Scheduler::State::allocate() {
    buffer.emplace(*device, layOut(graph, schedule, sizing.capacities(), compiledFor),
                   graph.nodes[graph.entry].info.where);
    buffer->setEntryRecords(entry.bytes);
}

void Scheduler::State::plan(std::size_t first, std::size_t end, const Pipeline& planner, Word seed) const {
    std::uint64_t groups = 1;
    for (std::size_t i = first; i < end; ++i)
        groups = std::max(groups, layout().plannerGroups[i]);
    const std::uint64_t layers = (groups + 65534) / 65535;
    const Word facts = layout().tableAddress + static_cast<Word>(first) * arena::wordsOf<arena::StepFacts>;
    Bindings bindings{.uniforms = {{"gpulab_first_step", Scalar::U32, {static_cast<double>(facts)}},
                                   {"gpulab_seed", Scalar::U32, {static_cast<double>(seed)}}}};
    addArena(bindings, buffer->memory());
    device->dispatch(planner, bindings, {{(groups + layers - 1) / layers, end - first, layers}});
    device->barrier(Barrier::IndirectKernels);
}

std::vector<std::size_t> Scheduler::writtenQueues(const StepLaunch& launch) const {
    const Schedule::Step& step = state_->schedule.steps[launch.index];
    std::vector<std::size_t> written;
    if (state_->graph.nodes[step.node].info.writesInput)
        written = step.inputs;
    for (const auto& [edge, queue] : step.outputs)
        if (queue)
            written.push_back(*queue);
    return written;
}

Scheduler::Scheduler(Topology topology, std::vector<std::vector<Location>> sites,
                     const DeviceInfo& compiledFor, std::shared_ptr<QueueSizes> sizes)
    : state_(std::make_unique<State>(std::move(topology), std::move(sites), compiledFor, std::move(sizes))) {
    State& state = *state_;
    state.results.plans.resize(state.schedule.steps.size());
    state.results.sent.resize(state.schedule.queues.size());
    state.report = makeReport(state.graph, state.schedule, state.results);
}

Scheduler::~Scheduler() = default;

const Topology& Scheduler::topology() const {
    return state_->graph;
}

void Scheduler::prepare(const EntryRecords& entry, Device& device) {
    State& state = *state_;
    const Topology::Node& node = state.graph.nodes[state.graph.entry];
    const std::size_t recordBytes = state.schedule.queues[0].recordWords * sizeof(Word);
    if (entry.bytes.size() != entry.count * recordBytes)
        failInput(node.info.where,
                  fmt::format("{} takes records of {} bytes, but gets {} bytes for {} of them", node.name,
                              recordBytes, entry.bytes.size(), entry.count));
    if (!state.buffer || entry.count != state.entry.count || state.device != &device) {
        state.device = &device;
        state.buffer.reset(); // If this fails, the next call must start afresh too.
        state.sizing.start(entry.count, device.info().maxStorageBlockBytes);
        state.entry = entry;
        state.allocate();
    } else if (entry.bytes != state.entry.bytes) {
        state.entry = entry;
        state.buffer->setEntryRecords(state.entry.bytes);
    }
}

bool Scheduler::mayOverflow() const {
    return !state_->buffer || state_->sizing.mayOverflow();
}

std::vector<RecordQueue> Scheduler::queues() const {
    const Topology& graph = state_->graph;
    std::vector<RecordQueue> queues;
    for (std::size_t i = 0; state_->buffer && i < state_->layout().queues.size(); ++i) {
        const std::optional<std::size_t>& edge = state_->schedule.queues[i].edge;
        const std::optional<hlsl::RecordInfo>& record =
            edge ? graph.outputOf(graph.edges[*edge]).record : graph.nodes[graph.entry].info.input;
        const arena::QueueFacts& facts = state_->layout().queues[i];
        queues.push_back({facts.base * sizeof(Word), facts.capacity, record ? &record->layout : nullptr});
    }
    return queues;
}

void Scheduler::launch(const GraphControls& controls, const Pipeline& planner, const Hooks& hooks) {
    State& state = *state_;
    const std::vector<Schedule::Step>& steps = state.schedule.steps;
    const int levels =
        controls.levels < 0 ? state.graph.levels : std::min(controls.levels, state.graph.levels);
    state.results.levelsRun = levels;
    state.buffer->clearResults();
    if (state.graph.nodes[state.graph.entry].info.writesInput)
        state.buffer->setEntryRecords(state.entry.bytes);
    hooks.lap(std::nullopt);
    for (std::size_t first = 0, end = 0; first < steps.size() && steps[first].level < levels; first = end) {
        while (end < steps.size() && steps[end].level == steps[first].level)
            ++end;
        if (state.layout().steps[first].loneCounter == 0) {
            // An odd factor keeps seeds apart, and 0 as it is.
            state.plan(first, end, planner, controls.shuffle * 0x9e3779b1U);
            hooks.lap(std::nullopt);
        }
        // A level's nodes feed only later levels, so no barrier parts them.
        for (std::size_t i = first; i < end; ++i) {
            const arena::StepFacts& facts = state.layout().steps[i];
            hooks.run(
                {i, steps[i].node, steps[i].level, state.buffer->memory(), facts.plan * sizeof(Word), facts});
            if (i + 1 == end)
                state.device->barrier(Barrier::Kernels);
            hooks.lap(steps[i].node);
        }
    }
}

bool Scheduler::finish() {
    State& state = *state_;
    state.buffer->readResults(state.results);
    state.results.sent[0] = state.entry.count;
    const arena::FaultRecord& fault = state.results.fault;
    // A fixed plan stands whether or not its step had work.
    for (std::size_t i = 0; i < state.schedule.steps.size(); ++i)
        if (const Schedule::Step& step = state.schedule.steps[i];
            state.layout().steps[i].loneCounter != 0 &&
            (state.results.sent[step.inputs[0]] == 0 || step.level >= state.results.levelsRun ||
             (fault.kind != arena::FaultKind::None && fault.stepsBegun <= i)))
            state.results.plans[i] = {};
    const int overflows = std::exchange(state.overflowsInARow, 0);
    // Dropped records may cause a mistake, so room comes first, unless the mistake is what filled the queue.
    const std::optional<std::size_t> full = state.sizing.firstOverflow(state.results.sent);
    if (full && fault.kind != arena::FaultKind::OverBudget && fault.kind != arena::FaultKind::CountWraps) {
        if (overflows == mostOverflowsInARow)
            failKernel(
                state.graph.outputOf(state.graph.edges[state.schedule.queues[*full].edge.value_or(0)]).where,
                fmt::format("this output's queue is still too small after {} runs, since the graph sends "
                            "more each time",
                            overflows));
        state.sizing.grow(state.results.sent);
        state.allocate();
        state.overflowsInARow = overflows + 1;
        return false;
    }
    state.report = makeReport(state.graph, state.schedule, state.results);
    state.report.queueBytes = state.layout().bytes;
    if (fault.kind != arena::FaultKind::None)
        failWithFault(fault, state.graph, state.schedule, state.layout(),
                      state.sites[state.schedule.steps.at(fault.stepsBegun - 1).node]);
    return true;
}

const GraphReport& Scheduler::report() const {
    return state_->report;
}

Data Scheduler::records(std::size_t edge, std::size_t most) const {
    const State& state = *state_;
    const std::size_t index = reportedEdges(state.graph).at(edge).first;
    const std::optional<hlsl::RecordInfo>& record = state.graph.outputOf(state.graph.edges[index]).record;
    if (!record)
        return Data(arrayShape(vectorLayout(Scalar::U32, 1), 0));
    Data data;
    for (std::size_t queue = 0; state.buffer && queue < state.schedule.queues.size(); ++queue)
        if (state.schedule.queues[queue].edge == index)
            data.bytes += state.buffer->records(queue, state.schedule.queues[queue].recordWords,
                                                state.results.sent[queue],
                                                most - data.bytes.size() / record->layout.size);
    data.shape = arrayShape(record->layout, data.bytes.size() / record->layout.size);
    return data;
}

} // namespace gpulab::graph
