#pragma once

#include <glad/gl.h>

#include <utility>

namespace gpulab::gl {

/// Owns an OpenGL object. The context must outlive it.
template <void (*destroy)(GLuint)>
class Handle {
public:
    Handle() = default;
    explicit Handle(GLuint name) : name_(name) {}
    Handle(Handle&& other) noexcept : name_(std::exchange(other.name_, 0)) {}
    Handle& operator=(Handle&& other) noexcept {
        std::swap(name_, other.name_);
        return *this;
    }
    ~Handle() {
        if (name_)
            destroy(name_);
    }

    GLuint get() const { return name_; }
    explicit operator bool() const { return name_ != 0; }

private:
    GLuint name_ = 0;
};

inline void deleteBuffer(GLuint name) {
    glDeleteBuffers(1, &name);
}
inline void deleteTexture(GLuint name) {
    glDeleteTextures(1, &name);
}
inline void deleteSampler(GLuint name) {
    glDeleteSamplers(1, &name);
}
inline void deleteFramebuffer(GLuint name) {
    glDeleteFramebuffers(1, &name);
}
inline void deleteVertexArray(GLuint name) {
    glDeleteVertexArrays(1, &name);
}
inline void deleteQuery(GLuint name) {
    glDeleteQueries(1, &name);
}
inline void deleteShader(GLuint name) {
    glDeleteShader(name);
}
inline void deleteProgram(GLuint name) {
    glDeleteProgram(name);
}

using Buffer = Handle<deleteBuffer>;
using Texture = Handle<deleteTexture>;
using Sampler = Handle<deleteSampler>;
using Framebuffer = Handle<deleteFramebuffer>;
using VertexArray = Handle<deleteVertexArray>;
using Query = Handle<deleteQuery>;
using Shader = Handle<deleteShader>;
using ProgramHandle = Handle<deleteProgram>;

/// As in `create<Buffer>(glCreateBuffers)` or `create<Texture>(glCreateTextures, GL_TEXTURE_2D)`.
template <class Object, class Function, class... Target>
Object create(Function function, Target... target) {
    GLuint name = 0;
    function(target..., 1, &name);
    return Object(name);
}

} // namespace gpulab::gl
