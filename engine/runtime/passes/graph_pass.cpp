#include "runtime/passes/graph_pass.h"

#include "graph/kernels.h"
#include "runtime/build/builder.h"
#include "runtime/debug/simulation.h"
#include "runtime/frame.h"
#include "sim/check/subject.h"

namespace gpulab {
namespace {

constexpr std::size_t probedRecords = 1 << 16;

std::vector<std::vector<Location>> sitesOf(const GraphKernels& graph) {
    std::vector<std::vector<Location>> sites;
    sites.reserve(graph.kernels.size());
    for (const auto& kernel : graph.kernels)
        sites.push_back(kernel ? kernel->nodeSites : std::vector<Location>());
    return sites;
}

bool hasSeveralGraphs(const Lesson& lesson) {
    return std::ranges::count_if(allPasses(lesson.passes), [](const PassSpec* pass) {
               return std::holds_alternative<GraphSpec>(pass->kind);
           }) > 1;
}

} // namespace

GraphPass::GraphPass(const PassSpec& spec, const GraphSpec& graph, Builder& builder)
    : Pass(spec, builder), kernels_(builder.graphOf(spec)),
      entry_(graph, topology().nodes[topology().entry], builder),
      scheduler_(topology(), sitesOf(*kernels_), kernels_->compiledFor, builder.queueSizesOf(spec)),
      bindings_(kernels_->kernels.size()),
      probePrefix_(hasSeveralGraphs(builder.lesson()) ? spec.name + "/" : "") {
    where_ = topology().nodes[topology().entry].info.where;
    for (std::size_t node = 0; node < bindings_.size(); ++node)
        if (const std::shared_ptr<const Kernel>& kernel = kernels_->kernels[node])
            bindings_[node].emplace(kernel, *this, builder, node);
    scheduler_.prepare(entry_.blank(), *device());
    builder.noteGraph(*this);
}

void GraphPass::moveToVirtualGpu(Devices& devices, const std::string& why) {
    GraphKernels moved = *kernels_;
    moved.planner = onVirtualGpu(*moved.planner, devices, why);
    for (std::shared_ptr<const Kernel>& kernel : moved.kernels)
        if (kernel)
            kernel = onVirtualGpu(*kernel, devices, why);
    kernels_ = std::make_shared<const GraphKernels>(std::move(moved));
    for (std::size_t node = 0; node < bindings_.size(); ++node)
        if (bindings_[node]) {
            bindings_[node]->replaceKernel(kernels_->kernels[node]);
            noteKernel(*kernels_->kernels[node]);
        }
}

std::function<bool(const graph::StepLaunch&, const Bindings&)> GraphPass::simulator(Frame& frame) {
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
    return [this, &frame, records, markWritten](const graph::StepLaunch& step, const Bindings& bindings) {
        device()->barrier(Barrier::Everything);
        if (frame.simulate({*this, *kernel(step.node), bindings, readGroups(step.arena, step.groupsOffset),
                            nullptr, topology().nodes[step.node].name, step.level, records.get()}))
            return true;
        std::ranges::for_each(scheduler_.writtenQueues(step), markWritten);
        return false;
    };
}

void GraphPass::launch(Frame& frame) {
    frame.untimed([&] { scheduler_.prepare(entry_.evaluate(frame.scope()), *device()); });
    const auto simulate = frame.simulation() ? simulator(frame) : nullptr;
    std::vector<std::optional<Bindings>> resolved(bindings_.size());
    const auto run = [&](const graph::StepLaunch& step) {
        ShaderBindings& node = *bindings_[step.node];
        if (!resolved[step.node])
            resolved[step.node] = node.resolve(frame);
        Bindings bindings = *resolved[step.node];
        step.addTo(bindings);
        if (simulate && simulate(step, bindings))
            return;
        node.addPrinting(frame, bindings);
        device()->dispatchIndirect(frame.pipelineOf(*this, node.kernel()), bindings, step.arena,
                                   step.groupsOffset);
    };
    scheduler_.launch(frame.scope().frame.graph, *kernels_->planner->pipeline,
                      {run, [&](std::optional<std::size_t> node) { frame.lap(*this, node); }});
}

void GraphPass::execute(Frame& frame) {
    hostCopies_.clear();
    frame.on(
        *device(), *this, [&] { launch(frame); }, true);
    // A node that the guard cut short makes mistakes of every kind, so the guard speaks first.
    frame.await(*device());
    try {
        if (!scheduler_.finish())
            throw RunAgain{};
    } catch (const CannotRun& refusal) {
        frame.runAgainOnVirtualGpu(*this, refusal.reason);
    } catch (const Error& error) {
        if (error.fault() == Fault::Device)
            throw;
        frame.noteMistake(error);
    }
    hasRun_ = true;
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
