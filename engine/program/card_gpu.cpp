#include "device/cuda/driver.h"
#include "program/gpu.h"

namespace gpulab::program {
namespace {

using cuda::call;

cudaError_t errorOf(cuda::Status status) {
    return static_cast<cudaError_t>(status);
}

class CardGpu final : public Gpu {
public:
    explicit CardGpu(std::unique_ptr<cuda::Context> context) : context_(std::move(context)) {}

    std::string name() const override { return context_->info().name; }
    std::size_t memoryBytes() const override { return context_->info().ownMemoryBytes; }
    int architecture() const override { return context_->architecture(); }
    int attribute(cudaDeviceAttr which) const override {
        // gpulab has no calls for these, so a program that asks first can do without.
        return which == cudaDevAttrCooperativeLaunch || which == cudaDevAttrMemoryPoolsSupported
                   ? 0
                   : context_->attribute(which);
    }

    Address allocate(std::size_t bytes, MemoryKind kind, void* host) override {
        constexpr unsigned portableAndMapped = 3;
        auto address = reinterpret_cast<Address>(host);
        const cuda::Status status =
            kind == MemoryKind::Managed      ? onCard("cuMemAllocManaged", &address, bytes, 1U)
            : kind == MemoryKind::Pinned     ? onCard("cuMemHostAlloc", &address, bytes, portableAndMapped)
            : kind == MemoryKind::Registered ? onCard("cuMemHostRegister_v2", host, bytes, portableAndMapped)
                                             : onCard("cuMemAlloc_v2", &address, bytes);
        return status == 0 ? address : 0;
    }
    void release(const Allocation& allocation) override {
        onCard(allocation.kind == MemoryKind::Pinned       ? "cuMemFreeHost"
               : allocation.kind == MemoryKind::Registered ? "cuMemHostUnregister"
                                                           : "cuMemFree_v2",
               allocation.address);
    }
    Address addressOf(const Unit& unit, const ir::Global& variable) override {
        return moduleOf(unit).variable(variable.symbol);
    }
    cudaError_t copy(Address to, Address from, std::size_t bytes) override {
        return errorOf(onCard("cuMemcpy", to, from, bytes));
    }
    cudaError_t fill(Address to, int byte, std::size_t bytes) override {
        return errorOf(onCard("cuMemsetD8_v2", to, static_cast<std::uint8_t>(byte), bytes));
    }

    cudaError_t launch(const Launch& launch) override {
        Names parameters = launch.parameters;
        std::vector<void*> arguments;
        for (std::string& bytes : parameters)
            arguments.push_back(bytes.data());
        return errorOf(cuda::launch(moduleOf(launch.unit).function(launch.entry.symbol), launch.groups,
                                    launch.groupSize, static_cast<unsigned>(launch.sharedBytes),
                                    arguments.data()));
    }
    int residentGroups(const Unit& unit, const EntryPoint& entry, int threads,
                       std::size_t sharedBytes) override {
        int groups = 0;
        call("cuOccupancyMaxActiveBlocksPerMultiprocessor", &groups, moduleOf(unit).function(entry.symbol),
             threads, sharedBytes);
        return groups;
    }
    cudaError_t finish() override { return errorOf(onCard("cuCtxSynchronize")); }

    std::size_t mark() override {
        onCard("cuEventCreate", &events_.emplace_back(), 0U);
        call("cuEventRecord", events_.back(), nullptr);
        return events_.size() - 1;
    }
    double msBetween(std::size_t first, std::size_t second) override {
        float ms = 0;
        finish();
        call("cuEventElapsedTime", &ms, events_.at(first), events_.at(second));
        return ms;
    }

private:
    /// Any of the program's threads may be the caller.
    template <class... Arguments>
    cuda::Status onCard(const char* name, Arguments... arguments) const {
        context_->makeCurrent();
        return call(name, arguments...);
    }

    const cuda::Module& moduleOf(const Unit& unit) {
        context_->makeCurrent();
        return modules_.try_emplace(&unit, unit.ptx, unit.module->source.file).first->second;
    }

    std::unique_ptr<cuda::Context> context_;
    std::map<const Unit*, cuda::Module> modules_;
    std::vector<cuda::Handle> events_;
};

} // namespace

std::unique_ptr<Gpu> openCard(const std::string& wanted) {
    std::unique_ptr<cuda::Context> context = cuda::Context::open(wanted);
    return context ? std::make_unique<CardGpu>(std::move(context)) : nullptr;
}

} // namespace gpulab::program
