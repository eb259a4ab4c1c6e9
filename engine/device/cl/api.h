#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <memory>
#include <string>

namespace gpulab::cl {

// clang-format off
#define GPULAB_CL_FUNCTIONS(F) \
    F(clBuildProgram) F(clCreateBuffer) F(clCreateCommandQueue) \
    F(clCreateContext) F(clCreateImage) F(clCreateKernel) \
    F(clCreateProgramWithSource) F(clEnqueueCopyBuffer) F(clEnqueueCopyImage) \
    F(clEnqueueFillBuffer) F(clEnqueueNDRangeKernel) F(clEnqueueReadBuffer) \
    F(clEnqueueReadImage) F(clEnqueueWriteBuffer) F(clEnqueueWriteImage) \
    F(clFinish) F(clGetDeviceIDs) F(clGetDeviceInfo) \
    F(clGetEventProfilingInfo) F(clGetKernelArgInfo) F(clGetKernelInfo) \
    F(clGetKernelWorkGroupInfo) F(clGetPlatformIDs) F(clGetProgramBuildInfo) \
    F(clGetProgramInfo) F(clReleaseCommandQueue) F(clReleaseContext) \
    F(clReleaseEvent) F(clReleaseKernel) F(clReleaseMemObject) \
    F(clReleaseProgram) F(clSetKernelArg) F(clGetSupportedImageFormats)
// clang-format on

/// The system's OpenCL library. It is loaded on first use, so that gpulab starts without it.
struct Api {
#define GPULAB_CL_MEMBER(name) decltype(&::name) name = nullptr; // NOLINT(bugprone-macro-parentheses)
    GPULAB_CL_FUNCTIONS(GPULAB_CL_MEMBER)
#undef GPULAB_CL_MEMBER
    bool loaded = false;
};
const Api& api();

/// Throws unless the status is CL_SUCCESS. `action` continues "while ...".
void check(cl_int status, std::string_view action);

struct Release {
    void operator()(cl_context object) const { api().clReleaseContext(object); }
    void operator()(cl_command_queue object) const { api().clReleaseCommandQueue(object); }
    void operator()(cl_mem object) const { api().clReleaseMemObject(object); }
    void operator()(cl_program object) const { api().clReleaseProgram(object); }
    void operator()(cl_kernel object) const { api().clReleaseKernel(object); }
    void operator()(cl_event object) const { api().clReleaseEvent(object); }
};
template <class Object>
using Handle = std::unique_ptr<std::remove_pointer_t<Object>, Release>;

/// Asks one of the clGet...Info functions; `keys` are its arguments before the size.
template <class Value, class Function, class... Keys>
Value query(Function function, Keys... keys) {
    Value value{};
    if constexpr (std::is_same_v<Value, std::string>) {
        std::size_t size = 0;
        function(keys..., 0, nullptr, &size);
        value.resize(size);
        function(keys..., size, value.data(), nullptr);
        value.resize(std::min(size, value.find('\0')));
    } else {
        function(keys..., sizeof value, &value, nullptr);
    }
    return value;
}

} // namespace gpulab::cl
