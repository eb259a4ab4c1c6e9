#include "device/gl/memory.h"

#include <algorithm>
#include <map>

namespace gpulab::gl {
namespace {

constexpr std::size_t transferBytes = std::size_t{16} << 20;

GLenum internalFormatOf(const TextureFormat& format) {
    static const std::map<std::string_view, GLenum> formats{{"r8", GL_R8},
                                                            {"rg8", GL_RG8},
                                                            {"rgba8", GL_RGBA8},
                                                            {"r16", GL_R16},
                                                            {"rg16", GL_RG16},
                                                            {"rgba16", GL_RGBA16},
                                                            {"r16f", GL_R16F},
                                                            {"rg16f", GL_RG16F},
                                                            {"rgba16f", GL_RGBA16F},
                                                            {"r32f", GL_R32F},
                                                            {"rg32f", GL_RG32F},
                                                            {"rgba32f", GL_RGBA32F},
                                                            {"r8ui", GL_R8UI},
                                                            {"rg8ui", GL_RG8UI},
                                                            {"rgba8ui", GL_RGBA8UI},
                                                            {"r16ui", GL_R16UI},
                                                            {"rg16ui", GL_RG16UI},
                                                            {"rgba16ui", GL_RGBA16UI},
                                                            {"r32ui", GL_R32UI},
                                                            {"rg32ui", GL_RG32UI},
                                                            {"rgba32ui", GL_RGBA32UI},
                                                            {"r8i", GL_R8I},
                                                            {"rg8i", GL_RG8I},
                                                            {"rgba8i", GL_RGBA8I},
                                                            {"r16i", GL_R16I},
                                                            {"rg16i", GL_RG16I},
                                                            {"rgba16i", GL_RGBA16I},
                                                            {"r32i", GL_R32I},
                                                            {"rg32i", GL_RG32I},
                                                            {"rgba32i", GL_RGBA32I},
                                                            {"depth", GL_DEPTH_COMPONENT32F}};
    return formats.at(format.name);
}

/// To GL, the layers of a 1D texture are its rows.
std::array<int, 3> glSidesOf(const Shape& shape) {
    return shape.kind == TextureKind::LineArray ? std::array{shape.width, shape.layers, 1} : shape.sides();
}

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

Memory::Memory(const ResourceDesc& desc) : gpulab::Memory(desc) {
    if (!desc.format) {
        buffer_ = create<Buffer>(glCreateBuffers);
        // Room for a kernel that reads the last elements as part of a 16-byte vector.
        glNamedBufferStorage(name(), static_cast<GLsizeiptr>((size() + 15) / 16 * 16), nullptr,
                             GL_DYNAMIC_STORAGE_BIT);
        return;
    }
    texture_ = create<Texture>(glCreateTextures, target());
    internalFormat_ = internalFormatOf(*desc.format);
    const auto [width, height, depth] = glSidesOf(desc.shape);
    if (desc.shape.kind == TextureKind::Line)
        glTextureStorage1D(name(), desc.levels, internalFormat_, width);
    else if (contains(std::array{TextureKind::Flat, TextureKind::LineArray, TextureKind::Cube},
                      desc.shape.kind))
        glTextureStorage2D(name(), desc.levels, internalFormat_, width, height);
    else
        glTextureStorage3D(name(), desc.levels, internalFormat_, width, height, depth);
    // An integer texture with the default filters is incomplete, even as an image.
    glTextureParameteri(name(), GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTextureParameteri(name(), GL_TEXTURE_MAG_FILTER, GL_NEAREST);
}

GLenum Memory::target() const {
    constexpr std::array<GLenum, 7> targets{
        GL_TEXTURE_2D,       GL_TEXTURE_2D_ARRAY,      GL_TEXTURE_1D, GL_TEXTURE_1D_ARRAY, GL_TEXTURE_3D,
        GL_TEXTURE_CUBE_MAP, GL_TEXTURE_CUBE_MAP_ARRAY};
    return targets.at(static_cast<std::size_t>(desc().shape.kind));
}

GLenum Memory::pixelFormat() const {
    const TextureFormat& format = *desc().format;
    if (format.depth)
        return GL_DEPTH_COMPONENT;
    if (isInteger(format.scalar))
        return format.channels == 1 ? GL_RED_INTEGER : format.channels == 2 ? GL_RG_INTEGER : GL_RGBA_INTEGER;
    return format.channels == 1 ? GL_RED : format.channels == 2 ? GL_RG : GL_RGBA;
}

GLenum Memory::pixelType() const {
    return typeOf(desc().format->scalar);
}

void Memory::upload(std::string_view bytes, std::size_t offset) {
    const auto [width, height, depth] = glSidesOf(desc().shape);
    if (buffer_)
        glNamedBufferSubData(name(), static_cast<GLintptr>(offset), static_cast<GLsizeiptr>(bytes.size()),
                             bytes.data());
    else if (target() == GL_TEXTURE_1D)
        glTextureSubImage1D(name(), 0, 0, width, pixelFormat(), pixelType(), bytes.data());
    else if (target() == GL_TEXTURE_2D || target() == GL_TEXTURE_1D_ARRAY)
        glTextureSubImage2D(name(), 0, 0, 0, width, height, pixelFormat(), pixelType(), bytes.data());
    else
        glTextureSubImage3D(name(), 0, 0, 0, 0, width, height, depth, pixelFormat(), pixelType(),
                            bytes.data());
}

// In bands, since the size of one read must fit in an int.
void Memory::downloadTexture(char* bytes) const {
    for (int level = 0; level < desc().levels; ++level) {
        const auto [width, height, depth] = glSidesOf(desc().level(level));
        const std::size_t rowBytes = width * desc().shape.element.size;
        const int band = static_cast<int>(std::max<std::size_t>(1, transferBytes / rowBytes));
        for (int layer = 0; layer < depth; ++layer)
            for (int y = 0; y < height; y += band) {
                const int rows = std::min(band, height - y);
                glGetTextureSubImage(name(), level, 0, y, layer, width, rows, 1, pixelFormat(), pixelType(),
                                     static_cast<GLsizei>(rows * rowBytes), bytes);
                bytes += rows * rowBytes;
            }
    }
}

void Memory::download(char* bytes, std::size_t offset, std::size_t size) const {
    if (texture_)
        return downloadTexture(bytes);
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

void Memory::clear(const std::string& element) {
    if (texture_)
        return glClearTexImage(name(), 0, pixelFormat(), pixelType(), element.data());
    const bool zero = element.find_first_not_of('\0') == std::string::npos;
    if (!zero && (desc().shape.header || 16 % element.size() != 0))
        return gpulab::Memory::clear(element);
    std::string pattern(16, '\0');
    for (std::size_t i = 0; !zero && i < pattern.size(); ++i)
        pattern[i] = element[i % element.size()];
    if (pattern.compare(0, 12, pattern, 4) == 0)
        glClearNamedBufferData(name(), GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, pattern.data());
    else
        glClearNamedBufferData(name(), GL_RGBA32UI, GL_RGBA_INTEGER, GL_UNSIGNED_INT, pattern.data());
}

void Memory::zero(std::size_t offset, std::size_t size) {
    glClearNamedBufferSubData(name(), GL_R32UI, static_cast<GLintptr>(offset), static_cast<GLsizeiptr>(size),
                              GL_RED_INTEGER, GL_UNSIGNED_INT, nullptr);
}

void Memory::copyFrom(const gpulab::Memory& other) {
    const Shape &from = other.desc().shape, &to = desc().shape;
    if (texture_)
        glCopyImageSubData(native(other).name(), native(other).target(), 0, 0, 0, 0, name(), target(), 0, 0,
                           0, 0, std::min(to.width, from.width), std::min(to.height, from.height),
                           std::min(to.layers, from.layers));
    else
        glCopyNamedBufferSubData(native(other).name(), name(), 0, 0,
                                 static_cast<GLsizeiptr>(std::min(size(), other.size())));
}

void Memory::copyToLevel(int level, const gpulab::Memory& other, bool upsideDown) {
    const auto [width, height, layers] = other.desc().shape.sides();
    for (int y = 0; y < (upsideDown ? height : 1); ++y)
        glCopyImageSubData(native(other).name(), target(), 0, 0, y, 0, name(), target(), level, 0,
                           upsideDown ? height - 1 - y : 0, 0, width, upsideDown ? 1 : height, layers);
}

void Memory::resampleFrom(const gpulab::Memory& other) {
    const Shape &from = other.desc().shape, &to = desc().shape;
    if (axesOf(to.kind) != 2 || desc().format->depth)
        return gpulab::Memory::resampleFrom(other);
    const auto source = create<Framebuffer>(glCreateFramebuffers),
               result = create<Framebuffer>(glCreateFramebuffers);
    glDisable(GL_SCISSOR_TEST);
    for (int layer = 0; layer < to.layers; ++layer) {
        for (const auto& [framebuffer, texture] :
             {std::pair(source.get(), native(other).name()), std::pair(result.get(), name())})
            desc().layered()
                ? glNamedFramebufferTextureLayer(framebuffer, GL_COLOR_ATTACHMENT0, texture, 0, layer)
                : glNamedFramebufferTexture(framebuffer, GL_COLOR_ATTACHMENT0, texture, 0);
        glBlitNamedFramebuffer(source.get(), result.get(), 0, 0, from.width, from.height, 0, 0, to.width,
                               to.height, GL_COLOR_BUFFER_BIT, GL_LINEAR);
    }
}

} // namespace gpulab::gl
