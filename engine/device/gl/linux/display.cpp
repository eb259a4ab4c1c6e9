#include "device/gl/display.h"

#include "base/text.h"

#include <glad/gl.h>

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

namespace gpulab::gl {

std::vector<Display> displays() {
    const auto queryDevices =
        reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
    const auto queryString =
        reinterpret_cast<PFNEGLQUERYDEVICESTRINGEXTPROC>(eglGetProcAddress("eglQueryDeviceStringEXT"));
    std::vector<EGLDeviceEXT> devices(32);
    EGLint count = 0;
    if (queryDevices && queryString)
        queryDevices(static_cast<EGLint>(devices.size()), devices.data(), &count);
    devices.resize(count);
    std::vector<Display> all;
    for (EGLDeviceEXT device : devices) {
        const char* list = queryString(device, EGL_EXTENSIONS);
        const Names extensions = split(list ? list : "", ' ');
        const char* file = contains(extensions, "EGL_EXT_device_drm")
                               ? queryString(device, EGL_DRM_DEVICE_FILE_EXT)
                               : nullptr;
        all.push_back({eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr),
                       contains(extensions, "EGL_MESA_device_software"), file ? file : ""});
    }
    std::ranges::stable_partition(all, [](const Display& each) { return !each.mayBeSoftware; });
    all.push_back({eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr)});
    return all;
}

void* enterNewContext(void* display, const ContextWish& wish) {
    if (!display || !eglInitialize(display, nullptr, nullptr) || !eglBindAPI(EGL_OPENGL_API))
        return nullptr;
    std::vector<EGLint> attributes{EGL_CONTEXT_MAJOR_VERSION,       wish.major,
                                   EGL_CONTEXT_MINOR_VERSION,       wish.minor,
                                   EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT};
    if (wish.robust)
        attributes.insert(attributes.end(), {EGL_CONTEXT_OPENGL_ROBUST_ACCESS, EGL_TRUE});
    if (wish.noticesLoss)
        attributes.insert(attributes.end(),
                          {EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY, EGL_LOSE_CONTEXT_ON_RESET});
    attributes.push_back(EGL_NONE);
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes.data());
    if (!context ||
        (eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) && gladLoadGL(eglGetProcAddress)))
        return context;
    destroyContext(display, context);
    return nullptr;
}

void destroyContext(void* display, void* context) {
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(display, context);
}

const char* driverAdvice() {
    return "Update the GPU's driver, or install Mesa's software renderer (on Debian: libegl-mesa0 and "
           "libgl1-mesa-dri), which needs no GPU; LIBGL_ALWAYS_SOFTWARE=1 chooses it";
}

} // namespace gpulab::gl
