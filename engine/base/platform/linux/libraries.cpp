#include "base/platform/platform.h"

#include <dlfcn.h>

#ifdef GPULAB_SANITIZED
// Drivers stay loaded, since what their globals hold would otherwise count as leaked at exit.
extern "C" int dlclose(void*) noexcept {
    return 0;
}
#endif

namespace gpulab::platform {

void* libraryFunction(Library library, const char* name) {
    constexpr const char* files[] = {"libOpenCL.so.1", "libcuda.so.1", "libX11.so.6"};
    void* handle = dlopen(files[static_cast<int>(library)], RTLD_NOW);
    return handle ? dlsym(handle, name) : nullptr;
}

} // namespace gpulab::platform
