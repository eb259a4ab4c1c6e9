#include "compiler/clang/ir/module.h"
#include "device/cuda/driver.h"
#include "device/cuda/ptx_guard.h"
#include "device/device.h"

#include <fmt/format.h>

#include <cstddef>
#include <utility>

namespace gpulab::cuda {
namespace {

constexpr Status outOfMemory = 2;

/// `action` continues "while ...".
void require(Status status, std::string_view action, const Location& where = {}) {
    // Only a new worker can use the card again, and the sanitizer then looks for the line.
    if (isFatal(status))
        std::abort();
    if (status != 0)
        throw Error(status == outOfMemory ? Fault::Input : Fault::Device, where,
                    fmt::format("CUDA failed while {}: {}", action, describe(status)));
}

Address addressOf(const void* host) {
    return reinterpret_cast<Address>(host);
}

void copyBytes(Address to, Address from, std::size_t bytes) {
    require(call("cuMemcpyAsync", to, from, bytes, nullptr), "copying");
}

class CardMemory final : public Memory {
public:
    CardMemory(const ResourceDesc& desc, const std::string& label) : Memory(desc) {
        require(call("cuMemAlloc_v2", &address, std::max<std::size_t>(size(), 1)), "making " + label);
    }
    ~CardMemory() override { call("cuMemFree_v2", address); }

    void upload(std::string_view bytes, std::size_t offset) override {
        require(call("cuMemcpy", address + offset, addressOf(bytes.data()), bytes.size()),
                "writing a buffer");
    }
    void download(char* bytes, std::size_t offset, std::size_t count) const override {
        require(call("cuMemcpy", addressOf(bytes), address + offset, count), "reading a buffer");
    }
    void clear(const std::string& element) override {
        if (element.find_first_not_of('\0') == std::string::npos)
            return zero(0, size());
        if (element.size() != 4 || desc().shape.header)
            return Memory::clear(element);
        require(call("cuMemsetD32Async", address, loadAs<std::uint32_t>(element.data()), size() / 4, nullptr),
                "clearing a buffer");
    }
    void zero(std::size_t offset, std::size_t count) override {
        require(call("cuMemsetD8Async", address + offset, std::uint8_t{0}, count, nullptr),
                "clearing a buffer");
    }
    void copyFrom(const Memory& other) override {
        copyBytes(address, static_cast<const CardMemory&>(other).address, std::min(size(), other.size()));
    }

    Address address = 0;
};

struct CardPipeline final : Pipeline {
    std::optional<Module> module;
};

class EventStopwatch final : public TimestampStopwatch {
public:
    ~EventStopwatch() override {
        for (Handle event : events_)
            call("cuEventDestroy_v2", event);
    }

private:
    void stamp(std::size_t index) override {
        while (events_.size() <= index)
            require(call("cuEventCreate", &events_.emplace_back(), 0U), "making a timer");
        call("cuEventRecord", events_[index], nullptr);
    }
    double secondsBetween(std::size_t first, std::size_t second) const override {
        float ms = 0;
        call("cuEventSynchronize", events_[second]);
        call("cuEventElapsedTime", &ms, events_[first], events_[second]);
        return ms / 1e3;
    }

    std::vector<Handle> events_;
};

class CudaDevice final : public Device {
public:
    explicit CudaDevice(std::unique_ptr<Context> context) : context_(std::move(context)) {
        guard_.zero(0, sizeof(GuardWords));
    }

    const DeviceInfo& info() const override { return context_->info(); }
    Capabilities capabilities() override {
        return {.macros = {{"GPULAB", "1"}}, .cudaArchitecture = context_->architecture()};
    }
    bool hasFormatOf(const ResourceDesc& desc) const override { return !desc.format; }

    std::unique_ptr<Memory> create(const ResourceDesc& desc, const std::string& label) override {
        return std::make_unique<CardMemory>(desc, label);
    }

    std::shared_ptr<const Pipeline> build(const PipelineDesc& desc, Diagnostics& diagnostics) override {
        const auto pipeline = std::make_shared<CardPipeline>();
        try {
            pipeline->module.emplace(desc.guard ? withPtxGuard(desc.ptx, guard_.address, pipeline->loops)
                                                : desc.ptx,
                                     desc.stages.at(0).code.file);
        } catch (const Error& error) {
            addUnique(diagnostics, error.diagnostics());
            return nullptr;
        }
        return pipeline;
    }

    void dispatch(const Pipeline& pipeline, const Bindings& bindings, const DispatchSize& grid) override {
        if (contains(grid.groups, 0U))
            return;
        const Module& module = *static_cast<const CardPipeline&>(pipeline).module;
        const EntryPoint& entry = *grid.entry;
        if (!pipeline.loops.empty())
            setGuardWord(offsetof(GuardWords, tag), bindings.tag);
        moveVariables(module, entry, bindings, true);
        launchWithArguments(module.function(entry.symbol), bindings, grid);
        moveVariables(module, entry, bindings, false);
    }

    Stopwatch& stopwatch() override { return stopwatch_; }
    void finish() override {
        if (const Status status = call("cuCtxSynchronize"))
            failure_ = status;
    }
    void check(std::string_view action, const Location& where) override {
        require(std::exchange(failure_, 0), action, where);
    }

    void watch(double seconds) override {
        if (const auto ms = static_cast<std::uint32_t>(std::min(seconds * 1e3, 2e9));
            std::exchange(limitMs_, ms) != ms)
            setGuardWord(offsetof(GuardWords, limitMs), ms);
    }
    void stopWatching() override {}
    bool hasStoppedLoop() const override { return false; }
    std::optional<StoppedLoop> takeStoppedLoop() override {
        GuardWords words;
        call("cuMemcpy", addressOf(&words), guard_.address, sizeof words);
        if (words.stoppedLoop == 0)
            return std::nullopt;
        setGuardWord(offsetof(GuardWords, stoppedLoop), 0);
        return StoppedLoop{words.stoppedTag, words.stoppedLoop};
    }

private:
    void setGuardWord(std::size_t offset, std::uint32_t value) const {
        call("cuMemsetD32Async", guard_.address + offset, value, std::size_t{1}, nullptr);
    }

    /// A variable lies in the module, so what is bound to it goes there before the launch, and back after it.
    static void moveVariables(const Module& module, const EntryPoint& entry, const Bindings& bindings,
                              bool isBefore) {
        for (const KernelVariable& variable : entry.variables) {
            const Bindings::Block& block = *findNamed(bindings.blocks, variable.name);
            const Address own = module.variable(variable.symbol);
            const Address bound = block.memory ? static_cast<CardMemory*>(block.memory)->address
                                               : addressOf(block.constants.data());
            if (own != 0 && (isBefore || (block.memory && variable.writable)))
                copyBytes(isBefore ? own : bound, isBefore ? bound : own, variable.layout.size);
        }
    }

    static void launchWithArguments(Handle function, const Bindings& bindings, const DispatchSize& grid) {
        const EntryPoint& entry = *grid.entry;
        Names parameters;
        for (const EntryPoint::Parameter& parameter : entry.parameters)
            parameters.emplace_back(parameter.layout.size, '\0');
        unsigned sharedBytes = 0;
        for (const KernelArgument& argument : entry.arguments) {
            const Bindings::Block* block = findNamed(bindings.blocks, argument.name);
            if (!argument.parameter) {
                sharedBytes = static_cast<unsigned>(block->localBytes);
                continue;
            }
            std::string& bytes = parameters[*argument.parameter];
            if (!block)
                bytesOf(*findNamed(bindings.uniforms, argument.name))
                    .copy(&bytes[argument.offset], bytes.size() - argument.offset);
            else if (block->memory)
                storeAs(&bytes[argument.offset],
                        static_cast<CardMemory*>(block->memory)->address + block->offset);
        }
        std::vector<void*> arguments;
        for (std::string& bytes : parameters)
            arguments.push_back(bytes.data());
        std::array<unsigned, 3> groups{}, groupSize{};
        std::ranges::copy(grid.groups, groups.begin());
        std::ranges::copy(grid.groupSize, groupSize.begin());
        if (const Status status = launch(function, groups, groupSize, sharedBytes, arguments.data());
            isFatal(status))
            require(status, "running a kernel");
        else if (status != 0)
            failInput({},
                      fmt::format("the card cannot run the kernel {} in groups of {} x {} x {}: {}",
                                  entry.name, groupSize[0], groupSize[1], groupSize[2], describe(status)));
    }

    std::unique_ptr<Context> context_;
    CardMemory guard_{wordBuffer(sizeof(GuardWords)), "the loop guard's memory"};
    EventStopwatch stopwatch_;
    std::uint32_t limitMs_ = 0;
    Status failure_ = 0;
};

} // namespace
} // namespace gpulab::cuda

namespace gpulab {

std::unique_ptr<Device> openCuda(const std::string& wanted) {
    std::unique_ptr<cuda::Context> context = cuda::Context::open(wanted);
    return context ? std::make_unique<cuda::CudaDevice>(std::move(context)) : nullptr;
}

} // namespace gpulab
