// Preloaded into gpulab, this makes its drivers and its disk fail. A test turns a fault on by making a file
// of that name in the folder $MOCK_FAULTS; tests/app/faults.h lists them.
#include <glad/gl.h>

#include <dlfcn.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <string>
#include <string_view>
#include <utility>

namespace {

using Procedure = void (*)();

std::string switchOf(const char* fault) {
    const char* folder = std::getenv("MOCK_FAULTS");
    return std::string(folder ? folder : "/nonexistent") + "/" + fault;
}

bool lasts(const char* fault) {
    return access(switchOf(fault).c_str(), F_OK) == 0;
}

bool strikesOnce(const char* fault) {
    return unlink(switchOf(fault).c_str()) == 0;
}

template <class Function>
Function* next(const char* name) {
    return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

bool inWindow = false;
bool workerIsLost = false;
GLenum pendingError = GL_NO_ERROR;
PFNGLGETERRORPROC driverGetError;
PFNGLDRAWARRAYSINSTANCEDPROC driverDrawArrays;
PFNGLTEXTURESTORAGE2DPROC driverTextureStorage;

GLenum getError() {
    if (inWindow && strikesOnce("window-memory"))
        return GL_OUT_OF_MEMORY;
    return pendingError != GL_NO_ERROR ? std::exchange(pendingError, GL_NO_ERROR) : driverGetError();
}

GLenum getResetStatus() {
    const bool lost = inWindow ? strikesOnce("window-lost") || lasts("window-gone")
                               : (workerIsLost = workerIsLost || strikesOnce("worker-lost"));
    return lost ? GL_UNKNOWN_CONTEXT_RESET : GL_NO_ERROR;
}

void drawArrays(GLenum mode, GLint first, GLsizei count, GLsizei instances) {
    workerIsLost = workerIsLost || strikesOnce("draw-loses-device");
    driverDrawArrays(mode, first, count, instances);
}

void textureStorage(GLuint texture, GLsizei levels, GLenum format, GLsizei width, GLsizei height) {
    if (!inWindow && width > 1000 && lasts("small-device"))
        pendingError = GL_OUT_OF_MEMORY;
    else
        driverTextureStorage(texture, levels, format, width, height);
}

template <class Function>
Procedure wrap(Function* ours, Function*& kept, Procedure theirs) {
    kept = reinterpret_cast<Function*>(theirs);
    return reinterpret_cast<Procedure>(ours);
}

Procedure standIn(std::string_view name, Procedure theirs) {
    return name == "glGetError"                 ? wrap(getError, driverGetError, theirs)
           : name == "glGetGraphicsResetStatus" ? reinterpret_cast<Procedure>(getResetStatus)
           : name == "glDrawArraysInstanced"    ? wrap(drawArrays, driverDrawArrays, theirs)
           : name == "glTextureStorage2D"       ? wrap(textureStorage, driverTextureStorage, theirs)
                                                : theirs;
}

} // namespace

extern "C" Procedure eglGetProcAddress(const char* name) {
    return standIn(name, next<Procedure(const char*)>("eglGetProcAddress")(name));
}

extern "C" Procedure glfwGetProcAddress(const char* name) {
    inWindow = true;
    return standIn(name, next<Procedure(const char*)>("glfwGetProcAddress")(name));
}

/// File systems that allocate late report a full disk here.
extern "C" int fsync(int file) {
    if (!lasts("disk-full"))
        return next<int(int)>("fsync")(file);
    errno = ENOSPC;
    return -1;
}
