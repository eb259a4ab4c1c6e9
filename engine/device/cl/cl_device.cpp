#include "device/cl/cl_device.h"

#include "base/platform/platform.h"
#include "device/cl/memory.h"
#include "device/cl/program.h"

#include <array>
#include <span>
#include <utility>

namespace gpulab::cl {
namespace {

DeviceInfo describe(cl_device_id device) {
    const auto ask = api().clGetDeviceInfo;
    DeviceInfo info{
        .name = query<std::string>(ask, device, CL_DEVICE_NAME),
        .vendor = query<std::string>(ask, device, CL_DEVICE_VENDOR),
        .version = query<std::string>(ask, device, CL_DEVICE_VERSION),
        .software = (query<cl_device_type>(ask, device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) == 0,
        .maxGroupThreads = static_cast<int>(query<std::size_t>(ask, device, CL_DEVICE_MAX_WORK_GROUP_SIZE)),
        .maxSharedBytes = static_cast<int>(query<cl_ulong>(ask, device, CL_DEVICE_LOCAL_MEM_SIZE)),
        .maxStorageBlockBytes = query<cl_ulong>(ask, device, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
        .units = static_cast<int>(query<cl_uint>(ask, device, CL_DEVICE_MAX_COMPUTE_UNITS))};
    if (query<cl_bool>(ask, device, CL_DEVICE_HOST_UNIFIED_MEMORY) == CL_FALSE)
        info.ownMemoryBytes = query<cl_ulong>(ask, device, CL_DEVICE_GLOBAL_MEM_SIZE);
    if (query<std::string>(ask, device, CL_DEVICE_EXTENSIONS).find("cl_nv_") != std::string::npos)
        info.features.emplace_back("NVIDIA");
    return info;
}

std::vector<cl_device_id> allDevices() {
    constexpr cl_uint most = 16;
    std::array<cl_platform_id, most> platforms{};
    cl_uint platformCount = 0;
    if (!api().loaded || api().clGetPlatformIDs(most, platforms.data(), &platformCount) != CL_SUCCESS)
        return {};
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

void EventStopwatch::reset() {
    charged_ = 0;
    skip();
}

void EventStopwatch::skip() {
    laps_.erase(laps_.begin() + static_cast<std::ptrdiff_t>(charged_), laps_.end());
    running_ = chained_ = false;
}

void EventStopwatch::lap(std::size_t account) {
    for (; charged_ < laps_.size(); ++charged_)
        laps_[charged_].account = account;
    running_ = false;
}

void EventStopwatch::collect(std::vector<double>& accounts) const {
    cl_ulong previous = 0;
    for (const Lap& lap : std::span(laps_).first(charged_)) {
        const auto stamp = [&](cl_profiling_info which) {
            return query<cl_ulong>(api().clGetEventProfilingInfo, lap.event.get(), which);
        };
        const cl_ulong start = lap.chained ? previous : stamp(CL_PROFILING_COMMAND_START);
        previous = std::max(start, stamp(CL_PROFILING_COMMAND_END));
        accounts[lap.account] += static_cast<double>(previous - start) / 1e6;
    }
}

Device::Device(cl_device_id device)
    : id_(device), info_(describe(device)),
      watchdog_([this] { static_cast<volatile GuardMemory&>(guard_).stop = 1; }) {
    cl_int status = CL_SUCCESS;
    context_.reset(api().clCreateContext(nullptr, 1, &device, nullptr, nullptr, &status));
    if (status == CL_SUCCESS)
        queue_.reset(api().clCreateCommandQueue(context(), device, CL_QUEUE_PROFILING_ENABLE, &status));
    if (status == CL_SUCCESS)
        guardBuffer_.reset(api().clCreateBuffer(context(),
                                                info_.software ? CL_MEM_USE_HOST_PTR : CL_MEM_COPY_HOST_PTR,
                                                sizeof guard_, &guard_, &status));
    if (status != CL_SUCCESS)
        failDevice(fmt::format("cannot open the OpenCL device {} (error {})", info_.name, status));
}

Capabilities Device::capabilities() {
    Capabilities found{.macros = {{"GPULAB", "1"}}, .runsNativeCode = info_.software};
    if (!info_.software)
        found.macros["GPULAB_OPENCL_GPU"] = "1";
    for (const std::string& feature : info_.features)
        found.macros["GPULAB_OPENCL_" + feature] = "1";
    found.compiler = [this](const std::string& text) {
        if (!logs_.contains(text))
            logs_[text] = compilerLog(*this, text);
        return logs_.at(text);
    };
    return found;
}

bool Device::hasFormatOf(const ResourceDesc& desc) const {
    return !desc.format || hasImagesOf(*this, desc.shape);
}

std::unique_ptr<gpulab::Memory> Device::create(const ResourceDesc& desc, const std::string& label) {
    return std::make_unique<Memory>(*this, desc, label);
}

std::shared_ptr<const Pipeline> Device::build(const PipelineDesc& desc, Diagnostics& diagnostics) {
    return Program::build(*this, desc.stages[0].code, desc.guard, diagnostics);
}

void Device::dispatch(const Pipeline& pipeline, const Bindings& bindings, const DispatchSize& grid) {
    if (contains(grid.groups, 0U))
        return;
    cl_kernel kernel = static_cast<const Program&>(pipeline).bind(*grid.entry, bindings, guardBuffer_.get());
    const std::array<std::size_t, 3>& group = grid.groupSize;
    std::array<std::size_t, 3> threads{};
    for (std::size_t axis = 0; axis < 3; ++axis)
        threads[axis] = grid.groups[axis] * std::max<std::size_t>(group[axis], 1);
    submit("running the kernel " + grid.entry->name, [&](cl_event* event) {
        const cl_int status = api().clEnqueueNDRangeKernel(
            queue(), kernel, static_cast<cl_uint>(grid.axes), nullptr, threads.data(),
            group[0] ? group.data() : nullptr, 0, nullptr, event);
        if (status == CL_INVALID_WORK_GROUP_SIZE || status == CL_INVALID_WORK_ITEM_SIZE ||
            status == CL_OUT_OF_RESOURCES)
            failInput({},
                      fmt::format(
                          "this device cannot run the kernel {} in groups of {} x {} x {}; try smaller ones",
                          grid.entry->name, group[0], group[1], group[2]));
        return status;
    });
}

void Device::finish() {
    if (const cl_int status = api().clFinish(queue()); status != CL_SUCCESS)
        failure_ = status;
}

void Device::check(std::string_view action, const Location&) {
    cl::check(std::exchange(failure_, CL_SUCCESS), action);
}

void Device::watch(double seconds) {
    if (info_.software) {
        // The last kernel has ended, and the clock leaves out the compiling of the next.
        stopWatching();
        return watchdog_.arm(
            seconds, [this] { return static_cast<const volatile GuardMemory&>(guard_).looping != 0; });
    }
    const auto ms = static_cast<std::uint32_t>(std::min(seconds * 1e3, 4e9));
    if (std::exchange(guard_.limitMs, ms) != ms)
        cl::check(api().clEnqueueWriteBuffer(queue(), guardBuffer_.get(), CL_TRUE,
                                             offsetof(GuardMemory, limitMs), sizeof ms, &ms, 0, nullptr,
                                             nullptr),
                  "setting the loop guard");
}

void Device::stopWatching() {
    watchdog_.disarm();
    guard_.stop = guard_.looping = 0;
}

std::optional<StoppedLoop> Device::takeStoppedLoop() {
    const GuardMemory clean{.limitMs = guard_.limitMs};
    GuardMemory found;
    // A lost device fails here too, which `check` reports.
    api().clEnqueueReadBuffer(queue(), guardBuffer_.get(), CL_TRUE, 0, sizeof found, &found, 0, nullptr,
                              nullptr);
    if (found.stop != 0 || found.report != 0)
        api().clEnqueueWriteBuffer(queue(), guardBuffer_.get(), CL_TRUE, 0, sizeof clean, &clean, 0, nullptr,
                                   nullptr);
    return found.report == 0 ? std::nullopt : std::optional(StoppedLoop{found.pass, found.report & 0xffff});
}

} // namespace gpulab::cl

namespace gpulab {

std::unique_ptr<Device> openOpenCl(const std::string& wanted) {
    const auto rank = [&](cl_device_id device) {
        const DeviceInfo info = cl::describe(device);
        const bool named = !wanted.empty() && toLower(info.name).find(toLower(wanted)) != std::string::npos;
        return std::tuple(named, info.software == (wanted == "software"), info.ownMemoryBytes > 0);
    };
    const std::vector<cl_device_id> devices = cl::allDevices();
    const auto best = std::ranges::max_element(devices, {}, rank);
    return best == devices.end() ? nullptr : std::make_unique<cl::Device>(*best);
}

} // namespace gpulab
