#pragma once

#include "device/device_info.h"

#include <cstdint>
#include <memory>
#include <span>

/// NVIDIA's driver API, loaded at run time. It has a stable C interface, so no header of theirs is needed.
namespace gpulab::cuda {

using Status = int; ///< 0 is success. The runtime API has the same numbers.
using Address = std::uint64_t;
using Handle = void*;

void* driverFunction(const char* name);

/// The arguments must have exactly the types of the function's parameters.
template <class... Arguments>
Status call(const char* name, Arguments... arguments) {
    constexpr Status notFound = 500;
    void* const function = driverFunction(name);
    return function ? reinterpret_cast<Status (*)(Arguments...)>(function)(arguments...) : notFound;
}

std::string describe(Status status);
/// After such a fault of a kernel's, the process can do nothing more on the card.
bool isFatal(Status status);

/// A card, whose context is current on the thread that opened it.
class Context {
public:
    /// The one whose name holds `wanted`, or else the first. Null without a driver, or with a card before
    /// Volta.
    static std::unique_ptr<Context> open(const std::string& wanted);

    const DeviceInfo& info() const { return info_; }
    int architecture() const;
    /// By the driver's number for it.
    int attribute(int number) const;
    void makeCurrent() const { call("cuCtxSetCurrent", context_); }

private:
    int device_ = 0;
    Handle context_ = nullptr;
    DeviceInfo info_;
};

/// PTX that the driver has compiled.
class Module {
public:
    /// Throws a kernel's Error, with the driver's words.
    Module(const std::string& ptx, const std::string& file);
    Module(const Module&) = delete;
    ~Module() { call("cuModuleUnload", handle_); }

    Handle function(const std::string& symbol) const;
    /// 0 if the compiler has dropped it.
    Address variable(const std::string& symbol) const;

private:
    Handle handle_ = nullptr;
};

/// `arguments` point to the parameters' bytes.
Status launch(Handle function, std::array<unsigned, 3> groups, std::array<unsigned, 3> groupSize,
              unsigned sharedBytes, void** arguments);

} // namespace gpulab::cuda
