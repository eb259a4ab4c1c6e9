#include "lesson/pass_language.h"
#include "runtime/bind/shader_bindings.h"
#include "runtime/build/builder.h"
#include "runtime/debug/simulation.h"
#include "runtime/frame.h"
#include "runtime/passes/group_counts.h"

namespace gpulab {
namespace {

class ComputePass : public Pass {
public:
    ComputePass(const PassSpec& spec, const ComputeSpec& compute, Builder& builder)
        : Pass(spec, builder), device_(builder.device().info()),
          bindings_(builder.kernelOf(spec), *this, builder) {
        const Kernel& kernel = bindings_.kernel();
        where_ = kernel.locate("main");
        guarded_ = !kernel.loops.empty();
        endsWithBarrier_ = bindings_.writes();
        const bool hasSizes = !compute.groupSize.empty() || !compute.local.empty();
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
            noteUse(*indirect_, true, false, Place::Gl);
            return;
        }
        // A size that changes from run to run is judged by its first value.
        const bool runsAtOnce = !spec.when || spec.when->evaluate(builder.scope()) != 0;
        if (runsAtOnce && exceedsLimit(groupsWanted(builder.scope()))) {
            const auto shifted =
                builder.device().kernels().get({withGroupOffset(kernel.stages[0])}, guarded_);
            shifted->reflection = kernel.reflection;
            shifted->hlslNames = kernel.hlslNames;
            shifted->hlslUniforms = kernel.hlslUniforms;
            inParts_.emplace(shifted, *this, builder);
        }
    }

    void execute(Frame& frame) override {
        frame.on(Place::Gl, *this, [&] { dispatch(frame); });
    }

    double bytesMoved() const override { return indirect_ ? 0 : Pass::bytesMoved(); }
    Location loopLocation(std::size_t number, std::size_t) const override {
        return bindings_.loopLocation(number);
    }

private:
    bool simulate(Frame& frame) {
        const Groups groups = groupsWanted(frame.scope());
        if (exceedsLimit(groups) && !inParts_)
            return false;
        bindings_.apply(frame);
        Launch launch{*this, bindings_};
        std::ranges::copy(groups, launch.groups.begin());
        return frame.simulate(launch);
    }

    void dispatch(Frame& frame) {
        if (frame.simulation() && simulate(frame))
            return;
        // A second binding would count as another run in what the kernel prints.
        const auto bind = [&] {
            if (!frame.simulation())
                bindings_.apply(frame);
        };
        // A software renderer reads its memory back for nothing, and so can check indirect work too.
        if (indirect_ && !device_.software) {
            // A frame that is only timed has been checked before.
            if (!frame.measured)
                frame.untimed([&] { refusePastLimit(groupsWanted(frame.scope())); });
            bind();
            glBindBuffer(GL_DISPATCH_INDIRECT_BUFFER, indirect_->storage().gl().name());
            glDispatchComputeIndirect(0);
        } else if (const Groups groups = groupsWanted(frame.scope()); exceedsLimit(groups)) {
            dispatchInParts(groups, frame);
        } else {
            bind();
            glDispatchCompute(groups[0], groups[1], groups[2]);
        }
        bindings_.finish();
    }

    Groups groupsWanted(const Scope& scope) const {
        return gpulab::groupsWanted(spec(), indirect_, bindings_.kernel().reflection.groupSize, scope);
    }

    bool exceedsLimit(const Groups& groups) const {
        return groups[0] > device_.maxGroups[0] || groups[1] > device_.maxGroups[1] ||
               groups[2] > device_.maxGroups[2];
    }

    void refusePastLimit(const Groups& groups) const {
        if (exceedsLimit(groups))
            failInput(spec().where,
                      fmt::format(
                          "pass '{}' asks for {} x {} x {} groups as it runs, and this device takes at most "
                          "{} x {} x {}; use larger groups, or a second axis",
                          spec().name, groups[0], groups[1], groups[2], device_.maxGroups[0],
                          device_.maxGroups[1], device_.maxGroups[2]));
    }

    void dispatchInParts(const Groups& groups, Frame& frame) {
        if (!inParts_)
            return refusePastLimit(groups);
        inParts_->apply(frame);
        const gl::Program& program = *inParts_->kernel().program;
        const auto setVector = [&](const char* name, auto x, auto y, auto z) {
            program.set(name, {static_cast<double>(x), static_cast<double>(y), static_cast<double>(z)});
        };
        const std::array<unsigned, 3>& size = bindings_.kernel().reflection.groupSize;
        const std::array<unsigned, 3>& most = device_.maxGroups;
        setVector(groupCountUniform, groups[0], groups[1], groups[2]);
        setVector(groupSizeUniform, size[0], size[1], size[2]);
        const auto part = [&](int axis, std::uint64_t start) {
            return static_cast<GLuint>(std::min<std::uint64_t>(groups[axis] - start, most[axis]));
        };
        for (std::uint64_t z = 0; z < groups[2]; z += most[2])
            for (std::uint64_t y = 0; y < groups[1]; y += most[1])
                for (std::uint64_t x = 0; x < groups[0]; x += most[0]) {
                    setVector(groupOffsetUniform, x, y, z);
                    glDispatchCompute(part(0, x), part(1, y), part(2, z));
                }
    }

    const DeviceInfo& device_;
    ShaderBindings bindings_;
    std::optional<ShaderBindings> inParts_; ///< For work past the device's limit on groups.
    Resource* indirect_ = nullptr;
};

} // namespace

std::unique_ptr<Pass> makePass(const PassSpec& spec, const ComputeSpec& compute, Builder& builder) {
    if (runsOpenCl(spec))
        return makeOpenClPass(spec, compute, builder);
    return std::make_unique<ComputePass>(spec, compute, builder);
}

} // namespace gpulab
