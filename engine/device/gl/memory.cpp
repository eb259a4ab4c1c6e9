#include "device/gl/memory.h"

#include <algorithm>

namespace gpulab::gl {
namespace {

constexpr std::size_t transferBytes = std::size_t{16} << 20;

} // namespace

GLenum typeOf(Scalar scalar) {
    switch (scalar) {
    case Scalar::U8:
    case Scalar::Unorm8: return GL_UNSIGNED_BYTE;
    case Scalar::U16:
    case Scalar::Unorm16: return GL_UNSIGNED_SHORT;
    case Scalar::I8: return GL_BYTE;
    case Scalar::I16: return GL_SHORT;
    case Scalar::I32: return GL_INT;
    case Scalar::F32: return GL_FLOAT;
    case Scalar::F64: return GL_DOUBLE;
    default: return GL_UNSIGNED_INT;
    }
}

Memory::Memory(Shape shape, const TextureFormat* format, bool layered)
    : shape_(std::move(shape)), format_(format), layered_(layered) {
    if (!format) {
        buffer_ = create<Buffer>(glCreateBuffers);
        // Room for a kernel that reads the last elements as part of a 16-byte vector.
        glNamedBufferStorage(name(), static_cast<GLsizeiptr>((shape_.bytes() + 15) / 16 * 16), nullptr,
                             GL_DYNAMIC_STORAGE_BIT);
        return;
    }
    texture_ = create<Texture>(glCreateTextures, target());
    if (layered)
        glTextureStorage3D(name(), 1, format->glFormat, shape_.width, shape_.height, shape_.layers);
    else
        glTextureStorage2D(name(), 1, format->glFormat, shape_.width, shape_.height);
    // An integer texture with the default filters is incomplete, even as an image.
    glTextureParameteri(name(), GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTextureParameteri(name(), GL_TEXTURE_MAG_FILTER, GL_NEAREST);
}

GLenum Memory::pixelFormat() const {
    if (format_->depth)
        return GL_DEPTH_COMPONENT;
    const int channels = format_->channels;
    if (isInteger(format_->scalar))
        return channels == 1 ? GL_RED_INTEGER : channels == 2 ? GL_RG_INTEGER : GL_RGBA_INTEGER;
    return channels == 1 ? GL_RED : channels == 2 ? GL_RG : GL_RGBA;
}

void Memory::upload(const char* bytes) {
    if (format_ && layered_)
        glTextureSubImage3D(name(), 0, 0, 0, 0, shape_.width, shape_.height, shape_.layers, pixelFormat(),
                            typeOf(format_->scalar), bytes);
    else if (format_)
        glTextureSubImage2D(name(), 0, 0, 0, shape_.width, shape_.height, pixelFormat(),
                            typeOf(format_->scalar), bytes);
    else
        glNamedBufferSubData(name(), 0, static_cast<GLsizeiptr>(shape_.bytes()), bytes);
}

void Memory::download(char* bytes) const {
    if (!format_)
        return download(bytes, 0, shape_.bytes());
    // In bands, since the size of one read must fit in an int.
    const std::size_t rowBytes = shape_.width * shape_.element.size;
    const int band = static_cast<int>(std::max<std::size_t>(1, transferBytes / rowBytes));
    for (int layer = 0; layer < shape_.layers; ++layer)
        for (int y = 0; y < shape_.height; y += band) {
            const int rows = std::min(band, shape_.height - y);
            glGetTextureSubImage(name(), 0, 0, y, layer, shape_.width, rows, 1, pixelFormat(),
                                 typeOf(format_->scalar), static_cast<GLsizei>(rows * rowBytes), bytes);
            bytes += rows * rowBytes;
        }
}

void Memory::download(char* bytes, std::size_t offset, std::size_t size) const {
    // Through a staging buffer: a driver may move a buffer that the host reads into host memory for good.
    const auto staging = create<Buffer>(glCreateBuffers);
    glNamedBufferStorage(staging.get(), static_cast<GLsizeiptr>(std::min(size, transferBytes)), nullptr,
                         GL_MAP_READ_BIT | GL_CLIENT_STORAGE_BIT);
    for (std::size_t done = 0; done < size; done += transferBytes) {
        const auto part = static_cast<GLsizeiptr>(std::min(size - done, transferBytes));
        glCopyNamedBufferSubData(name(), staging.get(), static_cast<GLintptr>(offset + done), 0, part);
        glGetNamedBufferSubData(staging.get(), 0, part, bytes + done);
    }
}

bool Memory::clear(const std::string& element) {
    if (format_) {
        glClearTexImage(name(), 0, pixelFormat(), typeOf(format_->scalar), element.data());
        return true;
    }
    const bool zero = element.find_first_not_of('\0') == std::string::npos;
    if (!zero && (shape_.header || 16 % element.size() != 0))
        return false;
    std::string pattern(16, '\0');
    for (std::size_t i = 0; !zero && i < pattern.size(); ++i)
        pattern[i] = element[i % element.size()];
    if (pattern.compare(0, 12, pattern, 4) == 0)
        glClearNamedBufferData(name(), GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, pattern.data());
    else
        glClearNamedBufferData(name(), GL_RGBA32UI, GL_RGBA_INTEGER, GL_UNSIGNED_INT, pattern.data());
    return true;
}

void Memory::copyFrom(const Memory& other) {
    const Shape& from = other.shape_;
    if (format_)
        glCopyImageSubData(other.name(), other.target(), 0, 0, 0, 0, name(), target(), 0, 0, 0, 0,
                           std::min(shape_.width, from.width), std::min(shape_.height, from.height),
                           std::min(shape_.layers, from.layers));
    else
        glCopyNamedBufferSubData(other.name(), name(), 0, 0,
                                 static_cast<GLsizeiptr>(std::min(shape_.bytes(), from.bytes())));
}

void Memory::copyUpsideDownFrom(const Memory& other) {
    for (int y = 0; y < shape_.height; ++y)
        glCopyImageSubData(other.name(), target(), 0, 0, y, 0, name(), target(), 0, 0, shape_.height - 1 - y,
                           0, shape_.width, 1, 1);
}

} // namespace gpulab::gl
