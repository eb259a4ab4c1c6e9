#include "base/wrapping.h"
#include "device/cl/memory.h"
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
Sizes likelyGroup(const Sizes& threads) {
    Sizes group{1, 1, 1};
    std::size_t room = 64;
    for (std::size_t axis = 0; axis < 3; room /= group[axis++])
        for (std::size_t size = 2; size <= room; ++size)
            if (threads[axis] > 0 && threads[axis] % size == 0)
                group[axis] = size;
    return group;
}

class OpenClPass : public Pass {
public:
    OpenClPass(const PassSpec& spec, const ComputeSpec& compute, Builder& builder)
        : Pass(spec, builder), compute_(compute), queue_(*builder.device().openCl()),
          program_(builder.openClProgramOf(spec)),
          entry_(
              program_->entry(compute.entry.text, compute.entry.empty() ? spec.where : compute.entry.where)) {
        where_ = program_->source.locateName(entry_.name);
        guarded_ = entry_.guarded;
        if (builder.simulated())
            oclgrindSource_ = builder.oclgrindSourceOf(spec);
        for (const cl::Argument& argument : entry_.arguments)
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
        if (guarded_) {
            setArgument(entry_.handle.get(), bindings_.size(), queue_.guardBuffer());
            setArgument(entry_.handle.get(), bindings_.size() + 1, static_cast<cl_uint>(index()));
        }
    }

    double bytesMoved() const override { return indirect_ ? 0 : Pass::bytesMoved(); }

    Location loopLocation(std::size_t number, std::size_t) const override {
        return number >= 1 && number <= program_->loops.size() ? program_->loops[number - 1] : where_;
    }

    void execute(Frame& frame) override {
        frame.on(Place::ClBuffer, *this, [&] { launch(frame); });
    }

private:
    struct Binding {
        Resource* resource = nullptr;
        Place place = Place::ClBuffer;
        const Expression* localBytes = nullptr;
        ValueSource value;
        std::vector<Field> scalars;
    };

    void launch(Frame& frame) {
        const Sizes group = groupSize(frame.scope());
        const Sizes threads = threadCounts(frame.scope(), group);
        if (Simulation* simulation = frame.simulation(); simulation && simulation->sanitizing()) {
            // Oclgrind takes far longer than the loop guard allows a driver.
            frame.device().stopWatching();
            if (sanitize(*simulation, frame, threads, group[0] ? group : likelyGroup(threads)))
                return;
            frame.device().onActivity(activity(), where_);
            frame.watch(Place::ClBuffer);
        }
        setArguments(entry_.handle.get(), frame.scope(), [](const Binding& binding) {
            return binding.resource->storage().cl(binding.place).get();
        });
        if (!contains(threads, 0U))
            enqueue(queue_, entry_.handle.get(), threads, group);
        if (!queue_.info().gpu)
            refuseStrayWrites();
    }

    /// A CPU lets a write just outside a buffer pass, into whatever lies there.
    void refuseStrayWrites() {
        queue_.finish(activity());
        Diagnostics errors;
        for (std::size_t i = 0; i < bindings_.size(); ++i) {
            Resource* resource = bindings_[i].resource;
            const auto offset =
                resource ? resource->storage().cl(bindings_[i].place).takeStrayWrite() : std::nullopt;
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
    bool sanitize(Simulation& simulation, Frame& frame, const Sizes& threads, const Sizes& group) {
        OclgrindSubject subject{spec().name, oclgrindSource_ ? *oclgrindSource_ : program_->source,
                                entry_.arguments};
        for (std::size_t axis = 0; axis < 3; ++axis) {
            subject.groupSize[axis] = group[axis];
            subject.groups[axis] = threads[axis] / subject.groupSize[axis];
        }
        std::map<Resource*, Data> results;
        const auto run = [&](cl::Queue& queue, cl_kernel kernel) {
            results.clear();
            std::map<Resource*, cl::Memory> copies;
            setArguments(kernel, frame.scope(), [&](const Binding& binding) {
                Storage& storage = binding.resource->storage();
                const auto [copy, isNew] = copies.try_emplace(
                    binding.resource, queue, storage.desc().shape, binding.place == Place::ClImage,
                    storage.desc().layered, storage.owner.name, cl::Memory::Margin::No);
                if (isNew)
                    copy->second.upload(storage.download().bytes.data());
                return copy->second.get();
            });
            if (!contains(threads, 0U))
                enqueue(queue, kernel, threads, group);
            queue.finish(activity());
            for (Resource* resource : writes())
                copies.at(resource).download(
                    results.emplace(resource, resource->shape()).first->second.bytes.data());
        };
        simulation.tick(*this, 0, subject.groups[0] * subject.groups[1] * subject.groups[2]);
        // It tells of no progress, so a long kernel ends as a hang.
        frame.device().onActivity(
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
        for (const Binding& binding : bindings_)
            if (results.contains(binding.resource))
                binding.resource->storage()
                    .cl(binding.place)
                    .upload(results.at(binding.resource).bytes.data());
        return true;
    }

    void enqueue(cl::Queue& queue, cl_kernel kernel, const Sizes& threads, const Sizes& group) const {
        const std::size_t axes =
            indirect_ || entry_.requiredGroup[0] != 0
                ? 3
                : std::max({compute_.threads.size(), compute_.groups.size(), compute_.groupSize.size()});
        queue.submit(activity(), [&](cl_event* event) {
            const cl_int status = cl::api().clEnqueueNDRangeKernel(
                queue.get(), kernel, static_cast<cl_uint>(axes), nullptr, threads.data(),
                group[0] ? group.data() : nullptr, 0, nullptr, event);
            if (status == CL_INVALID_WORK_GROUP_SIZE || status == CL_INVALID_WORK_ITEM_SIZE ||
                status == CL_OUT_OF_RESOURCES)
                failInput(
                    spec().where,
                    fmt::format(
                        "this device cannot run the kernel {} in groups of {} x {} x {}; try smaller ones",
                        entry_.name, group[0], group[1], group[2]));
            return status;
        });
    }

    /// An argument's declaration: other kernels of the file may use the same name.
    Location locate(const std::string& name) const { return program_->source.locateName(name, entry_.name); }

    Binding bind(const cl::Argument& argument, Builder& builder) {
        using Kind = cl::Argument::Kind;
        const Location where = locate(argument.name);
        if (argument.kind == Kind::Unsupported)
            failKernel(where, cl::whyUnsupported(argument));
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
            Binding binding{.scalars = scalarsOf(*argument.layout)};
            binding.value = findValue(argument.name, *argument.layout, false, where, spec(), builder);
            if (!binding.value)
                failNoValue(argument.name, where, spec(), builder);
            return binding;
        }

        const bool image = argument.kind == Kind::Image;
        const ResourceSpec* found = builder.findResource(spec(), {argument.name});
        Resource& resource =
            builder.bind(spec(), {argument.name}, image || (found && found->isTexture), where);
        if (image && resource.desc().layered != (argument.typeName == "image2d_array_t"))
            failKernel(where, fmt::format("{} is {}, so '{}' cannot be an {}", resource.name(),
                                          resource.desc().describe(), argument.name, argument.typeName));
        if (resource.shape().bytes() > queue_.info().maxBufferBytes)
            failInput(where, fmt::format("{} takes {}, and a buffer on this OpenCL device holds at most {}",
                                         resource.name(), formatBytes(resource.shape().bytes()),
                                         formatBytes(queue_.info().maxBufferBytes)));
        if (image && !cl::hasImagesOf(queue_, resource.shape()))
            failInput(
                where,
                fmt::format(
                    "{} is {}, and this OpenCL device has no images of that format; use one with 1 or 4 "
                    "channels, or take the texture as a global pointer",
                    resource.name(), resource.desc().typeName()));
        if (image)
            for (const ImageCall& call : imageCallsOf(argument.name, entry_.name, program_->source))
                builder.report(checkImageCall(call.function, resource, call.where));
        else if (argument.layout)
            builder.checkBuffer(
                spec(), {BufferUse::Language::OpenCl, argument.name, where, arrayShape(*argument.layout, 0)},
                resource);
        else if (argument.typeName != "void")
            builder.warn(
                where,
                fmt::format(
                    "gpulab cannot work out the layout of {}, so it has not compared it with that of {}",
                    argument.typeName, resource.name()));
        const Place place = image ? Place::ClImage : Place::ClBuffer;
        noteUse(resource, argument.reads, argument.writes, place);
        return {&resource, place};
    }

    template <class Value>
    void setArgument(cl_kernel kernel, std::size_t index, const Value& value) const {
        // NOLINTNEXTLINE(bugprone-sizeof-expression): handles are pointers
        setArgument(kernel, index, sizeof(Value), static_cast<const void*>(&value));
    }

    void setArgument(cl_kernel kernel, std::size_t index, std::size_t size, const void* value) const {
        cl::check(cl::api().clSetKernelArg(kernel, static_cast<cl_uint>(index), size, value), activity());
    }

    void setArguments(cl_kernel kernel, const LessonScope& scope,
                      const std::function<cl_mem(const Binding&)>& memoryOf) const {
        std::size_t localBytes = entry_.ownLocalBytes;
        for (std::size_t i = 0; i < bindings_.size(); ++i) {
            const Binding& binding = bindings_[i];
            if (binding.resource) {
                setArgument(kernel, i, memoryOf(binding));
            } else if (binding.localBytes) {
                const auto bytes = static_cast<std::size_t>(
                    binding.localBytes->whole(scope, "the size of local memory", 1, INT32_MAX));
                localBytes += bytes;
                setArgument(kernel, i, bytes, nullptr);
            } else {
                std::array<double, 16> numbers{};
                std::array<char, sizeof numbers> bytes{};
                binding.value(scope, numbers.data());
                for (std::size_t n = 0; n < binding.scalars.size(); ++n)
                    storeWrapping(binding.scalars[n].scalar, &bytes[binding.scalars[n].offset], numbers[n]);
                setArgument(kernel, i, entry_.arguments[i].layout->size, bytes.data());
            }
        }
        if (localBytes > queue_.info().maxLocalBytes)
            failInput(spec().where,
                      fmt::format("pass '{}' needs {} of local memory, and this device has {}", spec().name,
                                  formatBytes(localBytes), formatBytes(queue_.info().maxLocalBytes)));
    }

    /// All zero if the driver is to choose.
    Sizes groupSize(const Scope& scope) const {
        if (compute_.groupSize.empty())
            return entry_.requiredGroup;
        Sizes group{1, 1, 1};
        for (std::size_t axis = 0; axis < compute_.groupSize.size(); ++axis)
            group[axis] = compute_.groupSize[axis].whole(
                scope, "the group size", 1, static_cast<std::int64_t>(queue_.info().maxGroupThreads));
        return group;
    }

    Sizes threadCounts(const Scope& scope, const Sizes& group) const {
        const std::array<unsigned, 3> unit{static_cast<unsigned>(std::max<std::size_t>(group[0], 1)),
                                           static_cast<unsigned>(std::max<std::size_t>(group[1], 1)),
                                           static_cast<unsigned>(std::max<std::size_t>(group[2], 1))};
        const Groups groups = groupsWanted(spec(), indirect_, unit, scope);
        return {groups[0] * unit[0], groups[1] * unit[1], groups[2] * unit[2]};
    }

    const ComputeSpec& compute_;
    cl::Queue& queue_;
    std::shared_ptr<const cl::Program> program_;
    cl::Entry entry_;
    std::optional<MappedSource> oclgrindSource_;
    std::vector<Binding> bindings_;
    Resource* indirect_ = nullptr;
};

} // namespace

std::unique_ptr<Pass> makeOpenClPass(const PassSpec& spec, const ComputeSpec& compute, Builder& builder) {
    return std::make_unique<OpenClPass>(spec, compute, builder);
}

} // namespace gpulab
