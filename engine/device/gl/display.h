#pragma once

#include <string>
#include <vector>

/// The system's way to an OpenGL context that shows nothing.
namespace gpulab::gl {

struct Display {
    void* handle = nullptr;
    bool mayBeSoftware = true;
    std::string deviceFile;
};

/// GPUs first, then software renderers.
std::vector<Display> displays();

struct ContextWish {
    int major;
    int minor;
    bool robust;
    bool noticesLoss;
};
/// Makes a core context current, and loads OpenGL's functions. Null if the driver has no such context.
void* enterNewContext(void* display, const ContextWish& wish);
void destroyContext(void* display, void* context);

/// For a machine without a driver.
const char* driverAdvice();

} // namespace gpulab::gl
