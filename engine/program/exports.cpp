// The functions that a program's library finds in gpulab's own executable.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
#include "base/half.h"
#include "program/runtime.h"
#include <utility>

using gpulab::program::Address;
using gpulab::program::Allocation;
using gpulab::program::MemoryKind;
using gpulab::program::Runtime;

struct CUevent_st {
    bool keepsTime = true;
    std::optional<std::size_t> mark;
};

namespace {

Runtime* servingRuntime = nullptr;
thread_local cudaError_t lastError = cudaSuccess;

struct Configuration {
    dim3 grid, block;
    std::size_t sharedBytes = 0;
    cudaStream_t stream = nullptr;
};
/// Never destroyed, since a destructor of the program's may launch.
thread_local auto& configurations = *new std::vector<Configuration>;

/// What gpulab cannot do ends the program, since that would go on with wrong results.
template <class Call>
cudaError_t served(Call call) {
    Runtime& runtime = *servingRuntime;
    const std::lock_guard lock(runtime.lock);
    try {
        const cudaError_t error = call(runtime);
        return error == cudaSuccess ? error : lastError = error;
    } catch (const gpulab::Error& error) {
        for (const gpulab::Diagnostic& each : error.diagnostics())
            runtime.reporter.tell(each);
        std::exit(static_cast<int>(error.fault()));
    }
}

template <class T>
cudaError_t give(T* to, std::type_identity_t<T> value) {
    if (!to)
        return lastError = cudaErrorInvalidValue;
    *to = value;
    return cudaSuccess;
}

/// clang wraps the text that `buildProgram` gave it.
std::size_t unitOf(void** handle) {
    struct Wrapper {
        int magic, version;
        const char* text;
    };
    return std::stoul(reinterpret_cast<const Wrapper*>(handle)->text);
}

} // namespace

void gpulab::program::serveCalls(Runtime& runtime) {
    servingRuntime = &runtime;
}

extern "C" {

void** __cudaRegisterFatBinary(void* wrapper) {
    return static_cast<void**>(wrapper);
}
void __cudaRegisterFatBinaryEnd(void**) {}
void __cudaUnregisterFatBinary(void**) {}

void __cudaRegisterFunction(void** handle, const void* stub, const char* symbol) {
    servingRuntime->addKernel(unitOf(handle), stub, symbol);
}

void __cudaRegisterVar(void** handle, void* shadow, const char* symbol) {
    servingRuntime->addVariable(unitOf(handle), shadow, symbol);
}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes, cudaStream_t stream) {
    configurations.push_back({grid, block, sharedBytes, stream});
    return 0;
}

unsigned __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* sharedBytes, cudaStream_t* stream) {
    const Configuration last = configurations.back();
    configurations.pop_back();
    std::tie(*grid, *block, *sharedBytes, *stream) =
        std::tie(last.grid, last.block, last.sharedBytes, last.stream);
    return 0;
}

unsigned short __cudaFloatToHalf(float x) {
    return gpulab::toHalf(x);
}

float __cudaHalfToFloat(unsigned short bits) {
    return gpulab::fromHalf(bits);
}

#define GPULAB_NAME(name, number, text) {name, #name},
#define GPULAB_TEXT(name, number, text) {name, text},

const char* cudaGetErrorName(cudaError_t error) {
    static const std::map<cudaError_t, const char*> names{GPULAB_CUDA_ERRORS(GPULAB_NAME)};
    return names.contains(error) ? names.at(error) : "cudaErrorUnknown";
}

const char* cudaGetErrorString(cudaError_t error) {
    static const std::map<cudaError_t, const char*> texts{GPULAB_CUDA_ERRORS(GPULAB_TEXT)};
    return texts.contains(error) ? texts.at(error) : "unrecognized error code";
}

cudaError_t cudaGetLastError() {
    return std::exchange(lastError, cudaSuccess);
}

cudaError_t cudaPeekAtLastError() {
    return lastError;
}

cudaError_t cudaDeviceSynchronize() {
    return served([](Runtime& runtime) { return runtime.gpu.finish(); });
}

cudaError_t cudaDeviceReset() {
    return served([](Runtime& runtime) {
        runtime.gpu.finish();
        for (const Allocation* each : runtime.allocations.live())
            if (each->kind != MemoryKind::Variable)
                runtime.release(std::bit_cast<void*>(each->address), {each->kind}, "cudaDeviceReset");
        return cudaSuccess;
    });
}

cudaError_t cudaSetDevice(int device) {
    return device == 0 ? cudaSuccess : lastError = cudaErrorInvalidDevice;
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
    return served([&](Runtime& runtime) {
        return device != 0 ? cudaErrorInvalidDevice : give(value, runtime.gpu.attribute(attribute));
    });
}

#define GPULAB_PROPERTY(member, name, number) all.member = runtime.gpu.attribute(cudaDevAttr##name);
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
    return served([&](Runtime& runtime) {
        cudaDeviceProp all{.totalGlobalMem = runtime.gpu.memoryBytes()};
        runtime.gpu.name().copy(all.name, sizeof all.name - 1);
        GPULAB_CUDA_PROPERTIES(GPULAB_PROPERTY)
        return device != 0 ? cudaErrorInvalidDevice : give(properties, all);
    });
}

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
    return served([&](Runtime& runtime) { return runtime.allocate(pointer, bytes, MemoryKind::Device); });
}

cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned) {
    return served([&](Runtime& runtime) { return runtime.allocate(pointer, bytes, MemoryKind::Managed); });
}

cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned) {
    return served([&](Runtime& runtime) { return runtime.allocate(pointer, bytes, MemoryKind::Pinned); });
}

cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned) {
    return served(
        [&](Runtime& runtime) { return runtime.allocate(&pointer, bytes, MemoryKind::Registered); });
}

cudaError_t cudaFree(void* pointer) {
    return served([&](Runtime& runtime) {
        return runtime.release(pointer, {MemoryKind::Device, MemoryKind::Managed}, "cudaFree");
    });
}

cudaError_t cudaFreeHost(void* pointer) {
    return served(
        [&](Runtime& runtime) { return runtime.release(pointer, {MemoryKind::Pinned}, "cudaFreeHost"); });
}

cudaError_t cudaHostUnregister(void* pointer) {
    return served([&](Runtime& runtime) {
        return runtime.release(pointer, {MemoryKind::Registered}, "cudaHostUnregister");
    });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
    return served([&](Runtime& runtime) {
        const Allocation* allocation = runtime.allocations.find(reinterpret_cast<Address>(pointer));
        const cudaMemoryType type =
            !allocation || allocation->freedAt        ? cudaMemoryTypeUnregistered
            : allocation->kind == MemoryKind::Managed ? cudaMemoryTypeManaged
            : allocation->kind == MemoryKind::Pinned || allocation->kind == MemoryKind::Registered
                ? cudaMemoryTypeHost
                : cudaMemoryTypeDevice;
        void* const own = const_cast<void*>(pointer);
        return give(attributes, {type, 0, type == cudaMemoryTypeUnregistered ? nullptr : own,
                                 type == cudaMemoryTypeDevice ? nullptr : own});
    });
}

cudaError_t cudaHostGetDevicePointer(void** device, void* host, unsigned) {
    cudaPointerAttributes attributes{};
    cudaPointerGetAttributes(&attributes, host);
    return attributes.type == cudaMemoryTypeHost ? give(device, host) : lastError = cudaErrorInvalidValue;
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
    return served([&](Runtime& runtime) {
        std::size_t rest = runtime.gpu.memoryBytes();
        give(total, rest);
        for (const Allocation* each : runtime.allocations.live())
            rest -= std::min(rest, each->size);
        return give(free, rest);
    });
}

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
    return served([&](Runtime& runtime) { return runtime.copy(to, from, bytes, kind); });
}

cudaError_t cudaMemset(void* to, int byte, size_t bytes) {
    return served([&](Runtime& runtime) { return runtime.fill(to, byte, bytes); });
}

cudaError_t cudaGetSymbolAddress(void** address, const void* symbol) {
    return served([&](Runtime& runtime) {
        const Allocation* variable = runtime.variable(symbol);
        return variable ? give(address, std::bit_cast<void*>(variable->address)) : cudaErrorInvalidSymbol;
    });
}

cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol) {
    return served([&](Runtime& runtime) {
        const Allocation* variable = runtime.variable(symbol);
        return variable ? give(bytes, variable->size) : cudaErrorInvalidSymbol;
    });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
    return event ? give(event, new CUevent_st{(flags & cudaEventDisableTiming) == 0})
                 : lastError = cudaErrorInvalidValue;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t) {
    return served([&](Runtime& runtime) {
        if (event && event->keepsTime)
            event->mark = runtime.gpu.mark();
        return event ? cudaSuccess : cudaErrorInvalidResourceHandle;
    });
}

cudaError_t cudaEventElapsedTime(float* ms, cudaEvent_t start, cudaEvent_t end) {
    return served([&](Runtime& runtime) {
        return start && end && start->mark && end->mark
                   ? give(ms, static_cast<float>(runtime.gpu.msBetween(*start->mark, *end->mark)))
                   : cudaErrorInvalidResourceHandle;
    });
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
    delete event;
    return cudaSuccess;
}

cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value) {
    return served([&](Runtime& runtime) {
        return attribute == cudaFuncAttributeMaxDynamicSharedMemorySize
                   ? runtime.allowSharedBytes(kernel, value)
                   : cudaSuccess;
    });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel, int threads,
                                                          size_t sharedBytes) {
    return served(
        [&](Runtime& runtime) { return runtime.residentGroups(blocks, kernel, threads, sharedBytes); });
}

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t sharedBytes,
                             cudaStream_t) {
    return served(
        [&](Runtime& runtime) { return runtime.launch(kernel, grid, block, arguments, sharedBytes); });
}

} // extern "C"
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
