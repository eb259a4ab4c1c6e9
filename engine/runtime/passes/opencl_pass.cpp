#include "base/scope_exit.h"
#include "compiler/clang/opencl_source.h"
#include "runtime/bind/value_source.h"
#include "runtime/build/builder.h"
#include "runtime/debug/oclgrind.h"
#include "runtime/debug/simulation.h"
#include "runtime/frame.h"
#include "runtime/passes/group_counts.h"

#include <cmath>

namespace gpulab {
namespace {

using Sizes = std::array<std::size_t, 3>;

/// Left to choose, Oclgrind takes groups of one thread, which hide every race in local memory.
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

class OpenClPass : public Pass {
public:
    OpenClPass(const PassSpec& spec, const ComputeSpec& compute, Builder& builder)
        : Pass(spec, builder), compute_(compute), kernel_(builder.kernelOf(spec)),
          source_(kernel_->stages[0].code), entry_(builder.entryOf(spec)) {
        where_ = source_.locateName(entry_.name);
        noteKernel(*kernel_);
        if (builder.simulated())
            oclgrindSource_ = builder.oclgrindSourceOf(spec);
        for (const KernelArgument& argument : entry_.arguments)
            bindings_.push_back(bind(argument, builder));
        for (const NamedValues& local : compute.local)
            if (!findNamed(entry_.arguments, local.name))
                builder.warn(local.where,
                             fmt::format("the kernel {} has no argument '{}'{}", entry_.name, local.name,
                                         suggestion(local.name, namesOf(entry_.arguments))));
        builder.use(compute.threads);
        builder.use(compute.groups);
        builder.use(compute.groupSize);
        if (!compute.indirect.empty())
            indirect_ = &builder.groupCounts(compute.indirect);
        if (compute.threads.empty() && compute.groupSize.empty() && entry_.requiredGroup[0] == 0)
            failInput(spec.where,
                      "to count in groups, an OpenCL pass needs their size, as in \"group\": [256]");
    }

    double bytesMoved() const override { return indirect_ ? 0 : Pass::bytesMoved(); }
    const Kernel* kernel(std::size_t) const override { return kernel_.get(); }

    void execute(Frame& frame) override {
        frame.on(*device(), *this, [&] { launch(frame); });
    }

private:
    struct Binding {
        Resource* resource = nullptr;
        bool linear = false;
        const Expression* localBytes = nullptr;
        ValueSource value;
    };

    Memory& memoryOf(const Binding& binding) const {
        return binding.resource->storage().memory({device(), binding.linear});
    }

    void launch(Frame& frame) {
        DispatchSize grid = gridOf(frame.scope());
        const Bindings bindings = resolve(frame.scope());
        if (Simulation* simulation = frame.simulation(); simulation && simulation->sanitizing()) {
            // Oclgrind takes far longer than the loop guard allows a driver.
            device()->stopWatching();
            if (sanitize(*simulation, frame, bindings, withLikelyGroup(grid)))
                return;
            frame.devices().onActivity(activity(), where_);
            frame.watch(*this);
        }
        const Pipeline& pipeline = frame.pipelineOf(*this, *kernel_);
        grid.entry = findNamed(pipeline.entries, grid.entry->name);
        locatingErrors(spec().where, [&] { device()->dispatch(pipeline, bindings, grid); });
        if (device()->info().software)
            refuseStrayWrites();
    }

    /// A CPU lets a write just outside a buffer pass, into whatever lies there.
    void refuseStrayWrites() {
        device()->finish();
        Diagnostics errors;
        for (std::size_t i = 0; i < bindings_.size(); ++i) {
            Resource* resource = bindings_[i].resource;
            const auto offset = resource ? memoryOf(bindings_[i]).takeStrayWrite() : std::nullopt;
            if (offset)
                errors.push_back({Severity::Error, locate(entry_.arguments[i].name),
                                  fmt::format("pass '{}' wrote {} {} ({}), at byte {}", spec().name,
                                              *offset < 0 ? "before the start of" : "past the end of",
                                              resource->name(), resource->desc().describe(), *offset)});
        }
        if (!errors.empty())
            throw Error(Fault::Kernel, errors, Symptom::BadAccess);
    }

    /// True if the kernel is at fault, and so might crash the driver; Oclgrind's results then stand in.
    /// Otherwise they are dropped, since Oclgrind 21.10 miscomputes some vector code.
    bool sanitize(Simulation& simulation, Frame& frame, const Bindings& bindings, DispatchSize grid) {
        const Sizes& group = grid.groupSize;
        const OclgrindSubject subject{spec().name,
                                      oclgrindSource_ ? *oclgrindSource_ : source_,
                                      entry_.arguments,
                                      {grid.groups[0], grid.groups[1], grid.groups[2]},
                                      group};
        std::map<Memory*, std::unique_ptr<Memory>> copies;
        std::map<Memory*, std::string> results;
        const auto run = [&](Device& oclgrind, const Pipeline& pipeline, const EntryPoint& entry) {
            const ScopeExit release([&] { copies.clear(); });
            const auto copy = [&](Memory*& memory) {
                if (memory && !copies.contains(memory))
                    (copies[memory] = oclgrind.create(memory->desc(), "a copy for Oclgrind"))
                        ->upload(memory->download());
                memory = memory ? copies[memory].get() : nullptr;
            };
            Bindings copied = bindings;
            std::ranges::for_each(copied.blocks, copy, &Bindings::Block::memory);
            std::ranges::for_each(copied.textures, copy, &Bindings::Texture::memory);
            grid.entry = &entry;
            oclgrind.dispatch(pipeline, copied, grid);
            oclgrind.finish();
            oclgrind.check(activity());
            for (const Need& need : needs())
                if (Memory* memory = &need.resource->storage().memory(homeOf(need)); need.writes)
                    results[memory] = copies.at(memory)->download();
        };
        simulation.tick(*this, 0, subject.groups[0] * subject.groups[1] * subject.groups[2]);
        // It tells of no progress, so a long kernel ends as a hang.
        frame.devices().onActivity(
            fmt::format(
                "checking pass '{}' in Oclgrind, which is far slower than a driver and needs a small input",
                spec().name),
            where_);
        const sim::SanitizerReport report =
            checkWithOclgrind({subject, entry_.name, where_,
                               simulation.request().groupsToCheck(group[0] * group[1] * group[2]), run});
        simulation.add(*this, report);
        if (report.findings.empty() || !report.complete())
            return false;
        for (const auto& [memory, bytes] : results)
            memory->upload(bytes);
        return true;
    }

    /// An argument's declaration: other kernels of the file may use the same name.
    Location locate(const std::string& name) const { return source_.locateName(name, entry_.name); }

    Binding bind(const KernelArgument& argument, Builder& builder) {
        using Kind = KernelArgument::Kind;
        const Location where = locate(argument.name);
        if (argument.kind == Kind::Unsupported)
            failKernel(where, whyUnsupported(argument));
        if (argument.kind == Kind::Local) {
            const NamedValues* bytes = findNamed(compute_.local, argument.name);
            if (!bytes)
                failInput(
                    where,
                    fmt::format(
                        "the pass must give the size of '{0}' in bytes, as in \"local\": {{ \"{0}\": 1024 }}",
                        argument.name));
            builder.use(bytes->values);
            return {.localBytes = bytes->values.data()};
        }
        if (argument.kind == Kind::Value) {
            const Binding binding{
                .value = findValue(argument.name, *argument.layout, false, where, spec(), builder)};
            if (!binding.value)
                failNoValue(argument.name, where, spec(), builder);
            return binding;
        }

        const bool image = argument.kind == Kind::Image;
        const ResourceSpec* found = builder.findResource(spec(), {argument.name});
        Resource& resource =
            builder.bind(spec(), {argument.name}, image || (found && found->isTexture), where);
        if (image && resource.desc().layered() != (argument.typeName == "image2d_array_t"))
            failKernel(where, fmt::format("{} is {}, so '{}' cannot be an {}", resource.name(),
                                          resource.desc().describe(), argument.name, argument.typeName));
        if (resource.shape().bytes() > device()->info().maxStorageBlockBytes)
            failInput(where, fmt::format("{} takes {}, and a buffer on this OpenCL device holds at most {}",
                                         resource.name(), formatBytes(resource.shape().bytes()),
                                         formatBytes(device()->info().maxStorageBlockBytes)));
        if (image && !device()->hasFormatOf(resource.desc()))
            failInput(
                where,
                fmt::format(
                    "{} is {}, and this OpenCL device has no images of that format; use one with 1 or 4 "
                    "channels, or take the texture as a global pointer",
                    resource.name(), resource.desc().typeName()));
        if (image)
            for (const ImageCall& call : imageCallsOf(argument.name, entry_.name, source_))
                builder.report(checkImageCall(call.function, resource, call.where));
        else if (argument.layout)
            builder.checkBuffer(
                spec(), {Language::OpenCl, argument.name, where, arrayShape(*argument.layout, 0)}, resource);
        else if (argument.typeName != "void")
            builder.warn(
                where,
                fmt::format(
                    "gpulab cannot work out the layout of {}, so it has not compared it with that of {}",
                    argument.typeName, resource.name()));
        const bool linear = !image && resource.isTexture();
        noteNeed(resource, argument.reads, argument.writes, linear);
        return {&resource, linear};
    }

    Bindings resolve(const LessonScope& scope) const {
        Bindings resolved{.tag = static_cast<std::uint32_t>(index())};
        std::size_t localBytes = entry_.ownLocalBytes;
        for (std::size_t i = 0; i < bindings_.size(); ++i) {
            const Binding& binding = bindings_[i];
            const KernelArgument& argument = entry_.arguments[i];
            if (argument.kind == KernelArgument::Kind::Image) {
                resolved.textures.push_back({argument.name, &memoryOf(binding)});
            } else if (binding.resource) {
                resolved.blocks.push_back({argument.name, &memoryOf(binding)});
            } else if (binding.localBytes) {
                const auto bytes = static_cast<std::size_t>(
                    binding.localBytes->whole(scope, "the size of local memory", 1, INT32_MAX));
                localBytes += bytes;
                resolved.blocks.push_back({.name = argument.name, .localBytes = bytes});
            } else {
                const Layout& layout = *argument.layout;
                resolved.uniforms.push_back({argument.name, layout.scalar,
                                             std::vector<double>(std::max<std::size_t>(layout.length, 1))});
                binding.value(scope, resolved.uniforms.back().numbers.data());
            }
        }
        if (const int most = device()->info().maxSharedBytes; localBytes > static_cast<std::size_t>(most))
            failInput(spec().where, fmt::format("pass '{}' needs {} of local memory, and this device has {}",
                                                spec().name, formatBytes(localBytes), formatBytes(most)));
        return resolved;
    }

    /// All zero if the driver is to choose.
    Sizes groupSize(const Scope& scope) const {
        if (compute_.groupSize.empty())
            return entry_.requiredGroup;
        Sizes group{1, 1, 1};
        for (std::size_t axis = 0; axis < compute_.groupSize.size(); ++axis)
            group[axis] =
                compute_.groupSize[axis].whole(scope, "the group size", 1, device()->info().maxGroupThreads);
        return group;
    }

    DispatchSize gridOf(const Scope& scope) const {
        const Sizes group = groupSize(scope);
        std::array<unsigned, 3> unit{};
        std::ranges::transform(group, unit.begin(),
                               [](std::size_t size) { return std::max<std::size_t>(size, 1); });
        return {groupsWanted(spec(), indirect_, unit, scope), &entry_, group,
                indirect_ || entry_.requiredGroup[0] != 0
                    ? 3
                    : std::max({compute_.threads.size(), compute_.groups.size(), compute_.groupSize.size()})};
    }

    const ComputeSpec& compute_;
    std::shared_ptr<const Kernel> kernel_;
    const MappedSource& source_;
    const EntryPoint& entry_;
    std::optional<MappedSource> oclgrindSource_;
    std::vector<Binding> bindings_;
    Resource* indirect_ = nullptr;
};

} // namespace

std::unique_ptr<Pass> makeOpenClPass(const PassSpec& spec, const ComputeSpec& compute, Builder& builder) {
    return std::make_unique<OpenClPass>(spec, compute, builder);
}

} // namespace gpulab
