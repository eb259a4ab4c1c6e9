#include "device/gl/context.h"

#include "base/platform/platform.h"
#include "device/gl/debug.h"
#include "device/gl/display.h"
#include "device/gl/probes.h"

#include <glad/gl.h>

#include <utility>

namespace gpulab::gl {
namespace {

int integer(GLenum name) {
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

std::string text(const GLubyte* value) {
    return value ? reinterpret_cast<const char*>(value) : "";
}

void findFeatures(DeviceInfo& info) {
    Names extensions;
    for (int i = 0; i < integer(GL_NUM_EXTENSIONS); ++i)
        extensions.push_back(text(glGetStringi(GL_EXTENSIONS, i)));
    constexpr GLint wantedSubgroups =
        GL_SUBGROUP_FEATURE_BASIC_BIT_KHR | GL_SUBGROUP_FEATURE_ARITHMETIC_BIT_KHR |
        GL_SUBGROUP_FEATURE_BALLOT_BIT_KHR | GL_SUBGROUP_FEATURE_SHUFFLE_BIT_KHR;
    if (contains(extensions, "GL_KHR_shader_subgroup") &&
        (integer(GL_SUBGROUP_SUPPORTED_FEATURES_KHR) & wantedSubgroups) == wantedSubgroups) {
        info.features.emplace_back("SUBGROUPS");
        info.subgroupSize = integer(GL_SUBGROUP_SIZE_KHR);
    }
    constexpr const char* features[][2] = {{"INT64", "GL_ARB_gpu_shader_int64"},
                                           {"BALLOT", "GL_ARB_shader_ballot"},
                                           {"NV_ATOMIC_FLOAT", "GL_NV_shader_atomic_float"},
                                           {"NV_ATOMIC_INT64", "GL_NV_shader_atomic_int64"}};
    for (const auto& [feature, extension] : features)
        if (contains(extensions, extension))
            info.features.emplace_back(feature);
    constexpr GLenum multiprocessors = 0x933B;
    if (contains(extensions, "GL_NV_shader_thread_group"))
        info.units = integer(multiprocessors);
    // Mesa's drivers have NVIDIA's extension too.
    constexpr GLenum dedicatedKibibytes = 0x9047;
    if (!info.software && contains(extensions, "GL_NVX_gpu_memory_info"))
        info.ownMemoryBytes = std::uint64_t{1024} * integer(dedicatedKibibytes);
}

DeviceInfo describeCurrent() {
    DeviceInfo info{text(glGetString(GL_RENDERER)), text(glGetString(GL_VENDOR)),
                    text(glGetString(GL_VERSION))};
    info.llvmpipe = info.name.starts_with("llvmpipe");
    info.software = info.name.find("llvmpipe") != std::string::npos || info.name.starts_with("softpipe");
    info.glslVersion = integer(GL_MAJOR_VERSION) * 100 + integer(GL_MINOR_VERSION) * 10;
    findFeatures(info);
    for (GLuint axis = 0; axis < 3; ++axis) {
        GLint groups = 0;
        glGetIntegeri_v(GL_MAX_COMPUTE_WORK_GROUP_COUNT, axis, &groups);
        info.maxGroups[axis] = groups;
    }
    info.maxGroupThreads = integer(GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS);
    info.maxSharedBytes = integer(GL_MAX_COMPUTE_SHARED_MEMORY_SIZE);
    GLint64 blockBytes = 0;
    glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &blockBytes);
    info.maxStorageBlockBytes = blockBytes;
    info.maxTextureSide = integer(GL_MAX_TEXTURE_SIZE);
    info.maxLayers = integer(GL_MAX_ARRAY_TEXTURE_LAYERS);
    info.maxCaptureBytes = 4 * integer(GL_MAX_TRANSFORM_FEEDBACK_INTERLEAVED_COMPONENTS);
    return info;
}

void* enterContext(void* display, int major, int minor) {
    // A robust context keeps a bad index inside its buffer, and tells of a reset.
    for (const auto& [robust, noticesLoss] : {std::pair{true, true}, {false, true}, {false, false}})
        if (void* context = enterNewContext(display, {major, minor, robust, noticesLoss}))
            return context;
    return nullptr;
}

} // namespace

Context::Context(const std::string& wanted) {
    std::vector<DeviceInfo> devices;
    std::vector<Display> opened;
    for (const Display& candidate : displays()) {
        if (candidate.mayBeSoftware && chooseDevice(devices, wanted))
            break;
        close();
        if (open(candidate.handle)) {
            devices.push_back(info_);
            opened.push_back(candidate);
        }
    }
    if (const std::optional<std::size_t> best = chooseDevice(devices, wanted)) {
        if (!context_ || display_ != opened[*best].handle)
            close();
        if (context_ || open(opened[*best].handle)) {
            info_.drivesDisplay = !info_.software && platform::drivesDisplay(opened[*best].deviceFile);
            info_.cappedLoops = info_.software && endsLongLoops();
            return;
        }
    }
    close();
    Names found;
    for (const DeviceInfo& device : devices)
        if (!contains(found, device.name))
            found.push_back(device.name);
    if (!found.empty())
        failDevice(fmt::format("no device is called '{}'; there is: {}", wanted, join(found, "; ")));
    failDevice(fmt::format("no device offers OpenGL 4.5. {}", driverAdvice()));
}

Context::Context(ForInterface, const std::string& wanted) {
    const std::vector<Display> all = displays();
    for (const Display& display : all)
        if (wanted != "software" || display.mayBeSoftware || all.size() == 1) {
            display_ = display.handle;
            if ((context_ = enterContext(display_, 3, 3))) {
                listenToDriver();
                return;
            }
        }
    failDevice(fmt::format("no device offers OpenGL 3.3. {}", driverAdvice()));
}

Context::~Context() {
    close();
}

bool Context::open(void* display) {
    display_ = display;
    // Asking for exactly 4.5 would hide GLSL 4.60 on some drivers.
    for (const int minor : {6, 5})
        if (!context_)
            context_ = enterContext(display, 4, minor);
    if (!context_ || !GLAD_GL_VERSION_4_5) {
        close();
        return false;
    }
    info_ = describeCurrent();
    listenToDriver();
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    return true;
}

void Context::close() {
    if (context_)
        destroyContext(display_, std::exchange(context_, nullptr));
}

std::vector<DeviceInfo> Context::devices() {
    std::vector<DeviceInfo> devices;
    for (const Display& candidate : displays())
        if (Context context{Unopened{}};
            context.open(candidate.handle) && !findNamed(devices, context.info_.name))
            devices.emplace_back(context.info_).cappedLoops = context.info_.software && endsLongLoops();
    return devices;
}

void checkErrors(std::string_view action, const Location& where) {
    const GLenum error = glGetError();
    if (error == GL_CONTEXT_LOST || glGetGraphicsResetStatus() != GL_NO_ERROR)
        throw Error(Fault::Device, where, fmt::format("the device was lost while {}", action));
    if (error == GL_NO_ERROR)
        return;
    for (int more = 8; more > 0 && glGetError() != GL_NO_ERROR; --more) {
    }
    if (error == GL_OUT_OF_MEMORY)
        failInput(where, fmt::format("the device ran out of memory while {}", action));
    failKernel(where, fmt::format("OpenGL error {:#x} while {}: {}", error, action, lastDriverError()));
}

} // namespace gpulab::gl
