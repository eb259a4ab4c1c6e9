#pragma once

#include "base/diagnostic.h"
#include "device/device_info.h"

namespace gpulab::gl {

/// An OpenGL 4.5 core context that needs no display. It is current on the thread that made it.
class Context {
public:
    /// `wanted` is part of a device's name, or "software". `chooseDevice` tells which wins.
    explicit Context(const std::string& wanted = "");
    /// For drawing the interface, OpenGL 3.3 will do. It has no `info`.
    struct ForInterface {};
    Context(ForInterface, const std::string& wanted);
    ~Context();
    Context(const Context&) = delete;
    Context& operator=(const Context&) = delete;

    const DeviceInfo& info() const { return info_; }

    /// Every device that can run gpulab. Call it while no context is in use.
    static std::vector<DeviceInfo> devices();

private:
    struct Unopened {};
    explicit Context(Unopened) {}
    bool open(void* display);
    void close();

    void* display_ = nullptr;
    void* context_ = nullptr;
    DeviceInfo info_;
};

/// Throws if the driver reported an error, ran out of memory or lost the device during `action`.
void checkErrors(std::string_view action, const Location& where = {});

} // namespace gpulab::gl
