#include "device/gl/guard_buffer.h"

#include "device/gl/context.h"

namespace gpulab::gl {

GuardBuffer::GuardBuffer() : buffer_(create<Buffer>(glCreateBuffers)) {
    constexpr GLbitfield access =
        GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    const GuardMemory initial;
    glNamedBufferStorage(name(), sizeof initial, &initial, access | GL_CLIENT_STORAGE_BIT);
    memory_ = static_cast<GuardMemory*>(glMapNamedBufferRange(name(), 0, sizeof initial, access));
    checkErrors("mapping the loop guard's memory");
}

} // namespace gpulab::gl
