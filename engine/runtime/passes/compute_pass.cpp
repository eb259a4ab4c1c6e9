#include "lesson/pass_language.h"
#include "runtime/bind/shader_bindings.h"
#include "runtime/build/builder.h"
#include "runtime/debug/simulation.h"
#include "runtime/frame.h"
#include "runtime/passes/group_counts.h"

namespace gpulab {
namespace {

using Limit = std::array<unsigned, 3>;

const Limit& portableLimit() {
    static const Limit limit = virtualGpuInfo().maxGroups;
    return limit;
}

bool exceeds(const Groups& groups, const Limit& most) {
    return groups[0] > most[0] || groups[1] > most[1] || groups[2] > most[2];
}

class ComputePass : public Pass {
public:
    ComputePass(const PassSpec& spec, const ComputeSpec& compute, Builder& builder)
        : Pass(spec, builder), bindings_(builder.kernelOf(spec), *this, builder) {
        const Kernel& kernel = bindings_.kernel();
        where_ = kernel.locate("main");
        const bool hasSizes = !compute.groupSize.empty() || !compute.local.empty();
        if (!compute.offsets.empty() || !compute.nulls.empty())
            failInput(spec.where, R"(only a CUDA pass takes "offset" and "null")");
        if (kernel.isHlsl() && hasSizes)
            failInput(spec.where, "an HLSL kernel declares its own group size and shared memory, so it takes "
                                  "no \"group\" or \"local\"");
        if (!kernel.isHlsl() && (hasSizes || (!compute.entry.empty() && compute.entry.text != "main")))
            failInput(spec.where,
                      "a GLSL kernel starts at main and declares its own group size and shared memory, so it "
                      "takes no \"entry\", \"group\" or \"local\"");
        builder.use(compute.threads);
        builder.use(compute.groups);
        if (!compute.indirect.empty()) {
            indirect_ = &builder.groupCounts(compute.indirect);
            noteNeed(*indirect_, true, false);
        } else if (!spec.when || spec.when->evaluate(builder.scope()) != 0) {
            startsHuge_ = exceeds(groupsWanted(builder.scope()), portableLimit());
        }
    }

    void execute(Frame& frame) override {
        frame.on(
            *device(), *this, [&] { dispatch(frame); }, bindings_.writes());
    }

    double bytesMoved() const override { return indirect_ ? 0 : Pass::bytesMoved(); }
    const Kernel* kernel(std::size_t) const override { return &bindings_.kernel(); }

    void moveToVirtualGpu(Devices& devices, const std::string& why) override {
        bindings_.replaceKernel(onVirtualGpu(bindings_.kernel(), devices, why));
        noteKernel(bindings_.kernel());
    }

private:
    void dispatch(Frame& frame) {
        Bindings bindings = bindings_.resolve(frame);
        // A GPU is asked for indirect counts off the clock, and not at all in a frame that has been run
        // before.
        const bool onGpu = indirect_ && !device()->info().software;
        Groups groups{};
        if (!onGpu)
            groups = groupsWanted(frame.scope());
        else if (!frame.measured || inParts_)
            frame.untimed([&] { groups = groupsWanted(frame.scope()); });
        refuseRunaway(groups);
        if (frame.simulation() && frame.simulate({*this, bindings_.kernel(), bindings, groups}))
            return;

        bindings_.addPrinting(frame, bindings);
        const Pipeline& pipeline = frame.pipelineOf(*this, bindings_.kernel());
        if (exceeds(groups, device()->info().maxGroups))
            dispatchInParts(groups, std::move(bindings), frame);
        else if (onGpu)
            device()->dispatchIndirect(pipeline, bindings, indirect_->storage().memory({device()}), 0);
        else
            device()->dispatch(pipeline, bindings, {groups});
    }

    Groups groupsWanted(const Scope& scope) const {
        return gpulab::groupsWanted(spec(), indirect_, bindings_.kernel().reflection.groupSize, scope);
    }

    /// A count that only a kernel or a later run comes up with is more likely a mistake than so much work.
    void refuseRunaway(const Groups& groups) const {
        if (const Limit& most = portableLimit(); !startsHuge_ && exceeds(groups, most))
            failInput(spec().where,
                      fmt::format("pass '{}' asks for {} x {} x {} groups as it runs, and GPUs take at most "
                                  "{} x {} x {}; use larger groups, or a second axis",
                                  spec().name, groups[0], groups[1], groups[2], most[0], most[1], most[2]));
    }

    void dispatchInParts(const Groups& groups, Bindings bindings, Frame& frame) {
        const Kernel& whole = bindings_.kernel();
        if (!inParts_)
            frame.untimed([&] {
                Shader shifted = whole;
                shifted.stages = {withGroupOffset(whole.stages[0])};
                shifted.spirv = nullptr;
                inParts_ = frame.devices().kernels().get(shifted, *device(), whole.options);
            });
        const auto vector = [](const char* name, const auto& values) {
            return Bindings::Uniform{name, Scalar::U32, {values.begin(), values.end()}};
        };
        bindings.uniforms.push_back(vector(groupCountUniform, groups));
        bindings.uniforms.push_back(vector(groupSizeUniform, whole.reflection.groupSize));
        Bindings::Uniform& offset = bindings.uniforms.emplace_back();
        const std::array<unsigned, 3>& most = device()->info().maxGroups;
        const auto part = [&](int axis, std::uint64_t start) {
            return std::min<std::uint64_t>(groups[axis] - start, most[axis]);
        };
        for (std::uint64_t z = 0; z < groups[2]; z += most[2])
            for (std::uint64_t y = 0; y < groups[1]; y += most[1])
                for (std::uint64_t x = 0; x < groups[0]; x += most[0]) {
                    offset = vector(groupOffsetUniform, Groups{x, y, z});
                    device()->dispatch(frame.pipelineOf(*this, *inParts_), bindings,
                                       {{part(0, x), part(1, y), part(2, z)}});
                }
    }

    ShaderBindings bindings_;
    std::shared_ptr<const Kernel> inParts_; ///< For work past the device's limit on groups.
    Resource* indirect_ = nullptr;
    bool startsHuge_ = false;
};

} // namespace

std::unique_ptr<Pass> makePass(const PassSpec& spec, const ComputeSpec& compute, Builder& builder) {
    if (runsC(spec))
        return makeCPass(spec, compute, builder);
    return std::make_unique<ComputePass>(spec, compute, builder);
}

} // namespace gpulab
