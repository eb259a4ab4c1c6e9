#pragma once

#include "compiler/instrument/loop_guard.h"
#include "device/gl/handle.h"

namespace gpulab::gl {

/// The loop guard's memory, mapped so that the host can raise the flag while a kernel runs.
class GuardBuffer {
public:
    GuardBuffer();

    GLuint name() const { return buffer_.get(); }
    volatile GuardMemory& memory() { return *memory_; }

private:
    Buffer buffer_;
    volatile GuardMemory* memory_;
};

} // namespace gpulab::gl
