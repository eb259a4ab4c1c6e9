// The part of CUDA's runtime API that gpulab has. engine/program defines it, and includes this file too.
#pragma once

#include <stddef.h>

#define __CUDA_RUNTIME_H__
#define __DRIVER_TYPES_H__
#define CUDART_VERSION 12000
#define CUDA_VERSION 12000
#define CUDART_CB

#define GPULAB_CUDA_ERRORS(X) \
    X(cudaSuccess, 0, "no error") \
    X(cudaErrorInvalidValue, 1, "invalid argument") \
    X(cudaErrorMemoryAllocation, 2, "out of memory") \
    X(cudaErrorInitializationError, 3, "initialization error") \
    X(cudaErrorInvalidConfiguration, 9, "invalid configuration argument") \
    X(cudaErrorInvalidPitchValue, 12, "invalid pitch argument") \
    X(cudaErrorInvalidSymbol, 13, "invalid device symbol") \
    X(cudaErrorInvalidDevicePointer, 17, "invalid device pointer") \
    X(cudaErrorInvalidMemcpyDirection, 21, "invalid copy direction for memcpy") \
    X(cudaErrorInsufficientDriver, 35, "the driver is too old") \
    X(cudaErrorInvalidDeviceFunction, 98, "invalid device function") \
    X(cudaErrorNoDevice, 100, "no CUDA-capable device is detected") \
    X(cudaErrorInvalidDevice, 101, "invalid device ordinal") \
    X(cudaErrorInvalidResourceHandle, 400, "invalid resource handle") \
    X(cudaErrorNotReady, 600, "device not ready") \
    X(cudaErrorIllegalAddress, 700, "an illegal memory access was encountered") \
    X(cudaErrorLaunchOutOfResources, 701, "too many resources requested for launch") \
    X(cudaErrorLaunchTimeout, 702, "the launch timed out and was terminated") \
    X(cudaErrorAssert, 710, "device-side assert triggered") \
    X(cudaErrorMisalignedAddress, 716, "misaligned address") \
    X(cudaErrorLaunchFailure, 719, "unspecified launch failure") \
    X(cudaErrorNotSupported, 801, "operation not supported") \
    X(cudaErrorUnknown, 999, "unknown error")
#define GPULAB_CUDA_ENUMERATOR(name, number, text) name = number,
typedef enum cudaError { GPULAB_CUDA_ERRORS(GPULAB_CUDA_ENUMERATOR) } cudaError_t;

enum cudaMemcpyKind {
    cudaMemcpyHostToHost, cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost, cudaMemcpyDeviceToDevice, cudaMemcpyDefault
};
enum cudaComputeMode {
    cudaComputeModeDefault, cudaComputeModeExclusive, cudaComputeModeProhibited, cudaComputeModeExclusiveProcess
};
enum cudaMemoryType { cudaMemoryTypeUnregistered, cudaMemoryTypeHost, cudaMemoryTypeDevice, cudaMemoryTypeManaged };
enum cudaFuncCache { cudaFuncCachePreferNone, cudaFuncCachePreferShared, cudaFuncCachePreferL1, cudaFuncCachePreferEqual };
enum cudaFuncAttribute { cudaFuncAttributeMaxDynamicSharedMemorySize = 8, cudaFuncAttributePreferredSharedMemoryCarveout };
enum cudaLimit { cudaLimitStackSize, cudaLimitPrintfFifoSize, cudaLimitMallocHeapSize };
enum cudaMemoryAdvise {
    cudaMemAdviseSetReadMostly = 1, cudaMemAdviseUnsetReadMostly, cudaMemAdviseSetPreferredLocation,
    cudaMemAdviseUnsetPreferredLocation, cudaMemAdviseSetAccessedBy, cudaMemAdviseUnsetAccessedBy
};
enum {
    cudaCpuDeviceId = -1,
    cudaHostAllocDefault = 0, cudaHostAllocPortable = 1, cudaHostAllocMapped = 2, cudaHostAllocWriteCombined = 4,
    cudaHostRegisterDefault = 0, cudaHostRegisterPortable = 1, cudaHostRegisterMapped = 2,
    cudaMemAttachGlobal = 1, cudaMemAttachHost = 2, cudaMemAttachSingle = 4,
    cudaStreamDefault = 0, cudaStreamNonBlocking = 1,
    cudaEventDefault = 0, cudaEventBlockingSync = 1, cudaEventDisableTiming = 2,
    cudaDeviceScheduleAuto = 0, cudaDeviceScheduleSpin = 1, cudaDeviceScheduleYield = 2,
    cudaDeviceScheduleBlockingSync = 4, cudaDeviceBlockingSync = 4, cudaDeviceMapHost = 8,
    cudaSharedmemCarveoutMaxShared = 100
};

// Each property with its attribute, and that one's number, which the driver API shares.
#define GPULAB_CUDA_PROPERTIES(X) \
    X(maxThreadsPerBlock, MaxThreadsPerBlock, 1) \
    X(maxThreadsDim[0], MaxBlockDimX, 2) X(maxThreadsDim[1], MaxBlockDimY, 3) X(maxThreadsDim[2], MaxBlockDimZ, 4) \
    X(maxGridSize[0], MaxGridDimX, 5) X(maxGridSize[1], MaxGridDimY, 6) X(maxGridSize[2], MaxGridDimZ, 7) \
    X(sharedMemPerBlock, MaxSharedMemoryPerBlock, 8) X(totalConstMem, TotalConstantMemory, 9) \
    X(warpSize, WarpSize, 10) X(memPitch, MaxPitch, 11) X(regsPerBlock, MaxRegistersPerBlock, 12) \
    X(clockRate, ClockRate, 13) X(textureAlignment, TextureAlignment, 14) X(deviceOverlap, GpuOverlap, 15) \
    X(multiProcessorCount, MultiProcessorCount, 16) X(kernelExecTimeoutEnabled, KernelExecTimeout, 17) \
    X(integrated, Integrated, 18) X(canMapHostMemory, CanMapHostMemory, 19) X(computeMode, ComputeMode, 20) \
    X(concurrentKernels, ConcurrentKernels, 31) X(ECCEnabled, EccEnabled, 32) X(pciBusID, PciBusId, 33) \
    X(pciDeviceID, PciDeviceId, 34) X(tccDriver, TccDriver, 35) X(memoryClockRate, MemoryClockRate, 36) \
    X(memoryBusWidth, GlobalMemoryBusWidth, 37) X(l2CacheSize, L2CacheSize, 38) \
    X(maxThreadsPerMultiProcessor, MaxThreadsPerMultiProcessor, 39) X(asyncEngineCount, AsyncEngineCount, 40) \
    X(unifiedAddressing, UnifiedAddressing, 41) X(pciDomainID, PciDomainId, 50) \
    X(major, ComputeCapabilityMajor, 75) X(minor, ComputeCapabilityMinor, 76) \
    X(streamPrioritiesSupported, StreamPrioritiesSupported, 78) \
    X(sharedMemPerMultiprocessor, MaxSharedMemoryPerMultiprocessor, 81) \
    X(regsPerMultiprocessor, MaxRegistersPerMultiprocessor, 82) X(managedMemory, ManagedMemory, 83) \
    X(pageableMemoryAccess, PageableMemoryAccess, 88) X(concurrentManagedAccess, ConcurrentManagedAccess, 89) \
    X(cooperativeLaunch, CooperativeLaunch, 95) X(sharedMemPerBlockOptin, MaxSharedMemoryPerBlockOptin, 97) \
    X(maxBlocksPerMultiProcessor, MaxBlocksPerMultiprocessor, 106) X(memoryPoolsSupported, MemoryPoolsSupported, 115)
#define GPULAB_CUDA_ATTRIBUTE(member, name, number) cudaDevAttr##name = number,
enum cudaDeviceAttr { GPULAB_CUDA_PROPERTIES(GPULAB_CUDA_ATTRIBUTE) };

struct cudaDeviceProp {
    char name[256];
    size_t totalGlobalMem, sharedMemPerBlock, totalConstMem, memPitch, textureAlignment;
    size_t sharedMemPerMultiprocessor, sharedMemPerBlockOptin;
    int maxThreadsDim[3], maxGridSize[3], maxThreadsPerBlock, warpSize, regsPerBlock, clockRate, deviceOverlap;
    int multiProcessorCount, kernelExecTimeoutEnabled, integrated, canMapHostMemory, computeMode, concurrentKernels;
    int ECCEnabled, pciBusID, pciDeviceID, pciDomainID, tccDriver, memoryClockRate, memoryBusWidth, l2CacheSize;
    int maxThreadsPerMultiProcessor, asyncEngineCount, unifiedAddressing, major, minor, streamPrioritiesSupported;
    int regsPerMultiprocessor, managedMemory, pageableMemoryAccess, concurrentManagedAccess, cooperativeLaunch;
    int maxBlocksPerMultiProcessor, memoryPoolsSupported;
};
struct cudaPointerAttributes {
    cudaMemoryType type;
    int device;
    void *devicePointer, *hostPointer;
};
typedef struct CUstream_st* cudaStream_t;
typedef struct CUevent_st* cudaEvent_t;
typedef void (*cudaHostFn_t)(void*);
typedef void (*cudaStreamCallback_t)(cudaStream_t, cudaError_t, void*);
#define cudaStreamLegacy ((cudaStream_t)1)
#define cudaStreamPerThread ((cudaStream_t)2)

extern "C" {
const char* cudaGetErrorName(cudaError_t error);
const char* cudaGetErrorString(cudaError_t error);
cudaError_t cudaGetLastError();
cudaError_t cudaPeekAtLastError();
cudaError_t cudaDeviceSynchronize();
cudaError_t cudaDeviceReset();
cudaError_t cudaSetDevice(int device);
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device);
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device);

cudaError_t cudaMalloc(void** pointer, size_t bytes);
cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned flags = cudaMemAttachGlobal);
cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned flags);
cudaError_t cudaFree(void* pointer);
cudaError_t cudaFreeHost(void* pointer);
cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned flags);
cudaError_t cudaHostUnregister(void* pointer);
cudaError_t cudaHostGetDevicePointer(void** device, void* host, unsigned flags);
cudaError_t cudaMemGetInfo(size_t* free, size_t* total);
cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer);
cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind);
cudaError_t cudaMemset(void* to, int byte, size_t bytes);
cudaError_t cudaGetSymbolAddress(void** address, const void* symbol);
cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol);

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags);
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream = 0);
cudaError_t cudaEventElapsedTime(float* ms, cudaEvent_t start, cudaEvent_t end);
cudaError_t cudaEventDestroy(cudaEvent_t event);

cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value);
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel, int threads, size_t sharedBytes);
cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t sharedBytes = 0,
                             cudaStream_t stream = 0);
// What clang makes of <<<>>> calls it.
unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes = 0, cudaStream_t stream = 0);
}
