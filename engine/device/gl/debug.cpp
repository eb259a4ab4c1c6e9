#include "device/gl/debug.h"

#include "base/log.h"
#include "base/platform/platform.h"
#include "device/gl/handle.h"

#include <fmt/format.h>

#include <mutex>
#include <set>
#include <utility>

namespace gpulab::gl {
namespace {

thread_local std::string latestError;

std::string debugMode() {
    return platform::environment("GPULAB_GL_DEBUG");
}

/// Drivers repeat a message with each frame, so each is logged once, and only so many of them.
bool isWorthLogging(const char* message) {
    constexpr std::size_t mostMessages = 100;
    static std::mutex mutex;
    static std::set<std::string> seen;
    const std::lock_guard lock(mutex);
    return seen.size() < mostMessages && seen.insert(message).second;
}

void GLAPIENTRY hearMessage(GLenum source, GLenum type, GLuint, GLenum severity, GLsizei,
                            const GLchar* message, const void*) {
    const bool isError = type == GL_DEBUG_TYPE_ERROR;
    if (isError)
        latestError = message;
    // The compiler's messages are about the user's text, and come back through its own log.
    if (source == GL_DEBUG_SOURCE_SHADER_COMPILER)
        return;
    if (isError && debugging())
        fmt::print(stderr, "gl error in process {}: {}\n", platform::processId(), message);
    const bool minor = !isError && severity == GL_DEBUG_SEVERITY_NOTIFICATION;
    if ((!minor || logIsVerbose()) && isWorthLogging(message))
        (minor ? logDebug : logWarning)(fmt::format("OpenGL driver: {}", message));
}

/// GL cannot list objects, so every name is tried. Some drivers count names up for ever and others fill
/// gaps, so the search goes well past a name that was free just now.
int countLive(PFNGLISBUFFERPROC exists, GLuint freeName) {
    constexpr GLuint margin = 4096;
    int count = 0;
    for (GLuint name = 1; name < freeName + margin; ++name)
        count += exists(name);
    return count;
}

template <class Object, class... Arguments>
GLuint freeName(Arguments... arguments) {
    return create<Object>(arguments...).get();
}

} // namespace

bool debugging() {
    return !debugMode().empty();
}

void listenToDriver() {
    if (!glDebugMessageCallback)
        return;
    glEnable(GL_DEBUG_OUTPUT);
    glDebugMessageCallback(hearMessage, nullptr);
    // A debugger's backtrace then leads to the call at fault.
    if (debugging())
        glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    if (debugMode() == "provoke") {
        glEnable(GL_NONE);
        glGetError();
    }
}

const std::string& lastDriverError() {
    return latestError;
}

std::string countObjects() {
    // Shaders and programs share their names.
    const GLuint program = ProgramHandle(glCreateProgram()).get();
    return fmt::format("buffers {} textures {} samplers {} framebuffers {} vertex_arrays {} queries {} "
                       "shaders {} programs {}",
                       countLive(glIsBuffer, freeName<Buffer>(glCreateBuffers)),
                       countLive(glIsTexture, freeName<Texture>(glCreateTextures, GL_TEXTURE_2D)),
                       countLive(glIsSampler, freeName<Sampler>(glCreateSamplers)),
                       countLive(glIsFramebuffer, freeName<Framebuffer>(glCreateFramebuffers)),
                       countLive(glIsVertexArray, freeName<VertexArray>(glCreateVertexArrays)),
                       countLive(glIsQuery, freeName<Query>(glCreateQueries, GL_TIMESTAMP)),
                       countLive(glIsShader, program), countLive(glIsProgram, program));
}

void reportObjects() {
    static const bool wanted = debugMode() == "objects";
    static std::string reported;
    if (!wanted || !GLAD_GL_VERSION_4_5 || !glGetString(GL_VERSION))
        return;
    if (const std::string count = countObjects(); std::exchange(reported, count) != count)
        fmt::print(stderr, "gl objects in process {}: {}\n", platform::processId(), count);
}

} // namespace gpulab::gl
