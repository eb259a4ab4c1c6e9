#include "runtime/passes/graph_pass.h"

#include "graph/kernels.h"
#include "runtime/build/builder.h"
#include "runtime/debug/simulation.h"
#include "runtime/frame.h"
#include "sim/check/subject.h"

namespace gpulab {
namespace {

constexpr std::size_t probedRecords = 1 << 16;

std::vector<graph::NodeProgram> programsOf(const GraphKernels& graph) {
    std::vector<graph::NodeProgram> programs(graph.kernels.size());
    for (std::size_t i = 0; i < programs.size(); ++i)
        if (graph.kernels[i])
            programs[i] = {graph.kernels[i]->program->name(), graph.sites[i]};
    return programs;
}

bool hasSeveralGraphs(const Lesson& lesson) {
    return std::ranges::count_if(allPasses(lesson.passes), [](const PassSpec* pass) {
               return std::holds_alternative<GraphSpec>(pass->kind);
           }) > 1;
}

} // namespace

GraphPass::GraphPass(const PassSpec& spec, const GraphSpec& graph, Builder& builder)
    : Pass(spec, builder), kernels_(builder.graphOf(spec)),
      planner_(builder.device().kernels().get({graph::plannerKernel()}, false)),
      entry_(graph, topology().nodes[topology().entry], builder),
      scheduler_(topology(), programsOf(*kernels_), planner_->program->name(), builder.device().info(),
                 builder.queueSizesOf(spec)),
      bindings_(kernels_->kernels.size()),
      probePrefix_(hasSeveralGraphs(builder.lesson()) ? spec.name + "/" : "") {
    where_ = topology().nodes[topology().entry].info.where;
    for (std::size_t node = 0; node < bindings_.size(); ++node)
        if (const std::shared_ptr<const Kernel>& kernel = kernels_->kernels[node]) {
            bindings_[node].emplace(kernel, *this, builder, node);
            guarded_ |= !kernel->loops.empty();
        }
    scheduler_.prepare(entry_.blank());
    builder.noteGraph(*this);
}

std::function<bool(const graph::StepLaunch&)> GraphPass::simulator(Frame& frame) {
    const std::vector<graph::RecordQueue> queues = scheduler_.queues();
    const auto records = std::make_shared<sim::RecordMemory>();
    for (const auto& [offset, capacity, record] : queues)
        if (record && record->size > 0)
            records->queues.push_back({record->typeName, offset, capacity, *record});
    const auto markWritten = [queues, records](std::size_t index) {
        if (const graph::RecordQueue& queue = queues[index]; queue.record)
            records->markWritten(queue.offset, queue.capacity * queue.record->size);
    };
    markWritten(0);
    return [this, &frame, records, markWritten](const graph::StepLaunch& step) {
        if (frame.simulate({*this, *bindings_[step.node], step.groups, topology().nodes[step.node].name,
                            step.level, records.get()}))
            return true;
        std::ranges::for_each(step.writtenQueues, markWritten);
        return false;
    };
}

void GraphPass::execute(Frame& frame) {
    hostCopies_.clear();
    std::vector<bool> applied(bindings_.size());
    const auto bind = [&](std::size_t node) {
        std::optional<ShaderBindings>& bindings = bindings_[node];
        if (bindings && applied[node])
            bindings->resume(frame);
        else if (bindings)
            bindings->apply(frame);
        applied[node] = true;
    };
    frame.on(Place::Gl, *this, [&] {
        frame.untimed([&] { scheduler_.prepare(entry_.evaluate(frame.scope())); });
        scheduler_.launch(frame.scope().frame.graph,
                          {bind, [&](std::optional<std::size_t> node) { frame.lap(*this, node); },
                           frame.simulation() ? simulator(frame) : nullptr});
    });
    // A node that the guard cut short makes mistakes of every kind, so the guard speaks first.
    frame.awaitGl();
    try {
        if (!scheduler_.finish())
            throw QueuesGrew{};
    } catch (const Error& error) {
        if (error.fault() == Fault::Device)
            throw;
        frame.noteMistake(error);
    }
    hasRun_ = true;
}

Location GraphPass::loopLocation(std::size_t number, std::size_t node) const {
    const std::optional<ShaderBindings>& bindings = bindings_.at(node);
    return bindings ? bindings->loopLocation(number) : where_;
}

std::string GraphPass::nodeName(const Kernel& kernel) const {
    for (std::size_t node = 0; node < kernels_->kernels.size(); ++node)
        if (kernels_->kernels[node].get() == &kernel)
            return topology().nodes[node].name;
    return "";
}

GraphReport GraphPass::report() const {
    GraphReport report = scheduler_.report();
    report.pass = spec().name;
    for (GraphReport::Edge& edge : report.edges)
        edge.probe.insert(0, probePrefix_);
    return report;
}

std::shared_ptr<const Data> GraphPass::records(std::size_t edge) {
    if (!hasRun_)
        failInput({}, fmt::format("the pass '{}' did not run in this frame", spec().name));
    if (const GraphReport::Edge& counted = scheduler_.report().edges[edge]; counted.recordType.empty())
        failInput({}, fmt::format("the records of '{}' are empty, so they have only a count: {}",
                                  counted.output, formatCount(counted.records)));
    std::shared_ptr<const Data> copy = hostCopies_[edge].lock();
    if (!copy)
        hostCopies_[edge] = copy = std::make_shared<const Data>(scheduler_.records(edge, probedRecords));
    return copy;
}

std::unique_ptr<Pass> makePass(const PassSpec& spec, const GraphSpec& graph, Builder& builder) {
    return std::make_unique<GraphPass>(spec, graph, builder);
}

} // namespace gpulab
