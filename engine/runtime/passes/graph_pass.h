#pragma once

#include "runtime/bind/shader_bindings.h"
#include "runtime/build/kernel_compiler.h"
#include "runtime/passes/entry_records.h"

namespace gpulab {

class GraphPass : public Pass {
public:
    GraphPass(const PassSpec& spec, const GraphSpec& graph, Builder& builder);

    void execute(Frame& frame) override;
    /// Nodes touch little of the resources that they share, so their sizes tell nothing.
    double bytesMoved() const override { return 0; }
    const Kernel* kernel(std::size_t node) const override { return kernels_->kernels.at(node).get(); }
    void moveToVirtualGpu(Devices& devices, const std::string& why) override;
    std::string nodeName(const Kernel& kernel) const override;

    const graph::Topology& topology() const { return kernels_->topology; }
    bool mayOverflow() const { return scheduler_.mayOverflow(); }
    bool hasRun() const { return hasRun_; }
    /// Of the latest run, without times.
    GraphReport report() const;
    /// The first records along one of the report's edges. The same object until the next run.
    std::shared_ptr<const Data> records(std::size_t edge);

private:
    /// Offers each of a run's dispatches to the simulator, and gives true if that did the work.
    std::function<bool(const graph::StepLaunch&, const Bindings&)> simulator(Frame& frame);
    void launch(Frame& frame);

    std::shared_ptr<const GraphKernels> kernels_;
    EntryRecordSource entry_;
    graph::Scheduler scheduler_;
    std::vector<std::optional<ShaderBindings>> bindings_; ///< By node.
    std::string probePrefix_;
    std::map<std::size_t, std::weak_ptr<const Data>> hostCopies_;
    bool hasRun_ = false;
};

} // namespace gpulab
