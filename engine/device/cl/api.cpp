#include "device/cl/api.h"

#include "base/diagnostic.h"
#include "base/platform/platform.h"
#include "base/text.h"

namespace gpulab::cl {

const Api& api() {
    static Api loaded = [] {
        Api table{.loaded = true};
#define GPULAB_CL_LOAD(name)                                                                                 \
    table.name =                                                                                             \
        reinterpret_cast<decltype(table.name)>(platform::libraryFunction(platform::Library::OpenCl, #name)); \
    table.loaded &= table.name != nullptr;
        GPULAB_CL_FUNCTIONS(GPULAB_CL_LOAD)
#undef GPULAB_CL_LOAD
        return table;
    }();
    return loaded;
}

void check(cl_int status, std::string_view action) {
    switch (status) {
    case CL_SUCCESS: return;
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
    case CL_OUT_OF_HOST_MEMORY:
    case CL_INVALID_BUFFER_SIZE:
    case CL_INVALID_IMAGE_SIZE:
        failInput({}, fmt::format("the OpenCL device ran out of memory while {}", action));
    case CL_IMAGE_FORMAT_NOT_SUPPORTED:
    case CL_INVALID_IMAGE_FORMAT_DESCRIPTOR:
        failInput({}, "the OpenCL device has no images of this format; take the texture as a global pointer");
    // After a kernel's memory fault, a GPU's queue answers with one of these for good.
    case CL_INVALID_COMMAND_QUEUE:
    case CL_OUT_OF_RESOURCES:
    case -9999:
        failDevice(
            fmt::format("the OpenCL device was lost while {} (error {}); look for an index out of bounds",
                        action, status));
    default: failKernel({}, fmt::format("OpenCL error {} while {}", status, action));
    }
}

} // namespace gpulab::cl
