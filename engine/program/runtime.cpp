#include "program/runtime.h"

#include "compiler/clang/ir/entries.h"

#include <fmt/format.h>

namespace gpulab::program {
namespace {

Address addressOfPointer(const void* pointer) {
    return reinterpret_cast<Address>(pointer);
}

} // namespace

void Runtime::addKernel(std::size_t unit, const void* stub, const std::string& symbol) {
    const Unit& own = units_.at(unit);
    const auto entry = std::ranges::find(own.entries, symbol, &EntryPoint::symbol);
    if (const auto most = static_cast<std::size_t>(gpu.attribute(cudaDevAttrMaxSharedMemoryPerBlock));
        entry != own.entries.end())
        kernels_.try_emplace(stub, Kernel{&own, &*entry, most - std::min(most, entry->ownLocalBytes)});
}

void Runtime::addVariable(std::size_t unit, void* shadow, const std::string& symbol) {
    const Unit& own = units_.at(unit);
    const auto global = own.module->globals.find(symbol);
    if (global == own.module->globals.end())
        return;
    variables_.push_back({&own, &global->second, shadow});
    if (const std::optional<std::string> initial = ir::initialBytes(global->second);
        initial && global->second.isManaged)
        initial->copy(static_cast<char*>(shadow), initial->size());
}

Address Runtime::addressOf(Variable& variable) {
    if (variable.address == 0 && (variable.address = gpu.addressOf(*variable.unit, *variable.global)) != 0)
        allocations.add(variable.address, variable.global->type->size, MemoryKind::Variable);
    return variable.address;
}

const Allocation* Runtime::variable(const void* shadow) {
    const auto found = std::ranges::find(variables_, shadow, &Variable::shadow);
    if (found != variables_.end() && addressOf(*found) != 0)
        return allocations.find(found->address);
    reporter.tellOfCall("this is no __device__ or __constant__ variable. Give the variable itself, not its "
                        "address or its name in quotes");
    return nullptr;
}

cudaError_t Runtime::allocate(void** pointer, std::size_t bytes, MemoryKind kind) {
    if (!pointer)
        return cudaErrorInvalidValue;
    const Address address =
        bytes == 0 ? 0 : gpu.allocate(bytes, kind, kind == MemoryKind::Registered ? *pointer : nullptr);
    if (address != 0)
        allocations.add(address, bytes, kind);
    *pointer = std::bit_cast<void*>(address);
    return address != 0 || bytes == 0 ? cudaSuccess : cudaErrorMemoryAllocation;
}

cudaError_t Runtime::release(void* pointer, std::initializer_list<MemoryKind> kinds, const char* call) {
    if (!pointer)
        return cudaSuccess;
    Allocation* allocation = allocations.find(addressOfPointer(pointer));
    const std::string fault = !allocation           ? "points to no allocation of CUDA's"
                              : allocation->freedAt ? "was freed already" + reporter.at(*allocation->freedAt)
                              : allocation->address != addressOfPointer(pointer)
                                  ? "is not the start of its allocation"
                              : !contains(kinds, allocation->kind)
                                  ? "is to another kind of memory, made" + reporter.at(allocation->madeAt)
                                  : "";
    if (!fault.empty()) {
        reporter.tellOfCall(fmt::format("the pointer given to {} {}", call, fault));
        return cudaErrorInvalidValue;
    }
    const cudaError_t error = gpu.finish();
    gpu.release(*allocation);
    allocation->freedAt = platform::callStack();
    return error;
}

bool Runtime::checkRange(const char* call, const char* verb, const void* pointer, std::size_t bytes,
                         bool mustBeDevice) {
    const Allocation* allocation = allocations.find(addressOfPointer(pointer));
    // The host may since have got the same addresses from malloc.
    if (allocation && allocation->kind == MemoryKind::Registered && !mustBeDevice)
        allocation = nullptr;
    const Address offset = allocation ? addressOfPointer(pointer) - allocation->address : 0;
    std::string fault;
    if (!pointer)
        fault = "through a null pointer";
    else if (!allocation && mustBeDevice)
        fault = "the device's memory, but that pointer is the host's. The destination comes first";
    else if (allocation && allocation->freedAt &&
             (mustBeDevice || allocation->kind != MemoryKind::Pinned || gpu.architecture() == 0))
        fault = "memory that was freed" + reporter.at(*allocation->freedAt);
    else if (allocation && !allocation->freedAt &&
             (offset > allocation->size || bytes > allocation->size - offset))
        fault =
            fmt::format("past an allocation: {} bytes{}, of the {} that it got{}", formatCount(bytes),
                        offset == 0 ? "" : fmt::format(" from byte {}", static_cast<std::int64_t>(offset)),
                        formatCount(allocation->size),
                        allocation->kind == MemoryKind::Variable ? "" : reporter.at(allocation->madeAt));
    if (!fault.empty())
        reporter.tellOfCall(fmt::format("{} {} {}", call, verb, fault));
    return fault.empty();
}

cudaError_t Runtime::copy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
    if (kind > cudaMemcpyDefault)
        return cudaErrorInvalidMemcpyDirection;
    if (bytes == 0)
        return cudaSuccess;
    if (!checkRange("cudaMemcpy", "writes", to, bytes,
                    kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice) ||
        !checkRange("cudaMemcpy", "reads", from, bytes,
                    kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice))
        return cudaErrorInvalidValue;
    return gpu.copy(addressOfPointer(to), addressOfPointer(from), bytes);
}

cudaError_t Runtime::fill(void* to, int byte, std::size_t bytes) {
    return bytes == 0                                            ? cudaSuccess
           : checkRange("cudaMemset", "writes", to, bytes, true) ? gpu.fill(addressOfPointer(to), byte, bytes)
                                                                 : cudaErrorInvalidValue;
}

cudaError_t Runtime::allowSharedBytes(const void* stub, int bytes) {
    const auto kernel = kernels_.find(stub);
    if (kernel == kernels_.end())
        return cudaErrorInvalidDeviceFunction;
    if (bytes < 0 || bytes + kernel->second.entry->ownLocalBytes >
                         static_cast<std::size_t>(gpu.attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin)))
        return cudaErrorInvalidValue;
    kernel->second.allowedSharedBytes = bytes;
    return cudaSuccess;
}

cudaError_t Runtime::residentGroups(int* groups, const void* stub, int threads, std::size_t sharedBytes) {
    const auto kernel = kernels_.find(stub);
    if (kernel == kernels_.end() || threads < 1)
        return kernel == kernels_.end() ? cudaErrorInvalidDeviceFunction : cudaErrorInvalidValue;
    *groups = gpu.residentGroups(*kernel->second.unit, *kernel->second.entry, threads, sharedBytes);
    return cudaSuccess;
}

std::string Runtime::faultOfShape(const Kernel& kernel, dim3 grid, dim3 block,
                                  std::size_t sharedBytes) const {
    const std::uint64_t threads = std::uint64_t{block.x} * block.y * block.z;
    if (threads == 0 || threads > 1024 || block.z > 64)
        return fmt::format(
            "its blocks have {} x {} x {} threads, and may have 1 to 1,024, with at most 64 along z", block.x,
            block.y, block.z);
    if (std::min({grid.x, grid.y, grid.z}) == 0 || grid.x > INT32_MAX ||
        std::max(grid.y, grid.z) > UINT16_MAX)
        return fmt::format("its grid has {} x {} x {} blocks, and may have 1 x 1 x 1 to {} x {} x {}", grid.x,
                           grid.y, grid.z, INT32_MAX, UINT16_MAX, UINT16_MAX);
    if (sharedBytes > kernel.allowedSharedBytes ||
        kernel.entry->ownLocalBytes >
            static_cast<std::size_t>(gpu.attribute(cudaDevAttrMaxSharedMemoryPerBlock)))
        return fmt::format("a block needs {} bytes of shared memory. More than 48 KiB must be dynamic, and "
                           "allowed by cudaFuncSetAttribute",
                           formatCount(sharedBytes + kernel.entry->ownLocalBytes));
    return "";
}

cudaError_t Runtime::launch(const void* stub, dim3 grid, dim3 block, void** arguments,
                            std::size_t sharedBytes) {
    const auto found = kernels_.find(stub);
    if (found == kernels_.end())
        return cudaErrorInvalidDeviceFunction;
    const Kernel& kernel = found->second;
    if (const std::string fault = faultOfShape(kernel, grid, block, sharedBytes); !fault.empty()) {
        reporter.tellOfCall(fmt::format("{} is not launched: {}", kernel.entry->name, fault));
        return fault.starts_with("its") ? cudaErrorInvalidConfiguration : cudaErrorInvalidValue;
    }
    Launch launch{
        *kernel.unit, *kernel.entry, {grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, sharedBytes};
    for (const EntryPoint::Parameter& parameter : kernel.entry->parameters)
        launch.parameters.emplace_back(static_cast<const char*>(arguments[launch.parameters.size()]),
                                       parameter.layout.size);
    for (const KernelVariable& used : kernel.entry->variables) {
        auto own = std::ranges::find_if(variables_, [&](const Variable& each) {
            return each.unit == kernel.unit && each.global->symbol == used.symbol;
        });
        if (own == variables_.end()) // A `static` inside a function.
            own = variables_.insert(own, {kernel.unit, &kernel.unit->module->globals.at(used.symbol)});
        if (addressOf(*own) != 0)
            launch.variables[used.name] = own->address;
    }
    // The host has a copy of its own of a managed variable.
    const auto moveManaged = [&](bool isBefore) {
        for (const Variable& each : variables_)
            if (const Address own = addressOfPointer(each.shadow);
                each.global->isManaged && each.address != 0)
                gpu.copy(isBefore ? each.address : own, isBefore ? own : each.address,
                         each.global->type->size);
    };
    moveManaged(true);
    if (recorder_)
        recorder_->beforeLaunch(launch);
    const cudaError_t error = gpu.launch(launch);
    if (recorder_)
        recorder_->afterLaunch();
    moveManaged(false);
    return error;
}

} // namespace gpulab::program
