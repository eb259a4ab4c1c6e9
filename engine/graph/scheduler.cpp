#include "graph/scheduler.h"

#include "gl/context.h"
#include "gl/interface_query.h"
#include "graph/faults.h"
#include "graph/reporting.h"

#include <bit>
#include <numeric>

namespace gpulab::graph {
namespace {

using arena::Word;

/// A graph that sends the same every time needs at most one more run for each level.
constexpr int mostOverflowsInARow = 2 * maxDepth;

GLintptr bytesOf(std::uint64_t words) {
    return static_cast<GLintptr>(words * sizeof(Word));
}

gl::Buffer makeBuffer(GLsizeiptr bytes, GLbitfield flags) {
    auto buffer = gl::create<gl::Buffer>(glCreateBuffers);
    glNamedBufferStorage(buffer.get(), bytes, nullptr, flags);
    return buffer;
}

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

    GLsizeiptr resultBytes() const { return bytesOf(layout.tableAddress - arena::faultAddress); }
    void allocate();
    void uploadEntry() const;
    void plan(std::size_t first, std::size_t end) const;
    StepLaunch launchOf(std::size_t index) const;
    void readResults();
    void appendRecords(std::size_t queue, std::size_t most, std::string& bytes) const;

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
    ArenaLayout layout;
    gl::Buffer memory;
    /// Results are read through a copy, so that no driver moves the arena to host memory.
    gl::Buffer resultCopy;
    int overflowsInARow = 0;
    RunResults results;
    GraphReport report;
};

void Scheduler::State::allocate() {
    layout = layOut(graph, schedule, sizing.capacities(), device);
    memory = {};
    memory = makeBuffer(static_cast<GLsizeiptr>(layout.bytes), GL_DYNAMIC_STORAGE_BIT);
    resultCopy = makeBuffer(resultBytes(), GL_MAP_READ_BIT | GL_CLIENT_STORAGE_BIT);
    gl::checkErrors(fmt::format("making {} of record queues", formatBytes(static_cast<double>(layout.bytes))),
                    graph.nodes[graph.entry].info.where);
    // Equal keys keep the host's records in their order, and fields that nobody writes start as 0.
    glClearNamedBufferData(memory.get(), GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, nullptr);
    glNamedBufferSubData(memory.get(), bytesOf(layout.tableAddress), bytesOf(layout.table.size()),
                         layout.table.data());
    uploadEntry();
}

void Scheduler::State::uploadEntry() const {
    if (!entry.bytes.empty())
        glNamedBufferSubData(memory.get(), bytesOf(layout.queues[0].base),
                             static_cast<GLsizeiptr>(entry.bytes.size()), entry.bytes.data());
}

void Scheduler::State::plan(std::size_t first, std::size_t end) const {
    std::uint64_t groups = 1;
    for (std::size_t i = first; i < end; ++i)
        groups = std::max(groups, layout.plannerGroups[i]);
    const std::uint64_t layers = (groups + 65534) / 65535;
    glUseProgram(planner);
    glUniform1ui(firstStepUniform,
                 layout.tableAddress + static_cast<Word>(first) * arena::wordsOf<arena::StepFacts>);
    glDispatchCompute(static_cast<GLuint>((groups + layers - 1) / layers), static_cast<GLuint>(end - first),
                      static_cast<GLuint>(layers));
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_COMMAND_BARRIER_BIT);
}

StepLaunch Scheduler::State::launchOf(std::size_t index) const {
    const Schedule::Step& step = schedule.steps[index];
    StepLaunch launch{step.node, step.level};
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    glCopyNamedBufferSubData(memory.get(), resultCopy.get(), bytesOf(layout.steps[index].plan), 0,
                             sizeof launch.groups);
    glGetNamedBufferSubData(resultCopy.get(), 0, sizeof launch.groups, launch.groups.data());
    if (graph.nodes[step.node].info.writesInput)
        launch.writtenQueues = step.inputs;
    for (const auto& [edge, queue] : step.outputs)
        if (queue)
            launch.writtenQueues.push_back(*queue);
    return launch;
}

void Scheduler::State::readResults() {
    std::string bytes(resultBytes(), '\0');
    glCopyNamedBufferSubData(memory.get(), resultCopy.get(), bytesOf(arena::faultAddress), 0, resultBytes());
    glGetNamedBufferSubData(resultCopy.get(), 0, resultBytes(), bytes.data());
    const auto at = [&](Word address) { return bytes.data() + bytesOf(address - arena::faultAddress); };
    results.fault = loadAs<arena::FaultRecord>(at(arena::faultAddress));
    for (std::size_t i = 0; i < layout.steps.size(); ++i)
        results.plans[i] = loadAs<arena::Plan>(at(layout.steps[i].plan));
    results.sent[0] = entry.count;
    for (std::size_t i = 1; i < layout.queues.size(); ++i)
        results.sent[i] = loadAs<Word>(at(layout.queues[i].counter));
}

void Scheduler::State::appendRecords(std::size_t queue, std::size_t most, std::string& bytes) const {
    const arena::QueueFacts& facts = layout.queues[queue];
    const std::size_t stored = std::min<std::size_t>(results.sent[queue], facts.capacity);
    const bool keyed = stored <= arena::block;
    const std::size_t count = keyed ? stored : std::min(stored, most);
    if (count == 0 || most == 0)
        return;
    const std::size_t keyWords = keyed ? 2 * count : 0;
    const std::size_t words = schedule.queues[queue].recordWords;
    std::vector<Word> read(keyWords + count * words);
    const gl::Buffer copy = makeBuffer(bytesOf(read.size()), GL_MAP_READ_BIT | GL_CLIENT_STORAGE_BIT);
    glCopyNamedBufferSubData(memory.get(), copy.get(), bytesOf(facts.base - keyWords), 0,
                             bytesOf(read.size()));
    glGetNamedBufferSubData(copy.get(), 0, bytesOf(read.size()), read.data());

    std::vector<std::size_t> slots(count);
    std::iota(slots.begin(), slots.end(), 0);
    const auto keyOf = [&](std::size_t slot) {
        return std::pair(read[keyWords - 2 * slot - 2], read[keyWords - 2 * slot - 1]);
    };
    if (keyed)
        std::stable_sort(slots.begin(), slots.end(), [&](auto a, auto b) { return keyOf(a) < keyOf(b); });
    for (std::size_t i = 0; i < std::min(count, most); ++i)
        bytes.append(reinterpret_cast<const char*>(&read[keyWords + slots[i] * words]), words * sizeof(Word));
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
    if (!state.memory || entry.count != state.entry.count) {
        state.memory = {}; // If this fails, the next call must start afresh too.
        state.sizing.start(entry.count);
        state.entry = entry;
        state.allocate();
    } else if (entry.bytes != state.entry.bytes) {
        state.entry = entry;
        state.uploadEntry();
    }
}

bool Scheduler::mayOverflow() const {
    return !state_->memory || state_->sizing.mayOverflow();
}

std::vector<RecordQueue> Scheduler::queues() const {
    const Topology& graph = state_->graph;
    std::vector<RecordQueue> queues;
    for (std::size_t i = 0; i < state_->layout.queues.size(); ++i) {
        const std::optional<std::size_t>& edge = state_->schedule.queues[i].edge;
        const std::optional<hlsl::RecordInfo>& record =
            edge ? graph.outputOf(graph.edges[*edge]).record : graph.nodes[graph.entry].info.input;
        const arena::QueueFacts& facts = state_->layout.queues[i];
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
    glClearNamedBufferSubData(state.memory.get(), GL_R32UI, bytesOf(arena::faultAddress), state.resultBytes(),
                              GL_RED_INTEGER, GL_UNSIGNED_INT, nullptr);
    if (state.graph.nodes[state.graph.entry].info.writesInput)
        state.uploadEntry();
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, state.binding, state.memory.get());
    glBindBuffer(GL_DISPATCH_INDIRECT_BUFFER, state.memory.get());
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
                std::bit_cast<std::array<Word, arena::wordsOf<arena::StepFacts>>>(state.layout.steps[i]);
            hooks.bind(node);
            glProgramUniform1uiv(state.programs[node].program, state.stepUniforms[node], facts.size(),
                                 facts.data());
            if (!hooks.instead || !hooks.instead(state.launchOf(i)))
                glDispatchComputeIndirect(bytesOf(state.layout.steps[i].plan));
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
    state.readResults();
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
    state.report.queueBytes = state.layout.bytes;
    if (fault.kind != arena::FaultKind::None)
        failWithFault(fault, state.graph, state.schedule, state.layout,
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
    for (std::size_t queue = 0; state.memory && queue < state.schedule.queues.size(); ++queue)
        if (state.schedule.queues[queue].edge == index)
            state.appendRecords(queue, most - data.bytes.size() / record->layout.size, data.bytes);
    data.shape = arrayShape(record->layout, data.bytes.size() / record->layout.size);
    return data;
}

} // namespace gpulab::graph
