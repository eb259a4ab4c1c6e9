#include "base/platform/platform.h"

#include <dlfcn.h>

#ifdef GPULAB_SANITIZED
// Drivers stay loaded, since what their globals hold would otherwise count as leaked at exit.
extern "C" int dlclose(void*) noexcept {
    return 0;
}
#endif

namespace gpulab::platform {

void* libraryFunction(const char* library, const char* name) {
    void* handle = dlopen(library, RTLD_NOW);
    return handle ? dlsym(handle, name) : nullptr;
}

} // namespace gpulab::platform
