#include "device/model/model_gpu.h"

#include "device/virtual/virtual_pipeline.h"

namespace gpulab {
namespace {

/// For an endless loop in a group that no sample met.
constexpr double longestLaunchSeconds = 25;
/// A frame of many launches takes smaller samples from here on.
constexpr double launchesAtFullEffort = 24;

} // namespace

class ModelGpu::ModelMemory final : public Memory {
public:
    ModelMemory(const ResourceDesc& desc, ModelGpu& gpu)
        : Memory(desc), contents(std::make_shared<DeferredWork::Contents>(desc, gpu.made_++)), gpu_(gpu) {}
    ModelMemory(const ModelMemory&) = delete;
    ~ModelMemory() override {
        contents->isAbandoned = true;
        gpu_.deferred_.prune();
    }

    void upload(std::string_view bytes, std::size_t offset) override {
        write(bytes.size() == size(),
              [=, copy = std::string(bytes)](Memory& own) { own.upload(copy, offset); });
    }
    void adopt(std::string&& bytes) override {
        write(true, [kept = std::make_shared<std::string>(std::move(bytes))](Memory& own) {
            own.adopt(std::move(*kept));
        });
    }
    void zero(std::size_t offset, std::size_t bytes) override {
        write(bytes == size(), [=](Memory& own) { own.zero(offset, bytes); });
        gpu_.clock_.add(sim::Transfer{clearRate(), static_cast<double>(bytes)});
    }
    void clear(const std::string& element) override {
        write(true, [=](Memory& own) { own.clear(element); });
        gpu_.clock_.add(sim::Transfer{desc().format ? &sim::Card::imageClear : clearRate(), deviceBytes()});
    }

    void copyFrom(const Memory& other) override {
        const auto& source = static_cast<const ModelMemory&>(other);
        takeFrom(other, desc() == other.desc(), [](Memory& to, const Memory& from) { to.copyFrom(from); });
        const double bytes = std::min(deviceBytes(), source.deviceBytes());
        gpu_.clock_.add(sim::Transfer{desc().format ? &sim::Card::imageCopy : copyRate(), bytes});
        gpu_.clock_.use({{source.contents->serial, bytes}, {contents->serial, bytes}});
    }

    void copyToLevel(int level, const Memory& other, bool upsideDown) override {
        takeFrom(other, desc().levels == 1,
                 [=](Memory& to, const Memory& from) { to.copyToLevel(level, from, upsideDown); });
    }
    void resampleFrom(const Memory& other) override {
        takeFrom(other, true, [](Memory& to, const Memory& from) { to.resampleFrom(from); });
        gpu_.clock_.add(
            sim::Transfer{&sim::Card::imageCopy, static_cast<double>(other.desc().deviceBytes())});
    }
    void download(char* bytes, std::size_t offset, std::size_t size) const override {
        if (!gpu_.deferred_.complete({contents}))
            failInput({}, "no prediction: the frame goes by results that take too long to work out on the "
                          "CPU. Try a smaller size");
        contents->memory.download(bytes, offset, size);
    }

    double deviceBytes() const { return static_cast<double>(desc().deviceBytes()); }
    DeferredWork::Handle contents;

private:
    // OpenGL's driver is slow at these. CUDA's and OpenCL's go at the memory's rate.
    double sim::Card::*clearRate() const {
        return gpu_.hasGlsl_ ? &sim::Card::clear : &sim::Card::memoryWrite;
    }
    double sim::Card::*copyRate() const { return gpu_.hasGlsl_ ? &sim::Card::copy : &sim::Card::memoryCopy; }

    void takeFrom(const Memory& other, bool whole, const std::function<void(Memory&, const Memory&)>& work) {
        const DeferredWork::Handle from = static_cast<const ModelMemory&>(other).contents;
        gpu_.deferred_.add({{from}, {contents}, whole, [work, from, to = contents] {
                                work(to->memory, from->memory);
                                return true;
                            }});
    }

    void write(bool whole, const std::function<void(Memory&)>& work) {
        gpu_.deferred_.add({{}, {contents}, whole, [work, own = contents] {
                                work(own->memory);
                                return true;
                            }});
        if (whole)
            gpu_.clock_.use({{contents->serial, deviceBytes()}});
    }

    ModelGpu& gpu_;
};

/// All that is needed to run a kernel later.
struct ModelGpu::Launch {
    Launch(const Pipeline& built, Bindings given)
        : pipeline(static_cast<const VirtualPipeline&>(built).shared_from_this()), bindings(std::move(given)),
          contents(pipeline->kernel.objects.size()) {
        for (Bindings::Block& block : bindings.blocks)
            take(block.name, block.memory);
        for (Bindings::Texture& texture : bindings.textures)
            take(texture.name, texture.memory);
    }

    void take(const std::string& name, Memory*& memory) {
        if (!memory)
            return;
        const DeferredWork::Handle own = static_cast<ModelMemory*>(memory)->contents;
        memory = &own->memory;
        const std::vector<sim::MemoryObject>& objects = pipeline->kernel.objects;
        if (const sim::MemoryObject* object = findNamed(objects, name)) {
            contents[object - objects.data()] = own;
            if (object->read)
                command.reads.insert(own);
            if (object->written)
                command.writes.insert(own);
        }
    }

    std::shared_ptr<const VirtualPipeline> pipeline;
    Bindings bindings;                          ///< With the host's memory.
    std::vector<DeferredWork::Handle> contents; ///< By the kernel's object.
    DeferredWork::Command command;
    Groups groups{};
};

ModelGpu::ModelGpu(sim::Card card) : card_(std::move(card)), info_(virtualGpuInfo()) {
    info_.name = card_.device;
    info_.software = false;
    info_.maxGroups.fill(UINT32_MAX);
    info_.units = static_cast<int>(std::min(card_.units, 1e6));
}

// As on GPUs, denormals are flushed at no cost, so HLSL gets no code for that.
Capabilities ModelGpu::capabilities() {
    return {
        .macros = macrosOf(info_), .glslVersion = info_.glslVersion, .flushesDenormals = [] { return true; }};
}

std::unique_ptr<Memory> ModelGpu::create(const ResourceDesc& desc, const std::string&) {
    return std::make_unique<ModelMemory>(desc, *this);
}

std::shared_ptr<const Pipeline> ModelGpu::build(const PipelineDesc& desc, Diagnostics& diagnostics) {
    hasGlsl_ |= !desc.module;
    return VirtualPipeline::build(desc, info_, diagnostics);
}

void ModelGpu::dispatch(const Pipeline& pipeline, const Bindings& bindings, const DispatchSize& grid) {
    launch(*static_cast<const VirtualPipeline&>(pipeline).forLaunch(bindings, grid), bindings, grid.groups,
           false);
}

void ModelGpu::dispatchIndirect(const Pipeline& pipeline, const Bindings& bindings, const Memory& counts,
                                std::size_t offset) {
    launch(pipeline, bindings, readGroups(counts, offset), true);
}

bool ModelGpu::runInFull(const std::function<void()>& work) {
    onProgress();
    virtualGpu_->watch(longestLaunchSeconds);
    work();
    return !virtualGpu_->takeStoppedLoop();
}

sim::Workload ModelGpu::sample(const Launch& launch, double effort) {
    onProgress();
    return sim::sampleWorkload(launch.pipeline->machineCode,
                               launch.pipeline->inputs(launch.bindings, launch.groups), card_, effort);
}

void ModelGpu::launch(const Pipeline& pipeline, const Bindings& bindings, const Groups& groups,
                      bool indirect) {
    Launch launch(pipeline, bindings);
    launch.groups = groups;
    sim::Workload workload;
    if (predicts) {
        DeferredWork::Handles steering;
        for (const sim::ObjectId object : launch.pipeline->machineCode->steering)
            if (launch.contents[object])
                steering.insert(launch.contents[object]);
        if (deferred_.complete(steering))
            workload =
                sample(launch, std::min(1.0, launchesAtFullEffort / static_cast<double>(clock_.tasks() + 1)));
        else
            workload.whyUnknown =
                "it goes by results of earlier passes that take too long to work out on the CPU";
    }
    ModelClock::Uses uses;
    for (std::size_t id = 0; id < launch.contents.size(); ++id)
        if (const DeferredWork::Handle& own = launch.contents[id]; own && id < workload.objects.size()) {
            clock_.recall(own->serial, workload.objects[id]);
            uses[own->serial] = std::max(uses[own->serial], workload.objects[id].footprint);
        } else if (own && !predicts) {
            uses[own->serial] = static_cast<double>(own->memory.desc().deviceBytes());
        }
    clock_.use(uses);

    DeferredWork::Command command = launch.command;
    command.run = [this, launch, knownSteps = workload.steps] {
        const sim::Workload estimate =
            knownSteps > 0 ? sim::Workload{.steps = knownSteps} : sample(launch, 0);
        if (!estimate.whyUnknown.empty() || estimate.steps > patience)
            return false;
        patience -= estimate.steps;
        return runInFull([&] { virtualGpu_->dispatch(*launch.pipeline, launch.bindings, {launch.groups}); });
    };
    if (!contains(groups, 0U))
        deferred_.add(std::move(command));
    workload.indirect = indirect;
    if (predicts)
        clock_.add(std::move(workload));
}

void ModelGpu::draw(const Pipeline& pipeline, const Bindings& bindings, const Draw& draw) {
    Launch launch(pipeline, bindings);
    Draw own = draw;
    DeferredWork::Command command = launch.command;
    for (Memory*& target : own.targets) {
        const DeferredWork::Handle contents = static_cast<ModelMemory*>(target)->contents;
        target = &contents->memory;
        command.writes.insert(contents);
    }
    command.run = [this, launch, own] {
        return runInFull([&] { virtualGpu_->draw(*launch.pipeline, launch.bindings, own); });
    };
    deferred_.add(std::move(command));
}

} // namespace gpulab
