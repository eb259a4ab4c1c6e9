#include "device/cl/queue.h"

#include "base/platform/platform.h"

#include <array>

namespace gpulab::cl {
namespace {

OpenClInfo describe(cl_device_id device) {
    const auto ask = api().clGetDeviceInfo;
    return {query<std::string>(ask, device, CL_DEVICE_NAME),
            query<std::string>(ask, device, CL_DEVICE_VERSION),
            (query<cl_device_type>(ask, device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) != 0,
            query<std::string>(ask, device, CL_DEVICE_EXTENSIONS).find("cl_nv_") != std::string::npos,
            static_cast<int>(query<cl_uint>(ask, device, CL_DEVICE_MAX_COMPUTE_UNITS)),
            query<std::size_t>(ask, device, CL_DEVICE_MAX_WORK_GROUP_SIZE),
            query<cl_ulong>(ask, device, CL_DEVICE_LOCAL_MEM_SIZE),
            query<cl_ulong>(ask, device, CL_DEVICE_MAX_MEM_ALLOC_SIZE)};
}

/// Oclgrind is a driver that does not register itself, so it is asked directly. Its LLVM is not Mesa's,
/// and the two crash if they meet.
cl_platform_id oclgrindPlatform() {
    const std::string chosen = platform::environment("GPULAB_OCLGRIND");
    using Ask = cl_int (*)(cl_uint, cl_platform_id*, cl_uint*);
    cl_platform_id found = nullptr;
    for (const char* library : {"/usr/lib/oclgrind/liboclgrind-rt-icd.so", "liboclgrind-rt-icd.so"})
        if (void* ask = platform::libraryFunction(chosen.empty() ? library : chosen.c_str(),
                                                  "clIcdGetPlatformIDsKHR", true);
            ask && !found)
            reinterpret_cast<Ask>(ask)(1, &found, nullptr);
    return found;
}

std::vector<cl_device_id> allDevices(bool withOclgrind) {
    constexpr cl_uint most = 16;
    std::array<cl_platform_id, most> platforms{};
    cl_uint platformCount = 0;
    if (!api().loaded || api().clGetPlatformIDs(most, platforms.data(), &platformCount) != CL_SUCCESS)
        return {};
    if (cl_platform_id oclgrind = withOclgrind && platformCount < most ? oclgrindPlatform() : nullptr)
        platforms[platformCount++] = oclgrind;
    std::vector<cl_device_id> all;
    for (cl_uint i = 0; i < std::min(platformCount, most); ++i) {
        std::array<cl_device_id, most> devices{};
        cl_uint count = 0;
        if (api().clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, most, devices.data(), &count) ==
            CL_SUCCESS)
            all.insert(all.end(), devices.begin(), devices.begin() + std::min(count, most));
    }
    return all;
}

} // namespace

std::unique_ptr<Queue> Queue::open(const std::string& wanted) {
    const auto rank = [&](cl_device_id device) {
        const OpenClInfo info = describe(device);
        const bool named = !wanted.empty() && toLower(info.name).find(toLower(wanted)) != std::string::npos;
        const bool discrete =
            query<cl_bool>(api().clGetDeviceInfo, device, CL_DEVICE_HOST_UNIFIED_MEMORY) == CL_FALSE;
        return std::tuple(named, info.gpu != (wanted == "software"), discrete);
    };
    const std::vector<cl_device_id> devices = allDevices(wanted == "Oclgrind");
    const auto best =
        std::max_element(devices.begin(), devices.end(), [&](auto a, auto b) { return rank(a) < rank(b); });
    return std::unique_ptr<Queue>(best == devices.end() ? nullptr : new Queue(*best));
}

Queue::Queue(cl_device_id device) : device_(device), info_(describe(device)) {
    cl_int status = CL_SUCCESS;
    context_.reset(api().clCreateContext(nullptr, 1, &device, nullptr, nullptr, &status));
    if (status == CL_SUCCESS)
        queue_.reset(api().clCreateCommandQueue(context(), device, CL_QUEUE_PROFILING_ENABLE, &status));
    if (status == CL_SUCCESS)
        guardBuffer_.reset(api().clCreateBuffer(context(),
                                                info_.gpu ? CL_MEM_COPY_HOST_PTR : CL_MEM_USE_HOST_PTR,
                                                sizeof guard_, &guard_, &status));
    if (status != CL_SUCCESS)
        failDevice(fmt::format("cannot open the OpenCL device {} (error {})", info_.name, status));
}

void Queue::resetLaps() {
    laps_.clear();
    account_.reset();
    chained_ = false;
}

void Queue::collect(std::vector<double>& accounts) const {
    cl_ulong previous = 0;
    for (const Lap& lap : laps_) {
        const auto stamp = [&](cl_profiling_info which) {
            return query<cl_ulong>(api().clGetEventProfilingInfo, lap.event.get(), which);
        };
        const cl_ulong start = lap.chained ? previous : stamp(CL_PROFILING_COMMAND_START);
        previous = std::max(start, stamp(CL_PROFILING_COMMAND_END));
        accounts[lap.account] += static_cast<double>(previous - start) / 1e6;
    }
}

Defines Queue::macros() const {
    Defines macros{{"GPULAB", "1"}};
    if (info_.gpu)
        macros["GPULAB_OPENCL_GPU"] = "1";
    if (info_.nvidia)
        macros["GPULAB_OPENCL_NVIDIA"] = "1";
    return macros;
}

void Queue::setLoopLimit(double seconds) {
    const auto ms = static_cast<std::uint32_t>(std::min(seconds * 1e3, 4e9));
    if (std::exchange(guard_.limitMs, ms) != ms && info_.gpu)
        check(api().clEnqueueWriteBuffer(get(), guardBuffer(), CL_TRUE, offsetof(GuardMemory, limitMs),
                                         sizeof ms, &ms, 0, nullptr, nullptr),
              "setting the loop guard");
}

GuardMemory Queue::takeGuardReport() {
    const GuardMemory clean{.limitMs = guard_.limitMs};
    GuardMemory report;
    // A lost device fails here too, but the frame has reported that already.
    api().clEnqueueReadBuffer(get(), guardBuffer(), CL_TRUE, 0, sizeof report, &report, 0, nullptr, nullptr);
    if (report.stop != 0 || report.report != 0)
        api().clEnqueueWriteBuffer(get(), guardBuffer(), CL_TRUE, 0, sizeof clean, &clean, 0, nullptr,
                                   nullptr);
    return report;
}

} // namespace gpulab::cl
