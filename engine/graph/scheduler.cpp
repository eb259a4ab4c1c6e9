#include "graph/scheduler.h"

#include "device/gl/interface_query.h"
#include "graph/arena_buffer.h"
#include "graph/faults.h"
#include "graph/reporting.h"

#include <bit>

namespace gpulab::graph {
namespace {

using arena::Word;

/// A graph that sends the same every time needs at most one more run for each level.
constexpr int mostOverflowsInARow = 2 * maxDepth;

void bindArenaBlocks(GLuint program, GLuint binding) {
    for (const gl::InterfaceEntry& block : gl::entriesOf(program, GL_SHADER_STORAGE_BLOCK))
        if (isArenaBlock(block.name()))
            glShaderStorageBlockBinding(program, block.index, binding);
}

} // namespace

bool isArenaBlock(std::string_view name) {
    return isOneOf(name, {"gpulab_Arena", settledBlock, "gpulab_Inputs", "gpulab_SignedInputs",
                          "gpulab_Outputs", "gpulab_SignedOutputs"});
}

struct Scheduler::State {
    State(Topology topology, std::vector<NodeProgram> nodePrograms, GLuint plannerProgram,
          DeviceInfo deviceInfo, std::shared_ptr<QueueSizes> sizes)
        : graph(std::move(topology)), schedule(makeSchedule(graph)), programs(std::move(nodePrograms)),
          planner(plannerProgram), device(std::move(deviceInfo)),
          learnt(sizes ? std::move(sizes) : std::make_shared<QueueSizes>()),
          sizing(graph, schedule, device, *learnt) {}

    const ArenaLayout& layout() const { return buffer->layout(); }
    void allocate();
    void plan(std::size_t first, std::size_t end) const;
    StepLaunch launchOf(std::size_t index) const;

    Topology graph;
    Schedule schedule;
    std::vector<NodeProgram> programs;
    GLuint planner;
    DeviceInfo device;
    std::shared_ptr<QueueSizes> learnt;
    QueueSizing sizing;

    GLuint binding = 0;
    std::vector<GLint> stepUniforms; ///< For each node.
    GLint firstStepUniform = -1;
    GLint seedUniform = -1;

    EntryRecords entry;
    std::optional<ArenaBuffer> buffer; ///< Absent until `prepare` has succeeded.
    int overflowsInARow = 0;
    RunResults results;
    GraphReport report;
};

void Scheduler::State::allocate() {
    buffer.emplace(layOut(graph, schedule, sizing.capacities(), device), graph.nodes[graph.entry].info.where);
    buffer->setEntryRecords(entry.bytes);
}

void Scheduler::State::plan(std::size_t first, std::size_t end) const {
    std::uint64_t groups = 1;
    for (std::size_t i = first; i < end; ++i)
        groups = std::max(groups, layout().plannerGroups[i]);
    const std::uint64_t layers = (groups + 65534) / 65535;
    glUseProgram(planner);
    glUniform1ui(firstStepUniform,
                 layout().tableAddress + static_cast<Word>(first) * arena::wordsOf<arena::StepFacts>);
    glDispatchCompute(static_cast<GLuint>((groups + layers - 1) / layers), static_cast<GLuint>(end - first),
                      static_cast<GLuint>(layers));
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_COMMAND_BARRIER_BIT);
}

StepLaunch Scheduler::State::launchOf(std::size_t index) const {
    const Schedule::Step& step = schedule.steps[index];
    StepLaunch launch{step.node, step.level, buffer->dispatchOf(index)};
    if (graph.nodes[step.node].info.writesInput)
        launch.writtenQueues = step.inputs;
    for (const auto& [edge, queue] : step.outputs)
        if (queue)
            launch.writtenQueues.push_back(*queue);
    return launch;
}

Scheduler::Scheduler(Topology topology, std::vector<NodeProgram> programs, unsigned planner,
                     const DeviceInfo& device, std::shared_ptr<QueueSizes> sizes)
    : state_(std::make_unique<State>(std::move(topology), std::move(programs), planner, device,
                                     std::move(sizes))) {
    State& state = *state_;
    GLint bindings = 0;
    glGetIntegerv(GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS, &bindings);
    state.binding = bindings - 1;
    bindArenaBlocks(planner, state.binding);
    state.firstStepUniform = glGetUniformLocation(planner, "gpulab_first_step");
    state.seedUniform = glGetUniformLocation(planner, "gpulab_seed");
    for (const NodeProgram& node : state.programs) {
        if (node.program != 0)
            bindArenaBlocks(node.program, state.binding);
        state.stepUniforms.push_back(node.program == 0 ? -1
                                                       : glGetUniformLocation(node.program, "gpulab_step"));
    }
    state.results.plans.resize(state.schedule.steps.size());
    state.results.sent.resize(state.schedule.queues.size());
    state.report = makeReport(state.graph, state.schedule, state.results);
}

Scheduler::~Scheduler() = default;

const Topology& Scheduler::topology() const {
    return state_->graph;
}

void Scheduler::prepare(const EntryRecords& entry) {
    State& state = *state_;
    const Topology::Node& node = state.graph.nodes[state.graph.entry];
    const std::size_t recordBytes = state.schedule.queues[0].recordWords * sizeof(Word);
    if (entry.bytes.size() != entry.count * recordBytes)
        failInput(node.info.where,
                  fmt::format("{} takes records of {} bytes, but gets {} bytes for {} of them", node.name,
                              recordBytes, entry.bytes.size(), entry.count));
    if (!state.buffer || entry.count != state.entry.count) {
        state.buffer.reset(); // If this fails, the next call must start afresh too.
        state.sizing.start(entry.count);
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

void Scheduler::launch(const GraphControls& controls, const Hooks& hooks) {
    State& state = *state_;
    const std::vector<Schedule::Step>& steps = state.schedule.steps;
    const int levels =
        controls.levels < 0 ? state.graph.levels : std::min(controls.levels, state.graph.levels);
    state.results.levelsRun = levels;
    state.buffer->clearResults();
    if (state.graph.nodes[state.graph.entry].info.writesInput)
        state.buffer->setEntryRecords(state.entry.bytes);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, state.binding, state.buffer->name());
    glBindBuffer(GL_DISPATCH_INDIRECT_BUFFER, state.buffer->name());
    // An odd factor keeps seeds apart, and 0 as it is.
    glProgramUniform1ui(state.planner, state.seedUniform, controls.shuffle * 0x9e3779b1U);

    for (std::size_t first = 0, end = 0; first < steps.size() && steps[first].level < levels; first = end) {
        while (end < steps.size() && steps[end].level == steps[first].level)
            ++end;
        state.plan(first, end);
        if (hooks.lap)
            hooks.lap(std::nullopt);
        // A level's nodes feed only later levels, so no barrier parts them.
        for (std::size_t i = first; i < end; ++i) {
            const std::size_t node = steps[i].node;
            const auto facts =
                std::bit_cast<std::array<Word, arena::wordsOf<arena::StepFacts>>>(state.layout().steps[i]);
            hooks.bind(node);
            glProgramUniform1uiv(state.programs[node].program, state.stepUniforms[node], facts.size(),
                                 facts.data());
            if (!hooks.instead || !hooks.instead(state.launchOf(i)))
                glDispatchComputeIndirect(static_cast<GLintptr>(state.layout().steps[i].plan * sizeof(Word)));
            if (i + 1 == end)
                glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT |
                                GL_TEXTURE_FETCH_BARRIER_BIT);
            if (hooks.lap)
                hooks.lap(node);
        }
    }
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
}

bool Scheduler::finish() {
    State& state = *state_;
    state.buffer->readResults(state.results);
    state.results.sent[0] = state.entry.count;
    const arena::FaultRecord& fault = state.results.fault;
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
                      state.programs[state.schedule.steps.at(fault.step).node].sites);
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
