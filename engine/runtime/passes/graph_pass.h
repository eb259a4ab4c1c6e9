#pragma once

#include "runtime/bind/shader_bindings.h"
#include "runtime/build/hlsl_loader.h"
#include "runtime/passes/entry_records.h"

namespace gpulab {

/// Thrown out of a frame that lost records because a queue was too small. The queue is larger now.
struct QueuesGrew {};

class GraphPass : public Pass {
public:
    GraphPass(const PassSpec& spec, const GraphSpec& graph, Builder& builder);

    void execute(Frame& frame) override;
    /// Nodes touch little of the resources that they share, so their sizes tell nothing.
    double bytesMoved() const override { return 0; }
    Location loopLocation(std::size_t number, std::size_t node) const override;
    std::string nodeName(const Kernel& kernel) const override;

    const graph::Topology& topology() const { return kernels_->topology; }
    bool mayOverflow() const { return scheduler_.mayOverflow(); }
    bool hasRun() const { return hasRun_; }
    /// Of the latest run, without times.
    GraphReport report() const;
    /// The first records along one of the report's edges. The same object until the next run.
    std::shared_ptr<const Data> records(std::size_t edge);

private:
    /// Offers each of a run's dispatches to the simulator.
    std::function<bool(const graph::StepLaunch&)> simulator(Frame& frame);

    std::shared_ptr<const GraphKernels> kernels_;
    std::shared_ptr<const Kernel> planner_;
    EntryRecordSource entry_;
    graph::Scheduler scheduler_;
    std::vector<std::optional<ShaderBindings>> bindings_; ///< By node.
    std::string probePrefix_;
    std::map<std::size_t, std::weak_ptr<const Data>> hostCopies_;
    bool hasRun_ = false;
};

} // namespace gpulab
