#include "device/cuda/driver.h"

#include "base/diagnostic.h"
#include "base/platform/platform.h"

#include <fmt/format.h>

#include <unordered_map>

namespace gpulab::cuda {
namespace {

// The driver's numbers for attributes and options.
constexpr int mostThreadsAttribute = 1, firstGridAttribute = 5, unitsAttribute = 16, watchdogAttribute = 17,
              majorAttribute = 75, minorAttribute = 76, mostSharedAttribute = 97;
constexpr int errorLogOption = 5, errorLogBytesOption = 6;
constexpr int oldestArchitecture = 70;

std::string nameOf(int device) {
    std::array<char, 256> name{};
    call("cuDeviceGetName", name.data(), static_cast<int>(name.size()) - 1, device);
    return name.data();
}

} // namespace

void* driverFunction(const char* name) {
    // Never destroyed: a program calls the driver until it has exited.
    thread_local auto& known = *new std::unordered_map<const char*, void*>;
    const auto [entry, isNew] = known.try_emplace(name);
    return isNew ? entry->second = platform::libraryFunction(platform::Library::Cuda, name) : entry->second;
}

std::string describe(Status status) {
    const char* text = nullptr;
    call("cuGetErrorString", status, &text);
    return text ? text : fmt::format("error {}", status);
}

bool isFatal(Status status) {
    return status == 700 || status == 702 || status == 710 || (status >= 714 && status <= 719);
}

std::unique_ptr<Context> Context::open(const std::string& wanted) {
    int count = 0, version = 0;
    if (call("cuInit", 0U) != 0 || call("cuDeviceGetCount", &count) != 0 || count == 0)
        return nullptr;
    auto made = std::make_unique<Context>();
    for (int device = count - 1; device >= 0; --device)
        if (toLower(nameOf(device)).find(toLower(wanted)) != std::string::npos)
            made->device_ = device;
    if (made->architecture() < oldestArchitecture ||
        call("cuDevicePrimaryCtxRetain", &made->context_, made->device_) != 0)
        return nullptr;
    made->makeCurrent();
    call("cuDriverGetVersion", &version);
    DeviceInfo& info =
        made->info_ = {.name = nameOf(made->device_),
                       .vendor = "NVIDIA",
                       .version = fmt::format("CUDA {}.{}", version / 1000, version % 1000 / 10),
                       .drivesDisplay = made->attribute(watchdogAttribute) != 0,
                       .subgroupSize = 32,
                       .maxGroupThreads = made->attribute(mostThreadsAttribute),
                       .maxSharedBytes = made->attribute(mostSharedAttribute),
                       .units = made->attribute(unitsAttribute)};
    call("cuDeviceTotalMem_v2", &info.ownMemoryBytes, made->device_);
    info.maxStorageBlockBytes = info.ownMemoryBytes;
    for (int axis = 0; axis < 3; ++axis)
        info.maxGroups.at(axis) = made->attribute(firstGridAttribute + axis);
    return made;
}

int Context::architecture() const {
    return 10 * attribute(majorAttribute) + attribute(minorAttribute);
}

int Context::attribute(int number) const {
    int value = 0;
    call("cuDeviceGetAttribute", &value, number, device_);
    return value;
}

Module::Module(const std::string& ptx, const std::string& file) {
    std::array<char, 2048> log{};
    std::array options{errorLogOption, errorLogBytesOption};
    std::array values{reinterpret_cast<std::uintptr_t>(log.data()), std::uintptr_t{log.size() - 1}};
    if (const Status status =
            call("cuModuleLoadDataEx", &handle_, ptx.c_str(), 2U, options.data(), values.data()))
        failKernel({file}, fmt::format("NVIDIA's driver refuses the kernel: {}",
                                       log[0] != 0 ? trim(log.data()) : describe(status)));
}

Handle Module::function(const std::string& symbol) const {
    Handle found = nullptr;
    call("cuModuleGetFunction", &found, handle_, symbol.c_str());
    return found;
}

Address Module::variable(const std::string& symbol) const {
    Address address = 0;
    std::size_t bytes = 0;
    call("cuModuleGetGlobal_v2", &address, &bytes, handle_, symbol.c_str());
    return address;
}

Status launch(Handle function, std::array<unsigned, 3> groups, std::array<unsigned, 3> groupSize,
              unsigned sharedBytes, void** arguments) {
    // A kernel gets more than 48 KiB only if it asks.
    if (constexpr int mostDynamicShared = 8; sharedBytes > 0)
        call("cuFuncSetAttribute", function, mostDynamicShared, static_cast<int>(sharedBytes));
    return call("cuLaunchKernel", function, groups[0], groups[1], groups[2], groupSize[0], groupSize[1],
                groupSize[2], sharedBytes, nullptr, arguments, nullptr);
}

} // namespace gpulab::cuda
