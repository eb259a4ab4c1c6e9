#pragma once

#include "device/gl/handle.h"
#include "device/memory.h"

namespace gpulab::gl {

class Memory final : public gpulab::Memory {
public:
    explicit Memory(const ResourceDesc& desc);

    GLuint name() const { return texture_ ? texture_.get() : buffer_.get(); }
    GLenum internalFormat() const { return internalFormat_; }

    void upload(std::string_view bytes, std::size_t offset) override;
    void download(char* bytes, std::size_t offset, std::size_t size) const override;
    void clear(const std::string& element) override;
    void zero(std::size_t offset, std::size_t size) override;
    void copyFrom(const gpulab::Memory& other) override;
    void copyToLevel(int level, const gpulab::Memory& other, bool upsideDown) override;
    void resampleFrom(const gpulab::Memory& other) override;

private:
    void downloadTexture(char* bytes) const;
    GLenum pixelFormat() const;
    GLenum pixelType() const;
    GLenum target() const;

    GLenum internalFormat_ = 0;
    Buffer buffer_;
    Texture texture_;
};

inline const Memory& native(const gpulab::Memory& memory) {
    return static_cast<const Memory&>(memory);
}

/// GL_FLOAT, GL_UNSIGNED_BYTE and so on.
GLenum typeOf(Scalar scalar);

} // namespace gpulab::gl
