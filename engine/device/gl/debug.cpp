#include "device/gl/debug.h"

#include "base/platform.h"
#include "device/gl/handle.h"

#include <fmt/format.h>

namespace gpulab::gl {
namespace {

thread_local std::string latestError;

std::string debugMode() {
    return platform::environment("GPULAB_GL_DEBUG");
}

void GLAPIENTRY hearMessage(GLenum source, GLenum type, GLuint, GLenum, GLsizei, const GLchar* message,
                            const void*) {
    if (type != GL_DEBUG_TYPE_ERROR)
        return;
    latestError = message;
    // The compiler's errors are the user's, and come back through its log.
    if (source != GL_DEBUG_SOURCE_SHADER_COMPILER && debugging())
        fmt::print(stderr, "gl error in process {}: {}\n", platform::processId(), message);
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
    if (!wanted || !glGetString || !glGetString(GL_VERSION))
        return;
    if (const std::string count = countObjects(); std::exchange(reported, count) != count)
        fmt::print(stderr, "gl objects in process {}: {}\n", platform::processId(), count);
}

} // namespace gpulab::gl
