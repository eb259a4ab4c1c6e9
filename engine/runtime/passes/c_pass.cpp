// A pass of an OpenCL or CUDA kernel.
#include "runtime/bind/argument_bindings.h"
#include "runtime/build/builder.h"
#include "runtime/debug/simulation.h"
#include "runtime/frame.h"
#include "runtime/passes/group_counts.h"

#include <fmt/format.h>

namespace gpulab {
namespace {

using Sizes = std::array<std::size_t, 3>;

/// The simulator's choice where an OpenCL driver would make one. Groups of one thread would hide every race
/// in local memory.
DispatchSize withLikelyGroup(DispatchSize grid) {
    if (grid.groupSize[0] != 0)
        return grid;
    grid.groupSize = {1, 1, 1};
    std::size_t room = 64;
    for (std::size_t axis = 0; axis < 3; room /= grid.groupSize[axis++]) {
        for (std::size_t size = 2; size <= room; ++size)
            if (grid.groups[axis] > 0 && grid.groups[axis] % size == 0)
                grid.groupSize[axis] = size;
        grid.groups[axis] /= grid.groupSize[axis];
    }
    return grid;
}

class CPass : public Pass {
public:
    CPass(const PassSpec& spec, const ComputeSpec& compute, Builder& builder)
        : Pass(spec, builder), compute_(compute), kernel_(builder.kernelOf(spec)),
          entry_(builder.entryOf(spec)), arguments_(*kernel_, entry_, *this, builder) {
        where_ = entry_.where.line > 0 ? entry_.where : kernel_->stages[0].code.locateName(entry_.name);
        noteKernel(*kernel_);
        if (entry_.unsupported && device()->info().isVirtual)
            failKernel(entry_.unsupported->where,
                       replaceAll(entry_.unsupported->message, "the simulator", "the virtual GPU"));
        if (kernel_->language == Language::OpenCl && (!compute.offsets.empty() || !compute.nulls.empty()))
            failInput(spec.where, R"(only a CUDA pass takes "offset" and "null")");
        builder.use(compute.threads);
        builder.use(compute.groups);
        builder.use(compute.groupSize);
        if (!compute.indirect.empty())
            indirect_ = &builder.groupCounts(compute.indirect);
        if (compute.threads.empty() && compute.groupSize.empty() && entry_.requiredGroup[0] == 0)
            failInput(spec.where,
                      fmt::format("to count in groups, {} pass needs their size, as in \"group\": [256]",
                                  kernel_->language == Language::Cuda ? "a CUDA" : "an OpenCL"));
    }

    double bytesMoved() const override { return indirect_ ? 0 : Pass::bytesMoved(); }
    const Kernel* kernel(std::size_t) const override { return kernel_.get(); }

    void execute(Frame& frame) override {
        frame.on(*device(), *this, [&] { launch(frame); });
    }

private:
    void launch(Frame& frame) {
        DispatchSize grid = gridOf(frame.scope());
        grid.prints = !frame.measured;
        const DispatchSize simulated = withLikelyGroup(grid);
        const Bindings bindings = arguments_.resolve(frame.scope());
        if (frame.simulation() && frame.simulate({.pass = *this,
                                                  .kernel = *kernel_,
                                                  .bindings = bindings,
                                                  .groups = simulated.groups,
                                                  .grid = &simulated}))
            return;
        const Pipeline& pipeline = frame.pipelineOf(*this, *kernel_);
        if (const EntryPoint* own = findNamed(pipeline.entries, entry_.name))
            grid.entry = own;
        const DeviceInfo& info = device()->info();
        locatingErrors(spec().where,
                       [&] { device()->dispatch(pipeline, bindings, info.isVirtual ? simulated : grid); });
        if (info.software && !info.isVirtual) {
            device()->finish();
            arguments_.refuseStrayWrites();
        }
    }

    /// All zero if the driver is to choose.
    Sizes groupSize(const Scope& scope) const {
        if (compute_.groupSize.empty() && kernel_->language == Language::Cuda)
            return compute_.threads.size() == 1   ? Sizes{256, 1, 1}
                   : compute_.threads.size() == 2 ? Sizes{16, 16, 1}
                                                  : Sizes{8, 8, 4};
        if (compute_.groupSize.empty())
            return entry_.requiredGroup;
        const int most = device()->info().maxGroupThreads;
        Sizes group{1, 1, 1};
        for (std::size_t axis = 0; axis < compute_.groupSize.size(); ++axis)
            group[axis] = compute_.groupSize[axis].whole(scope, "the group size", 1, most);
        if (group[0] * group[1] * group[2] > static_cast<std::size_t>(most) ||
            (entry_.requiredGroup[0] != 0 && group != entry_.requiredGroup))
            failInput(spec().where,
                      fmt::format("this device cannot run the kernel {} in groups of {} x {} x {}; {}",
                                  entry_.name, group[0], group[1], group[2],
                                  entry_.requiredGroup[0] != 0 ? "its reqd_work_group_size differs"
                                                               : "try smaller ones"));
        return group;
    }

    DispatchSize gridOf(const Scope& scope) const {
        const Sizes group = groupSize(scope);
        std::array<unsigned, 3> unit{};
        std::ranges::transform(group, unit.begin(),
                               [](std::size_t size) { return std::max<std::size_t>(size, 1); });
        const Groups groups = groupsWanted(spec(), indirect_, unit, scope);
        if (kernel_->language == Language::Cuda &&
            (groups[0] > INT32_MAX || std::max(groups[1], groups[2]) > UINT16_MAX))
            failInput(
                spec().where,
                fmt::format("pass '{}' asks for {} x {} x {} groups, and CUDA takes at most {} x {} x {}",
                            spec().name, groups[0], groups[1], groups[2], INT32_MAX, UINT16_MAX, UINT16_MAX));
        return {groups, &entry_, group,
                indirect_ || entry_.requiredGroup[0] != 0
                    ? 3
                    : std::max({compute_.threads.size(), compute_.groups.size(), compute_.groupSize.size()})};
    }

    const ComputeSpec& compute_;
    std::shared_ptr<const Kernel> kernel_;
    const EntryPoint& entry_;
    ArgumentBindings arguments_;
    Resource* indirect_ = nullptr;
};

} // namespace

std::unique_ptr<Pass> makeCPass(const PassSpec& spec, const ComputeSpec& compute, Builder& builder) {
    return std::make_unique<CPass>(spec, compute, builder);
}

} // namespace gpulab
