#pragma once

#include "base/data.h"
#include "base/texture_format.h"
#include "device/gl/handle.h"

namespace gpulab::gl {

/// A buffer or a texture on the device. Its contents start undefined.
class Memory {
public:
    /// Without a format, a buffer.
    Memory(Shape shape, const TextureFormat* format, bool layered);

    GLuint name() const { return format_ ? texture_.get() : buffer_.get(); }

    void upload(const char* bytes);
    void download(char* bytes) const;
    /// Part of a buffer.
    void download(char* bytes, std::size_t offset, std::size_t size) const;
    /// Repeats one element. False if the device cannot do that by itself.
    bool clear(const std::string& element);
    /// Both are of one kind and format; the smaller size counts.
    void copyFrom(const Memory& other);
    /// Both are the same 2D texture but for their contents.
    void copyUpsideDownFrom(const Memory& other);

private:
    GLenum pixelFormat() const;
    GLenum target() const { return layered_ ? GL_TEXTURE_2D_ARRAY : GL_TEXTURE_2D; }

    Shape shape_;
    const TextureFormat* format_;
    bool layered_;
    Buffer buffer_;
    Texture texture_;
};

/// GL_FLOAT, GL_UNSIGNED_BYTE and so on.
GLenum typeOf(Scalar scalar);

} // namespace gpulab::gl
